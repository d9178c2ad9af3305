import tempfile

import pytest

from tests.support.client import Api
from tests.support.postgres import Postgres, find_programs
from tests.support.server import Server

pytest_plugins = ["tests.support.node", "tests.support.browser"]


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="run the servers under test on PostgreSQL, not SQLite")
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"would be skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        pytest.skip("PostgreSQL's server programs are not installed")
    running = Postgres(fsync=False)
    yield running
    running.remove()


@pytest.fixture(scope="session")
def new_database(request, tmp_path_factory):
    """Makes an empty database, of the kind that the suite runs on, and gives its URL."""
    if request.config.getoption("--postgres"):
        return request.getfixturevalue("postgres").new_database
    return lambda: f"sqlite:///{tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp())}/paizhuo.db"


@pytest.fixture(scope="session")
def server(new_database, tmp_path_factory):
    """Shared by every test that needs no settings of its own and does not stop it."""
    shared = Server(tmp_path_factory.mktemp("server"), new_database()).start()
    yield shared
    shared.kill()
    assert "Traceback" not in shared.log, shared.log


@pytest.fixture
def api(server):
    with Api(server.url) as client:
        yield client


@pytest.fixture
def start_server(new_database, tmp_path):
    """Starts a server of the test's own, with a client as its `api`. With `start=False` it is only made."""
    servers = []

    def start(database_url=None, start=True, **settings):
        own = Server(tmp_path, database_url or new_database(), **settings)
        own.api = Api(own.url)
        servers.append(own)
        return own.start() if start else own

    yield start
    for own in servers:
        own.api.close()
        own.kill()
