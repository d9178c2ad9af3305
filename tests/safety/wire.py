"""Clients that misbehave, on bare sockets, and ways to look at a server from outside."""

import contextlib
import json
import socket
import time

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.client import Api, ok

BIG_NAME = "x" * 50_000
"""Fills a stalled reader's buffers in a few events. It needs `max_name_length`."""


def connect(server, request=b"", stalling=False, source="127.0.0.1"):
    """A `stalling` socket has small buffers on both sides, so that not reading soon tells."""
    client = socket.socket()
    if stalling:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    client.settimeout(30)
    client.bind((source, 0))
    client.connect(("127.0.0.1", server.port))
    client.sendall(request)
    return client


def get(path, headers=""):
    return f"GET {path} HTTP/1.1\r\nhost: test\r\n{headers}\r\n".encode()


def read_to_end(client):
    """All that comes until the server closes or resets the connection."""
    received, deadline = b"", time.monotonic() + 30
    with client, contextlib.suppress(ConnectionResetError):
        while chunk := client.recv(65_536):
            assert time.monotonic() < deadline, "the connection stays open"  # Heartbeats defeat the socket's timeout.
            received += chunk
    return received


def come_and_go(table, times):
    for _ in range(times):
        ok(table.join(BIG_NAME).leave())


def client_at(url, address):
    """A client with another loopback address."""
    return Api(url, transport=httpx.HTTPTransport(local_address=address, verify=False))


def metric(api, name):
    families = text_string_to_metric_families(api.get("/metrics").text)
    (value,) = [sample.value for family in families for sample in family.samples if sample.name == name]
    return value


def logged(server, event):
    return [record for record in map(json.loads, server.log.splitlines()) if record["event"] == event]
