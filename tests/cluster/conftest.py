import pytest

from tests.cluster.harness import Cluster


@pytest.fixture
def cluster(postgres, tmp_path):
    """With no server yet."""
    with Cluster(postgres, tmp_path) as own:
        yield own
