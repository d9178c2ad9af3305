"""Closes the connections of clients that keep the server waiting, or hold too many."""

import asyncio
import contextlib
import sys
import time
from collections import defaultdict
from typing import Any

import uvicorn

from app.api.connections import Connection
from app.api.limits import network_of
from app.settings import Settings

_SLICE = 200


class ConnectionWatch:
    """One timer for all connections, so that a request pays for none."""

    def __init__(self, server: uvicorn.Server, settings: Settings) -> None:
        self.settings = settings
        self._connections = server.server_state.connections
        self._opened = 0
        self._due = asyncio.Event()
        _allow_many_sockets()
        server.config.http_protocol_class = self._connect  # type: ignore[assignment]
        server.config.ws_protocol_class = None  # Its log would show the stream key.

    def _count_connection(self) -> None:
        self._opened += 1
        if self.settings.rate_limit and self._opened > self.settings.max_idle_connections_per_address:
            self._due.set()

    async def run(self) -> None:
        while True:
            timer = asyncio.get_running_loop().call_later(self.settings.client_timeout_seconds / 4, self._due.set)
            await self._due.wait()
            timer.cancel()
            self._due.clear()
            self._opened = 0
            await self._sweep()

    def _connect(self, **arguments: Any) -> Connection:
        self._count_connection()
        return Connection(self.settings.max_head_bytes, 2 * self.settings.client_timeout_seconds, **arguments)

    async def _sweep(self) -> None:
        idle: defaultdict[str, int] = defaultdict(int)
        for number, connection in enumerate(list(self._connections)):
            if number % _SLICE == _SLICE - 1:
                await asyncio.sleep(0.002)
            if not isinstance(connection, Connection):
                continue
            if connection.overdue(time.monotonic(), self.settings.client_timeout_seconds):
                connection.transport.abort()
            elif self.settings.rate_limit and connection.idle and connection.client:
                network = network_of(connection.client[0])
                idle[network] += 1
                if idle[network] > self.settings.max_idle_connections_per_address:
                    connection.transport.close()


def _allow_many_sockets() -> None:
    """Every stream is an open file, and the usual soft limit is 1,024."""
    if sys.platform != "win32":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (65_536 if hard == resource.RLIM_INFINITY else hard, hard))
