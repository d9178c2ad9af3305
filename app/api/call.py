"""One request, and the parts of the server that it may use."""

import asyncio
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope

from app.api.limits import Limits
from app.api.uvicorn_hooks import cycle_of
from app.errors import RefusedError
from app.settings import Settings
from app.tables.credentials import ROUTE_CHARACTERS, Credentials, new_table_id
from app.tables.hall import Hall

if TYPE_CHECKING:
    from app.api.forwarding import Forwarder

Headers = dict[bytes, bytes]

_ID_ENDING = re.compile(b"([0-9a-v]{%d})?" % ROUTE_CHARACTERS)


@dataclass
class Services:
    settings: Settings
    hall: Hall
    limits: Limits
    forwarder: "Forwarder | None"
    """Only where several servers share the database."""
    match_locks: defaultdict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))


class Call(Request):
    def __init__(self, scope: Scope, receive: Receive, headers: Headers, services: Services) -> None:
        self.scope, self._receive = scope, receive
        self.cycle = cycle_of(receive)
        self.services = services
        self.hall = services.hall
        self.raw_headers = headers
        self.address: str = scope["client"][0] if scope["client"] else ""
        self.path: str = scope["path"].removeprefix(scope["root_path"])
        self.content = b""
        self.passed_for: str | None = None
        """Set if another server passed the request here: the id of the table that it is for."""
        # The query may hold a stream key, and uvicorn's access log prints whatever is left here.
        self.query: bytes = scope["query_string"]
        scope["query_string"] = b""

    def credentials(self, stream_key: str | None = None) -> Credentials:
        header = self.raw_headers.get(b"authorization")
        if header is None:
            return None, stream_key
        scheme, _, token = header.decode("latin-1").partition(" ")
        if scheme.lower() != "bearer":
            raise RefusedError("bad_token", "Send the token as `Authorization: Bearer <token>`.")
        return token.strip(), None

    def new_table_id(self) -> str:
        """It ends with what a balancer chose this server by, so that the table's requests will come here too."""
        ending = self.raw_headers.get(b"paizhuo-route", b"").strip().lower()
        if not _ID_ENDING.fullmatch(ending):
            raise RefusedError("invalid_request", "Paizhuo-Route: it must be three characters of 0-9 and a-v.")
        return new_table_id(ending.decode())

    def take_content(self) -> bool:
        """Takes a body that came whole with the head, as nearly all do. Otherwise `read_content` must wait for it."""
        cycle = self.cycle
        if cycle is None or cycle.more_body or len(cycle.body) > self.services.settings.max_body_bytes:
            return False
        self.content = bytes(cycle.body)
        return True

    async def read_content(self) -> None:
        limit = self.services.settings.max_body_bytes
        declared = int(self.raw_headers.get(b"content-length", 0))
        while declared <= limit and len(self.content) <= limit:
            message = await self.receive()
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            self.content += message["body"]
            if not message.get("more_body") and len(self.content) <= limit:
                return
        raise RefusedError("too_large", f"The body is over the limit of {limit} bytes.")

    async def disconnected(self) -> None:
        while (await self.receive())["type"] != "http.disconnect":
            pass
