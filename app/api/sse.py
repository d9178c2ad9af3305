"""One viewer's open stream."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import ExitStack

from starlette.types import Send

from app import metrics
from app.api.call import Call
from app.api.replies import Reply
from app.api.uvicorn_hooks import cut_connection, write_now
from app.errors import RefusedError

_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
]
NO_MORE_EVENTS = Reply(204)
NO_MORE_EVENTS.headers += _HEADERS
_RECONNECT = b"retry: 1000\n\n"
_HEARTBEAT = b": \n\n"
STALLED_HEARTBEATS = 4
_WHEEL: deque[set["EventStream"]] = deque(set() for _ in range(50))
"""Every open stream, by when its next heartbeat is due."""


class EventStream:
    """Sends what the viewer missed, then what is delivered. Deliveries wait in a bounded buffer."""

    def __init__(self, call: Call) -> None:
        self.cleanup = ExitStack()
        self.opening: AsyncIterator[bytes]
        self._call = call
        self._limit = call.services.settings.stream_buffer_bytes
        self._buffer = b""
        self._ending = self._revoked = False
        self._sending = False
        self._beats_in_send = 0
        self._loop = asyncio.get_running_loop()
        self._news: asyncio.Future[None] | None = None
        self._cycle = call.cycle

    def deliver(self, frames: bytes) -> None:
        # While the task waits for news it has nothing left to send, so these frames are next.
        if self._news and write_now(self._cycle, frames):
            return
        if self._sending and len(self._buffer) + len(frames) > self._limit:
            self._drop()
        elif not self._revoked:
            self._buffer += frames
            self._wake()

    def finish(self) -> None:
        self._ending = True
        self._wake()

    def revoke(self) -> None:
        self._buffer, self._revoked = b"", True
        self.finish()

    def beat(self) -> None:
        self._beats_in_send += self._sending
        if self._beats_in_send > STALLED_HEARTBEATS:
            self._drop()
        elif not self._buffer:
            self.deliver(_HEARTBEAT)

    async def send_to(self, send: Send) -> None:
        with self.cleanup:
            _WHEEL[-1].add(self)
            self.cleanup.callback(_WHEEL[-1].discard, self)
            watcher = asyncio.create_task(self._end_on_disconnect())
            self.cleanup.callback(watcher.cancel)
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            if self._call.method == "HEAD":
                self.revoke()
            await self._catch_up(send)
            while not self._ending:
                if self._buffer:
                    frames, self._buffer = self._buffer, b""
                    await self._send(send, frames)
                else:
                    self._news = self._loop.create_future()
                    await self._news
            await self._send(send, self._buffer, more=False)

    async def _catch_up(self, send: Send) -> None:
        preamble = _RECONNECT
        try:
            async for frames in self.opening:
                if self._revoked:
                    break
                await self._send(send, preamble + frames)
                preamble = b""
        except RefusedError:
            self.revoke()  # What is buffered would leave a gap. The client resumes instead.

    async def _send(self, send: Send, frames: bytes, more: bool = True) -> None:
        self._sending, self._beats_in_send = True, 0
        await send({"type": "http.response.body", "body": frames, "more_body": more})
        self._sending = False

    async def _end_on_disconnect(self) -> None:
        await self._call.disconnected()
        self.revoke()

    def _drop(self) -> None:
        if not self._revoked:
            metrics.STALLED_STREAMS.inc()
        self.revoke()
        cut_connection(self._cycle)

    def _wake(self) -> None:
        if self._news:
            if not self._news.done():
                self._news.set_result(None)
            self._news = None


async def send_heartbeats(seconds: float) -> None:
    """One timer for all streams. It takes one slot of the wheel at a time, so as not to hold up moves."""
    due = time.monotonic()
    while True:
        due = max(due + seconds / len(_WHEEL), time.monotonic())
        await asyncio.sleep(due - time.monotonic())
        _WHEEL.rotate(-1)
        for stream in list(_WHEEL[-1]):
            stream.beat()
