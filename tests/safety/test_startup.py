import contextlib
import socket
import sqlite3

import pytest

from app.errors import StartupError
from app.settings import Settings
from app.store.store import Database
from tests.support.server import free_port

either_way = pytest.mark.parametrize("plain_uvicorn", [False, True], ids=["serve", "uvicorn"])


def refusal_line(server):
    """The one line, beside uvicorn's own remarks, of a server that does not start."""
    assert server.launch().wait_for_exit() != 0
    remarks = ("INFO:", '"level": "info"', "startup failed")
    lines = [line for line in server.log.splitlines() if not any(remark in line for remark in remarks)]
    assert len(lines) == 1, server.log
    return lines[0]


@either_way
def test_a_second_server_on_one_file_is_refused_and_the_first_plays_on(start_on_file, database_file, plain_uvicorn):
    first = start_on_file()
    assert f"Another paizhuo is using {database_file}" in refusal_line(
        start_on_file(start=False, plain_uvicorn=plain_uvicorn)
    )
    assert first.api.table().step()


@either_way
def test_a_database_from_a_newer_version_is_refused(start_on_file, database_file, plain_uvicorn):
    with contextlib.closing(sqlite3.connect(database_file)) as database:
        database.executescript("CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('z9')")
    assert "newer version of paizhuo" in refusal_line(start_on_file(start=False, plain_uvicorn=plain_uvicorn))


@either_way
def test_a_port_in_use_is_refused(start_server, plain_uvicorn):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        server = start_server(start=False, plain_uvicorn=plain_uvicorn, port=taken.getsockname()[1])
        assert "address already in use" in refusal_line(server).lower()


@either_way
def test_a_bad_url_is_refused(start_server, plain_uvicorn):
    assert "sqlite:///path" in refusal_line(start_server("paizhuo.db", start=False, plain_uvicorn=plain_uvicorn))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("mysql://user:hunter2@127.0.0.1/db?password=hunter2", "not supported"),
        ("postgresql://user:hunter2@127.0.0.1:port/db", "cannot be read"),
        ("postgresql://user:hunter2@127.0.0.1:{port}/db", "cannot be opened"),
        ("postgresql://user@127.0.0.1:{port}/db?password=hunter2", "cannot be opened"),
        ("sqlite://host/{folder}/paizhuo.db", "not supported"),
        ("sqlite:///{folder}/paizhuo.db?mode=memory", "plain file"),
        ("postgresql://user:hunter2@127.0.0.1/db?port=x", "cannot be read"),
        ("sqlite:///~nobody-at-all/paizhuo.db", "cannot be read"),
        ("sqlite:///{folder}/a%00b.db", "cannot be read"),
        pytest.param("sqlite:///{folder}/" + "a" * 300 + "/paizhuo.db", "too long|does not exist", id="long"),
        ("sqlite://", "plain file"),
        ("sqlite:///:memory:", "plain file"),
        ("sqlite:///{folder}/nowhere/paizhuo.db", "does not exist"),
        ("sqlite:///{folder}/data", "cannot be opened"),
        ("sqlite:///{folder}/notes.txt", "not a database"),
    ],
)
def test_a_database_that_cannot_serve_is_explained_without_its_password(tmp_path, database_file, url, cause):
    (tmp_path / "notes.txt").write_text("some notes " * 100)
    with pytest.raises(StartupError, match=cause) as refused:
        Database.open(url.format(folder=tmp_path, port=free_port()), own_url="")
    assert "hunter2" not in str(refused.value)
    assert "\n" not in str(refused.value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("port", "http"),
        ("max_rounds", "0"),
        ("heartbeat_seconds", "inf"),
        ("rate_limit", "sometimes"),
        ("cors_origins", "example.com"),
        ("cors_origins", "https://example.com/play"),
        ("trusted_proxies", "nginx"),
    ],
)
def test_a_bad_setting_is_refused_by_name(name, value):
    with pytest.raises(StartupError, match=f"^PAIZHUO_{name.upper()}: "):
        Settings.load(**{name: value})
