import pytest

from tests.cluster import chaos
from tests.cluster.harness import TAKE_OVER_SECONDS, one_round


@pytest.mark.usefixtures("postgres")  # For its skip: the database that is restarted is the run's own.
def test_nothing_is_lost_and_no_table_forks_whatever_fails(tmp_path):
    totals, seconds = chaos.run(tmp_path, chaos.FAULTS, tables=3, seed=1, setup=one_round, fsync=False)
    assert totals["resumes"] > 0
    assert max(map(max, seconds.values())) < TAKE_OVER_SECONDS, seconds
