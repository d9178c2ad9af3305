"""A whole reply, sent with no more work than it needs."""

from typing import Protocol

from starlette.types import Send


class Sendable(Protocol):
    async def send_to(self, send: Send) -> None: ...


class Reply:
    __slots__ = ("body", "headers", "status")

    def __init__(self, status: int, body: bytes = b"", media_type: bytes = b"application/json") -> None:
        self.status = status
        self.body = body
        self.headers: list[tuple[bytes, bytes]] = []
        if body:
            length = b"%d" % len(body)
            self.headers = [(b"content-type", media_type), (b"content-length", length), (b"cache-control", b"no-store")]

    async def send_to(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.body})


NO_CONTENT = Reply(204)
