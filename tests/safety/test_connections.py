"""Clients that send too much, too slowly, or read nothing."""

import asyncio
import contextlib
import ctypes
import json
import re
import select
import socket
import struct
import sys
import time

import pytest
import uvicorn
from uvicorn.server import ServerState

from app.api.connections import Connection
from tests.safety.wire import BIG_NAME, come_and_go, connect, get, metric, read_to_end
from tests.support.client import eventually, ok

CLOSE = "connection: close\r\n"
HALF_A_HEAD = b"GET /healthz HTTP/1.1\r\nhost: "
HALF_A_BODY = b"POST /v1/tables HTTP/1.1\r\ncontent-length: 1000\r\n\r\n{"


def is_cut(client):
    """Without reading, which would end a stall."""
    watch = select.poll()
    watch.register(client, select.POLLRDHUP)
    with contextlib.suppress(OSError):
        client.send(b"\r\n")
    return bool(watch.poll(0))


@pytest.mark.parametrize(
    "endless",
    [b"GET /" + b"a" * 10**5, HALF_A_HEAD + b"a" * 10**5, HALF_A_HEAD + b"a\r\nb: " * 10**4, get("/" + "a" * 33_000)],
    ids=["URL", "header", "headers", "whole"],
)
def test_a_long_head_is_refused_before_it_ends(server, endless):
    with connect(server, endless) as client:
        head, _, body = client.recv(1000).partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 413")
    assert json.loads(body)["code"] == "too_large"


def test_each_request_on_a_connection_has_the_whole_allowance(api):
    for _ in range(3):
        ok(api.post("/v1/tables", content=b'{"game":"mahjong"}'.ljust(65_000), headers={"Cookie": "a" * 32_000}))


def test_pipelining_works_up_to_a_bound(server, api):
    table = api.create()
    assert read_to_end(connect(server, get(table.path) * 9 + get(table.path, CLOSE))).count(b"200 OK") == 10
    assert read_to_end(connect(server, get(table.path) * 200)).count(b"200 OK") < 200

    seat = table.join()
    with connect(server, get(seat.stream_url) + get("/healthz")):
        eventually(lambda: seat.view()["seats"][0]["connected"])
    eventually(lambda: not seat.view()["seats"][0]["connected"])


@pytest.mark.parametrize("plain_uvicorn", [False, True], ids=["serve", "uvicorn"])
def test_slow_clients_are_cut_but_waiting_ones_are_not(start_server, plain_uvicorn):
    server = start_server(plain_uvicorn=plain_uvicorn, client_timeout_seconds=0.5, max_name_length=len(BIG_NAME))
    table, noisy = server.api.create(), server.api.create()
    come_and_go(noisy, 10)
    stream = connect(server, get(f"{table.path}/stream", CLOSE))
    poll = connect(server, get(f"{table.path}/events?waitSeconds=30", CLOSE))
    silent, dripping = connect(server), [connect(server, HALF_A_BODY), connect(server, get("/healthz") + HALF_A_HEAD)]
    not_reading = connect(server, get(f"{noisy.path}/events"), stalling=True)

    deadline = time.monotonic() + 20
    while dripping:
        assert time.monotonic() < deadline
        time.sleep(0.05)
        try:
            dripping[0].send(b" ")
        except OSError:
            dripping.pop(0).close()
    assert read_to_end(silent) == b""
    eventually(lambda: is_cut(not_reading))
    ok(table.host.request("DELETE"))
    assert b'"type":"end"' in read_to_end(stream)
    assert b'"type":"end"' in read_to_end(poll)
    assert "Traceback" not in server.log, server.log


def test_an_address_keeps_its_streams_but_only_so_many_idle_connections(start_server):
    server = start_server(rate_limit=True, max_idle_connections_per_address=5, client_timeout_seconds=1000)
    table = server.api.create()
    streams = [connect(server, get(f"{table.path}/stream"), source="127.0.0.2") for _ in range(5)]
    eventually(lambda: metric(server.api, "paizhuo_streams") == 5)
    neighbour = connect(server, source="127.0.0.3")
    idle = [connect(server, source="127.0.0.2") for _ in range(50)]
    eventually(lambda: sum(not is_cut(client) for client in idle) <= 10)
    assert not any(map(is_cut, [neighbour, *streams]))


@pytest.mark.parametrize("settings", [{"stream_buffer_bytes": 100_000}, {"heartbeat_seconds": 0.1}], ids=str)
def test_a_stalled_reader_is_dropped_and_resumes_without_loss(start_server, settings):
    """Once too much waits for it or, if little does, after a few heartbeats."""
    roomy = {"stream_buffer_bytes": 10**8, "heartbeat_seconds": 1000, "client_timeout_seconds": 1000}
    server = start_server(max_name_length=len(BIG_NAME), **roomy | settings)
    table = server.api.create()
    stalled = connect(server, get(f"{table.path}/stream?after=0"), stalling=True)
    eventually(lambda: metric(server.api, "paizhuo_streams"))
    come_and_go(table, 20)
    eventually(lambda: metric(server.api, "paizhuo_streams") == 0)
    assert metric(server.api, "paizhuo_stalled_streams_total") == 1

    heard = [json.loads(data) for data in re.findall(rb"\ndata: (.*)\n\n", read_to_end(stalled))]
    ok(table.host.request("DELETE"))
    with table.spectator.stream(len(heard)) as rest:
        assert len(heard) < 40
        assert [*heard, *rest] == table.spectator.catch_up()


@pytest.mark.parametrize("body_comes_later", [False, True])
def test_an_offer_to_upgrade_is_declined_and_the_body_is_still_read(server, body_comes_later):
    body = b'{"game": "mahjong"}'
    offer = "connection: Upgrade, HTTP2-Settings\r\nupgrade: h2c\r\nhttp2-settings: AAMAAABk\r\n"
    head = f"POST /v1/tables HTTP/1.1\r\nhost: x\r\n{offer}content-length: {len(body)}\r\n\r\n".encode()
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as client:
        if body_comes_later:
            client.sendall(head)
            time.sleep(0.1)
        client.sendall((b"" if body_comes_later else head) + body + get("/healthz", CLOSE))
        assert re.findall(rb"HTTP/1.1 (\d+)", read_to_end(client)) == [b"201", b"200"]


def test_a_connection_may_rest_between_requests_for_longer_than_a_request_may_take(start_server):
    server = start_server(client_timeout_seconds=0.2)
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as client:
        client.sendall(get("/healthz"))
        time.sleep(1)
        client.sendall(get("/healthz", CLOSE))
        assert re.findall(rb"HTTP/1.1 (\d+)", read_to_end(client)) == [b"200", b"200"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's socket options")
def test_the_stream_of_a_client_that_has_lost_its_network_is_let_go(start_server):
    server = start_server(client_timeout_seconds=0.25, heartbeat_seconds=0.1)
    seat = server.api.create().join()
    with connect(server, get(seat.stream_url)) as client:
        eventually(lambda: seat.view()["seats"][0]["connected"])
        attach_filter, drop_every_packet = 26, ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0))
        client.setsockopt(socket.SOL_SOCKET, attach_filter, struct.pack("HP", 1, ctypes.addressof(drop_every_packet)))
        eventually(lambda: not seat.view()["seats"][0]["connected"])


def test_an_unread_reply_is_overdue_where_the_kernel_would_not_cut_it():
    """On a Unix socket, since over TCP the kernel's timeout would hide a fault in this check."""

    async def verdicts():
        written = asyncio.Event()

        async def app(scope, receive, send):
            await send({"type": "http.response.start", "status": 200})
            await send({"type": "http.response.body", "body": bytes(10**7), "more_body": True})
            written.set()
            await asyncio.Future()

        config = uvicorn.Config(app, log_config=None)
        connection = Connection(1000, 60, config=config, server_state=ServerState(), app_state={})
        client, accepted = socket.socketpair()
        with client:
            await asyncio.get_running_loop().connect_accepted_socket(lambda: connection, accepted)
            client.sendall(get("/"))
            await written.wait()
            found = [connection.overdue(now, patience=30) for now in (0, 29, 30)]
            connection.transport.abort()
        return found

    assert asyncio.run(verdicts()) == [False, False, True]
