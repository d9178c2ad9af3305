"""Tokens and stream keys: where they are not to be found, and when they stop working."""

import socket

import pytest

from app.tables.history import PAGE_ENTRIES
from tests.safety.wire import BIG_NAME, come_and_go, connect, get, metric, read_to_end
from tests.support.client import eventually, ok, refusal

UPGRADE = "connection: upgrade, close\r\nupgrade: websocket\r\n"


@pytest.mark.parametrize("plain_uvicorn", [False, True], ids=["serve", "uvicorn"])
def test_tokens_and_keys_reach_no_log_and_no_database_file(start_on_file, database_file, plain_uvicorn):
    server = start_on_file(plain_uvicorn=plain_uvicorn, log_level="debug")
    table = server.api.create(bots=1)
    seats = [table.join("Findable", token="my-own-token-" * 3), table.join()]
    table.play_round()
    keys = [seat.stream_url.partition("key=")[2] for seat in seats]
    for seat, key in zip(seats, keys, strict=True):
        assert "event: hint" in server.api.get(f"{seat.stream_url}&after=0", headers={"Origin": "http://a.test"}).text
        for path in (f"{seat.stream_url}&after=x", f"{seat.stream_url}x", f"/v1/nowhere?key={key}", f"/?key={key}"):
            server.api.get(path)
        read_to_end(connect(server, get(seat.stream_url, UPGRADE)))
        read_to_end(connect(server, get(seat.stream_url, "not a header\r\n")))
    server.kill()

    files = b"".join(file.read_bytes() for file in database_file.parent.iterdir())
    assert b"Findable" in files
    assert (f"{table.path}/stream" in server.log) == plain_uvicorn
    for secret in (table.host.token, *(seat.token for seat in seats), *keys):
        assert secret not in server.log
        assert secret.encode() not in files
    assert {file.stat().st_mode & 0o777 for file in database_file.parent.glob("*.db*") if file.stat().st_size} == {
        0o600
    }


@pytest.mark.parametrize("removed", [False, True], ids=["left", "removed"])
def test_a_player_who_is_gone_reads_nothing_more(server, api, removed):
    table = api.create(advice=True)
    gone = table.join()
    gone.catch_up()
    bearer = f"authorization: Bearer {gone.token}\r\nconnection: close\r\n"
    stream = connect(server, get(f"{gone.stream_url}&after=0", "connection: close\r\n"))
    assert stream.recv(1)
    poll = connect(server, get(f"{table.path}/events?after={len(gone.events)}&waitSeconds=30", bearer))
    ok((table.host if removed else gone).request("DELETE", "/seats/0"))
    for _ in range(3):
        table.join("successor")

    assert b"successor" not in read_to_end(stream)
    assert read_to_end(poll).startswith(b"HTTP/1.1 401")
    assert refusal(api.get(gone.stream_url)) == (401, "bad_token")
    for route in ("", "/events", "/stream", "/advice"):
        assert refusal(gone.request("GET", route)) == (401, "bad_token")


def test_leaving_cuts_off_a_stream_that_is_behind(start_server):
    server = start_server(max_name_length=len(BIG_NAME), stream_buffer_bytes=10**8)
    table = server.api.create()
    gone = table.join()
    stream = connect(server, get(gone.stream_url, "connection: close\r\n"), stalling=True)
    eventually(lambda: metric(server.api, "paizhuo_streams"))
    come_and_go(table, 20)
    table.join("unsent")
    ok(gone.leave())
    assert b"unsent" not in read_to_end(stream)


def test_removal_cuts_off_a_stream_that_is_still_catching_up(start_server):
    server = start_server(max_name_length=len(BIG_NAME))
    table = server.api.create()
    gone = table.join()
    come_and_go(table, 20)
    for _ in range(PAGE_ENTRIES):  # Two pages, since the one that waits in `send` still goes out.
        ok(table.join().leave())
    table.join("unsent")
    stream = connect(server, get(f"{gone.stream_url}&after=0", "connection: close\r\n"), stalling=True)
    eventually(lambda: b"data: " in stream.recv(2048, socket.MSG_PEEK))
    ok(table.host.request("DELETE", "/seats/0"))
    assert b"unsent" not in read_to_end(stream)
