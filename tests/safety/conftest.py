import pytest


@pytest.fixture
def database_file(tmp_path):
    """For tests that are about SQLite, whatever the suite runs on."""
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / "paizhuo.db"


@pytest.fixture
def start_on_file(start_server, database_file):
    return lambda **settings: start_server(f"sqlite:///{database_file}", **settings)
