"""Requests and streams passed to one other server."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from urllib.parse import quote

import httpx
from starlette.types import Send

from app.api.call import Call
from app.api.replies import Reply, Sendable
from app.api.sse import STALLED_HEARTBEATS
from app.api.uvicorn_hooks import cut_connection
from app.errors import MovedError, RefusedError
from app.store.leases import Peer

PASS_HEADER = b"paizhuo-pass"
MISDIRECTED = 421
"""Between servers only: the table is not here, and nothing was done."""

_PASSED_ON = (b"authorization", b"last-event-id")
_NOT_PASSED_BACK = (b"date", b"server", b"connection", b"transfer-encoding")
_SPARE_CONNECTIONS = 200
_ANSWER_SECONDS = 10


class PeerLink:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._url = httpx.URL(peer.url)
        self._tls = httpx.create_ssl_context() if self._url.scheme == "https" else False
        # One transport for each connection: a shared pool scans all its connections on every request.
        self._spare: list[httpx.AsyncHTTPTransport] = []
        self._waits: dict[asyncio.Timeout, Call] = {}
        self._closed = False

    async def forward(self, call: Call, table_id: str) -> Sendable:
        transport = self._spare.pop() if self._spare else httpx.AsyncHTTPTransport(verify=self._tls)
        try:
            async with self.waiting(call, call.services.settings.max_wait_seconds + _ANSWER_SECONDS):
                response = await transport.handle_async_request(self._request(call, table_id))
                if response.headers.get("content-type", "").startswith("text/event-stream"):
                    return _Relay(self, call, response)
                body = await response.aread()
        except (httpx.TransportError, TimeoutError) as error:
            await transport.aclose()
            unsent = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            if unsent or call.method not in ("POST", "DELETE") or call.scope["path"].endswith("/actions"):
                raise MovedError("The table's server does not answer.") from None
            detail = "The table's server stopped answering, and may have made the change. Look, then try again."
            raise RefusedError("unavailable", detail) from None
        if self._closed or len(self._spare) >= _SPARE_CONNECTIONS:
            await transport.aclose()
        else:
            self._spare.append(transport)
        if response.status_code == MISDIRECTED:
            raise MovedError("The table is moving to another server.")
        reply = Reply(response.status_code, body)
        reply.headers = _headers_of(response)
        return reply

    @contextlib.asynccontextmanager
    async def waiting(self, call: Call, seconds: float | None) -> AsyncIterator[asyncio.Timeout]:
        """Raises `TimeoutError` when the peer is gone: one that is paused would never hang up."""
        async with asyncio.timeout(0 if self._closed else seconds) as wait:
            self._waits[wait] = call
            try:
                yield wait
            finally:
                del self._waits[wait]

    def end_reads(self) -> None:
        for wait, call in self._waits.items():
            if call.method == "GET":
                _end(wait)

    async def close(self) -> None:
        self._closed = True
        for wait in self._waits:
            _end(wait)
        while self._spare:
            await self._spare.pop().aclose()

    def _request(self, call: Call, table_id: str) -> httpx.Request:
        headers = [(name, value) for name in _PASSED_ON if (value := call.raw_headers.get(name)) is not None]
        headers.append((PASS_HEADER, f"{self._peer.key} {quote(call.address)} {table_id}".encode()))
        target = f"{quote(call.path)}?{quote(call.query, safe='%&=+')}".encode()
        extensions = {"target": target, "timeout": {"connect": 1}}
        return httpx.Request(call.method, self._url, headers=headers, content=call.content, extensions=extensions)


@dataclass
class _Relay:
    """A stream from the owner. However it ends, the client resumes from its last event."""

    link: PeerLink
    call: Call
    response: httpx.Response

    async def send_to(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": _headers_of(self.response)})
        stalled_after = self.call.services.settings.heartbeat_seconds * STALLED_HEARTBEATS
        watcher: asyncio.Task[None] | None = None
        sending = False
        try:
            async with self.link.waiting(self.call, None) as wait:
                watcher = asyncio.create_task(self._end_on_disconnect(wait))
                async for chunk in self.response.aiter_raw():
                    sending = True
                    async with asyncio.timeout(stalled_after):
                        await send({"type": "http.response.body", "body": chunk, "more_body": True})
                    sending = False
        except (httpx.TransportError, TimeoutError):
            if sending:
                cut_connection(self.call.receive)
        finally:
            if watcher:
                watcher.cancel()
            await self.response.aclose()
        await send({"type": "http.response.body"})

    async def _end_on_disconnect(self, wait: asyncio.Timeout) -> None:
        await self.call.disconnected()
        _end(wait)


def _end(wait: asyncio.Timeout) -> None:
    with contextlib.suppress(RuntimeError):  # It is over already.
        wait.reschedule(0)


def _headers_of(response: httpx.Response) -> list[tuple[bytes, bytes]]:
    return [(name, value) for name, value in response.headers.raw if name.lower() not in _NOT_PASSED_BACK]
