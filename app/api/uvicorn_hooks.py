"""What ASGI has no word for: writing without a task, cutting a connection, and learning of a shutdown in time."""

import asyncio
import os
import signal
import socket
from collections.abc import Awaitable, Callable
from functools import lru_cache

import uvicorn
from starlette.types import Receive, Send
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, RequestResponseCycle

GRACE_SECONDS = 1.5
LAST_RESORT_SECONDS = 2.8


def cycle_of(receive: Receive) -> RequestResponseCycle | None:
    """uvicorn's own record of the request, unless middleware stands in between."""
    cycle = getattr(receive, "__self__", None)
    return cycle if isinstance(cycle, RequestResponseCycle) else None


def write_now(cycle: RequestResponseCycle | None, chunk: bytes) -> bool:
    """Adds to a started response, unless that would mean waiting. It costs a third of waking a task to `send`."""
    if not (cycle and cycle.chunked_encoding) or cycle.flow.write_paused or cycle.disconnected:
        return False
    cycle.transport.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
    return True


def acknowledge_now(cycle: RequestResponseCycle | None, send: Send) -> bool:
    """Answers 204 as two calls of `send` would, if nothing needs to see or delay them."""
    plain = cycle and send == cycle.send and cycle.keep_alive and not cycle.access_log
    if not (cycle and plain) or cycle.flow.write_paused or cycle.disconnected:
        return False
    cycle.transport.write(_recent_head(204, *cycle.default_headers))
    cycle.response_started = cycle.response_complete = True
    cycle.on_response()
    return True


def reply_head(status: int, *headers: tuple[bytes, bytes]) -> bytes:
    return b"".join([STATUS_LINE[status], *(b"%b: %b\r\n" % header for header in headers), b"\r\n"])


# The default headers change once a second, with the date.
_recent_head = lru_cache(maxsize=2)(reply_head)


def cut_connection(cycle: RequestResponseCycle | None) -> None:
    """Closing would wait, perhaps for ever, until the reader has taken what is buffered."""
    if cycle:
        cycle.transport.abort()


def running_server() -> uvicorn.Server | None:
    """Its signal handler is the only way from an app to the uvicorn that runs it."""
    server = getattr(signal.getsignal(signal.SIGTERM), "__self__", None)
    return server if isinstance(server, uvicorn.Server) else None


def before_shutdown(server: uvicorn.Server, close: Callable[[], Awaitable[None]]) -> None:
    """uvicorn tells an app of a shutdown only once every response has ended, and streams never do by themselves."""
    shut_down = server.shutdown

    def cut_stragglers() -> None:
        for connection in list(server.server_state.connections):
            connection.transport.abort()

    async def close_then_shut_down(sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(GRACE_SECONDS, cut_stragglers)
        closing = asyncio.ensure_future(close())
        # A database that hangs must not hold up the exit. Nothing is acknowledged before its commit, so none is lost.
        last_resort = asyncio.get_running_loop().call_later(LAST_RESORT_SECONDS, os._exit, 1)
        closing.add_done_callback(lambda _: last_resort.cancel())
        await shut_down(sockets)
        await closing

    server.shutdown = close_then_shut_down  # type: ignore[method-assign]
