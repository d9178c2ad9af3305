"""Bounds that uvicorn does not set: on a request's head, on pipelining, and on clients that keep the server waiting."""

import asyncio
import math
import re
import socket
import string
import sys
from typing import Any
from urllib.parse import quote

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from app.api.problems import problem_reply
from app.api.uvicorn_hooks import reply_head
from app.errors import RefusedError

MAX_PIPELINED = 64
_REQUEST_LINE = re.compile(rb"[A-Z]+ /[^\x00-\x20]* HTTP/")
_BASE = HttpToolsProtocol  # Quicker than `super()`, for what runs on every request.


class Connection(HttpToolsProtocol):
    def __init__(self, max_head: int, unreachable_seconds: float, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._unreachable_ms = min(math.ceil(unreachable_seconds * 1000), 2**31 - 1)
        self._max_head = self._room = max_head
        """How much more the parser may take before it must have a whole head, or some body, to show for it."""
        self._held_up: tuple[object, float] | None = None
        self._ahead: list[RequestResponseCycle] = []
        self._resting = False
        """Between requests. The watch ends a long rest, in place of the timer that uvicorn would set each time."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # Linux would keep the stream of a phone that has lost its network for a quarter of an hour.
        if sys.platform == "linux" and self.client:
            tcp = transport.get_extra_info("socket")
            tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, self._unreachable_ms)

    def data_received(self, data: bytes) -> None:
        self._resting = False
        if len(data) < self._room:
            self._room -= len(data)
            self._feed(data)
            return
        while data and self._room and not self.transport.is_closing():
            piece, data = data[: self._room], data[self._room :]
            self._room -= len(piece)
            self._feed(piece)
            if not self._room:
                self._refuse_head()

    def on_headers_complete(self) -> None:
        self._room = self._max_head
        if self.cycle and not self.cycle.response_complete:
            if len(self.pipeline) == MAX_PIPELINED:
                raise OverflowError  # The only way to stop the parser.
            self._ahead = [*self._ahead[-MAX_PIPELINED:], self.cycle]
        _BASE.on_headers_complete(self)

    def on_body(self, body: bytes) -> None:
        self._room = self._max_head
        _BASE.on_body(self, body)

    def on_response_complete(self) -> None:
        if self.pipeline or self.flow.read_paused:
            super().on_response_complete()
        else:
            self.server_state.total_requests += 1
        self._resting = self.cycle.response_complete and not self.cycle.more_body

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # uvicorn tells only the last of several pipelined requests.
        for cycle in self._ahead:
            cycle.disconnected = True
            cycle.message_event.set()

    def resume_writing(self) -> None:
        self._held_up = None
        super().resume_writing()

    @property
    def idle(self) -> bool:
        """No whole request is being answered."""
        cycle = self.cycle
        return cycle is None or cycle.response_complete or (cycle.more_body and not self.pipeline)

    def overdue(self, now: float, patience: float) -> bool:
        """Whether the client has for too long been seen to rest, owe part of a request, or leave a reply unread."""
        unread = self.flow.write_paused or self.transport.is_closing()
        if not (unread or self.idle):
            self._held_up = None
            return False
        resting = self._resting and not unread
        if self._held_up is None or self._held_up[0] != (self.cycle, resting):
            self._held_up = (self.cycle, resting), now
        return now - self._held_up[1] >= (self.timeout_keep_alive if resting else patience)

    def _feed(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError as error:
            if escaped := self._with_url_escaped(data):
                self._read_again(escaped)
            else:
                self._refuse_malformed(error)
        except httptools.HttpParserUpgrade as offer:
            if self._should_upgrade():
                self._decline_upgrade(data[offer.args[0] :])

    def _with_url_escaped(self, data: bytes) -> bytes | None:
        """curl sends `?seed=牌桌` as it was typed, which the parser refuses."""
        between_requests = not self.cycle or (self.cycle.response_complete and not self.cycle.more_body)
        if between_requests and (line := _REQUEST_LINE.match(data)) and not line[0].isascii():
            return quote(line[0], safe=string.printable).encode() + data[line.end() :]
        return None

    def _should_upgrade(self) -> bool:
        """True makes uvicorn start nothing for this head."""
        return self._get_upgrade() is not None

    def _decline_upgrade(self, rest: bytes) -> None:
        """The parser skips the body of a request that offers HTTP/2, as Java's do. So it reads it again, without."""
        start = b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, self.parser.get_http_version().encode())
        kept = [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        self._read_again(b"\r\n".join([start, *kept, b"", rest]))

    def _read_again(self, request: bytes) -> None:
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
        self._feed(request)

    def _refuse_head(self) -> None:
        """The connection stays, deaf, until the client or the watch ends it: a reset would destroy the reply."""
        if self.cycle and not self.cycle.response_complete:
            self.transport.abort()
            return
        self._refuse(RefusedError("too_large", f"The URL and headers are over the limit of {self._max_head} bytes."))

    def _refuse_malformed(self, error: httptools.HttpParserError) -> None:
        if self.idle:  # Otherwise the refusal would pass for the answer to an earlier request, which still runs.
            cause = "Invalid URL" if isinstance(error, httptools.HttpParserCallbackError) else error
            self._refuse(RefusedError("invalid_request", f"This is not valid HTTP/1.1: {cause}."), 400)
        self.transport.close()

    def _refuse(self, refusal: RefusedError, status: int | None = None) -> None:
        reply = problem_reply(refusal, status)
        self.transport.write(reply_head(reply.status, *reply.headers, (b"connection", b"close")) + reply.body)
