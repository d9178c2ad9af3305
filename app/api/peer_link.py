"""Requests and streams passed to one other server."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from urllib.parse import quote

import httpx
import structlog
from starlette.types import Send

from app import metrics
from app.api.call import Call
from app.api.replies import Reply, Sendable
from app.api.sse import STALLED_HEARTBEATS
from app.api.uvicorn_hooks import cut_connection
from app.errors import MovedError, RefusedError
from app.store.leases import Peer

log = structlog.get_logger(__name__)

PASS_HEADER = b"paizhuo-pass"
OWNER_HEADER = b"paizhuo-owner"
MISDIRECTED = 421
"""Between servers only: the table is not here, and nothing was done."""

_PASSED_ON = (b"authorization", b"last-event-id")
_NOT_PASSED_BACK = (b"date", b"server", b"connection", b"transfer-encoding", OWNER_HEADER)
_UNMARKED_STATUSES = (413, 429, 500, 503)
"""What a server may answer before it has looked for the table."""
_ANSWER_SECONDS = 10
_TIMEOUTS = {"timeout": {"connect": 1}}


class PeerLink:
    def __init__(self, peer: Peer, transport: httpx.AsyncBaseTransport) -> None:
        self._peer = peer
        self._transport = transport
        self._waits: dict[asyncio.Timeout, Call] = {}
        self._closed = self._warned = False

    async def forward(self, call: Call, table_id: str) -> Sendable:
        """Raises `MovedError` if it is safe to try again."""
        request = self._request(call, table_id)
        metrics.PASSED_REQUESTS.inc()
        polling = call.path.endswith("/events")
        seconds = _ANSWER_SECONDS + (call.services.settings.max_wait_seconds if polling else 0)
        watcher = response = None
        try:
            async with self.waiting(call, seconds) as wait:
                # A long poll whose caller has left would go on counting against the seat's streams.
                watcher = asyncio.create_task(_end_on_disconnect(call, wait)) if polling else None
                response = await self._transport.handle_async_request(request)
                headers = {name.lower(): value for name, value in response.headers.raw}
                if OWNER_HEADER in headers and headers.get(b"content-type", b"").startswith(b"text/event-stream"):
                    return _Relay(self, call, response)
                async with contextlib.aclosing(response):
                    body = b"" if response.status_code == 204 else await response.aread()
        except (httpx.TransportError, TimeoutError) as error:
            if watcher and watcher.done():
                raise RefusedError("unavailable", "The caller has left.") from None
            if response is None and isinstance(error, httpx.ConnectError):
                raise self._unreachable("no connection") from None
            raise _unanswered(call) from None
        finally:
            if watcher:
                watcher.cancel()
        if response.status_code == MISDIRECTED:
            raise MovedError("The table is moving to another server.")
        if OWNER_HEADER not in headers and response.status_code not in _UNMARKED_STATUSES:
            raise self._unreachable("something else answers at its address")
        reply = Reply(response.status_code, body)
        reply.headers = _headers_of(response)
        return reply

    @contextlib.asynccontextmanager
    async def waiting(self, call: Call, seconds: float | None) -> AsyncIterator[asyncio.Timeout]:
        """Raises `TimeoutError` when the peer is gone: one that is paused would never hang up."""
        if self._closed:
            raise TimeoutError
        async with asyncio.timeout(seconds) as wait:
            self._waits[wait] = call
            try:
                yield wait
            finally:
                del self._waits[wait]

    async def close(self) -> None:
        """The peer is gone."""
        self._closed = True
        await self.drain()

    async def drain(self) -> None:
        """Ends the streams and polls. Changes get their answers first, unless the peer is gone."""
        while self._waits:
            for wait, call in self._waits.items():
                if self._closed or call.method == "GET":
                    _end(wait)
            await asyncio.sleep(0.01)
        await self._transport.aclose()

    def _request(self, call: Call, table_id: str) -> httpx.Request:
        headers = [(name, call.raw_headers[name]) for name in _PASSED_ON if name in call.raw_headers]
        headers.append((PASS_HEADER, f"{self._peer.key} {quote(call.address)} {table_id}".encode()))
        # httpx would resolve "seats/..", and so ask the owner for another route.
        path = quote(call.path).replace(".", "%2E")
        url = f"{self._peer.url.rstrip('/')}{path}?{quote(call.query, safe='%&=+')}"
        try:
            return httpx.Request(call.method, url, headers=headers, content=call.content, extensions=_TIMEOUTS)
        except httpx.InvalidURL:
            raise RefusedError("too_large", "The URL is too long to pass to the table's server.") from None

    def _unreachable(self, cause: str) -> MovedError:
        if not self._warned:
            self._warned = True
            log.warning("peer unreachable; if it runs, see its PAIZHUO_ADVERTISE_URL", url=self._peer.url, cause=cause)
        return MovedError("The table's server cannot be reached.")


@dataclass
class _Relay:
    """A stream from the owner. However it ends, the client has whole events, and resumes from the last."""

    link: PeerLink
    call: Call
    response: httpx.Response
    moved: bool = True

    async def send_to(self, send: Send) -> None:
        watcher: asyncio.Task[None] | None = None
        frames = rest = b""
        try:
            await send({"type": "http.response.start", "status": 200, "headers": _headers_of(self.response)})
            async with self.link.waiting(self.call, None) as wait:
                watcher = asyncio.create_task(self._watch(wait))
                async for chunk in self.response.aiter_raw():
                    frames, blank_line, rest = (rest + chunk).rpartition(b"\n\n")
                    await send({"type": "http.response.body", "body": frames + blank_line, "more_body": True})
                    frames, self.moved = b"", True
        except (httpx.TransportError, TimeoutError):
            if frames:  # The client is not reading.
                cut_connection(self.call.cycle)
        finally:
            if watcher:
                watcher.cancel()
            await self.response.aclose()
        await send({"type": "http.response.body"})

    async def _watch(self, wait: asyncio.Timeout) -> None:
        """Ends the relay when the client leaves, or when not even heartbeats get through, whichever end is stuck."""
        period = self.call.services.settings.heartbeat_seconds * STALLED_HEARTBEATS / 2
        while self.moved:
            self.moved = False
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(period):
                    await self.call.disconnected()
                break
        _end(wait)


def _unanswered(call: Call) -> RefusedError:
    if call.method not in ("POST", "DELETE") or call.path.endswith("/actions"):
        return MovedError("The table's server does not answer.")
    detail = "The table's server stopped answering, and may have made the change. Look, then try again."
    return RefusedError("unavailable", detail)


async def _end_on_disconnect(call: Call, wait: asyncio.Timeout) -> None:
    await call.disconnected()
    _end(wait)


def _end(wait: asyncio.Timeout) -> None:
    with contextlib.suppress(RuntimeError):  # It is over already.
        wait.reschedule(0)


def _headers_of(response: httpx.Response) -> list[tuple[bytes, bytes]]:
    return [(name, value) for name, value in response.headers.raw if name.lower() not in _NOT_PASSED_BACK]
