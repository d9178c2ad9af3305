"""Finding the server that owns a table, and taking requests that other servers pass here."""

import asyncio
import hmac
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from urllib.parse import unquote

from starlette.types import Message, Send

from app.api.call import Call
from app.api.peer_link import OWNER_HEADER, PASS_HEADER, PeerLink
from app.api.problems import problem_reply
from app.api.replies import Sendable
from app.errors import MovedError, RefusedError, StartupError
from app.store.database import NEEDS_EXTRA
from app.store.leases import Leases
from app.store.renewal import LEASE_SECONDS
from app.tables.credentials import TABLE_ID
from app.tables.hall import Hall

PATIENCE_SECONDS = LEASE_SECONDS + 2
"""Long enough for a dead owner's tables to be taken over, so that clients see a pause and no error."""

_PATIENCE_WITH_NO_LEASE_SECONDS = 1
_RETRY_SECONDS = 0.1
_OWNERS_REMEMBERED = 50_000

Answer = Callable[[], Awaitable[Sendable]]


class Forwarder:
    def __init__(self, hall: Hall, leases: Leases) -> None:
        try:
            from app.api.peer_transport import PeerTransport
        except ImportError:
            raise StartupError(NEEDS_EXTRA) from None
        self._new_transport = PeerTransport
        self.leases = leases
        self._hall = hall
        self._owners: OrderedDict[str, str] = OrderedDict()
        """Where tables were last found. It may be stale, since a server refuses tables that it does not own."""
        self._links: dict[str, PeerLink] = {}
        self._draining: list[asyncio.Task[None]] = []
        leases.on_peer_gone = self._drop_link

    def admit(self, call: Call) -> None:
        """A request from another server counts against the address of that server's caller."""
        if (passed := call.raw_headers.get(PASS_HEADER)) is None:
            return
        key, *rest = passed.split(b" ")
        if not hmac.compare_digest(key, self.leases.key.encode()):
            # Served as a client's, a request that was passed to the wrong address could go round for ever.
            raise RefusedError("invalid_request", "Paizhuo-Pass: this header is for servers only. Leave it out.")
        call.address, call.passed_for = map(unquote, rest)

    async def route(self, call: Call, table_id: str, here: Answer) -> Sendable:
        if call.passed_for is not None:
            return await self._answer_peer(table_id, here)  # Never passed on again, so there are no loops.
        failed_at = None
        while True:
            try:
                # After a failure, a table in the hall may be only another request's attempt to load it.
                if failed_at is None and self._hall.holds(table_id):
                    return await here()
                link = await self._link_to_owner(table_id)
                return await (link.forward(call, table_id) if link else here())
            except MovedError:
                self._owners.pop(table_id, None)
                if failed_at is None:
                    failed_at = time.monotonic()
                    continue
                patience = PATIENCE_SECONDS if self.leases.held else _PATIENCE_WITH_NO_LEASE_SECONDS
                if self._hall.closing or time.monotonic() - failed_at > patience:
                    raise
                await asyncio.sleep(_RETRY_SECONDS)

    def close(self) -> None:
        self._draining += [asyncio.create_task(link.drain()) for link in self._links.values()]
        self._links.clear()

    async def _answer_peer(self, table_id: str, here: Answer) -> Sendable:
        # A table that is finished or free is for the server that was asked.
        if not self._hall.holds(table_id) and self._hall.check_ownership() != await self._read_owner(table_id):
            raise MovedError("The table is not with this server.")
        try:
            return _FromOwner(await here())
        except MovedError:
            raise
        except RefusedError as refusal:
            return _FromOwner(problem_reply(refusal))

    async def _link_to_owner(self, table_id: str) -> PeerLink | None:
        """None if the table is this server's, or nobody's."""
        if not TABLE_ID.fullmatch(table_id):
            return None
        this_server = self._hall.check_ownership()
        owner = self._owners.get(table_id) or await self._read_owner(table_id)
        if owner is None or owner == this_server:
            return None
        # Only a peer that is known can later be found gone, which is what ends a wait for it.
        if owner not in self.leases.peers or self._hall.closing:
            raise MovedError("The table is moving to another server.")
        self._owners[table_id] = owner
        if len(self._owners) > _OWNERS_REMEMBERED:
            self._owners.popitem(last=False)
        if owner not in self._links:
            self._links[owner] = PeerLink(self.leases.peers[owner], self._new_transport())
        return self._links[owner]

    async def _read_owner(self, table_id: str) -> str | None:
        return await self._hall.store.read(Leases.owner_of, table_id)

    def _drop_link(self, peer_id: str) -> None:
        if link := self._links.pop(peer_id, None):
            self._hall.spawn(link.close())


@dataclass(slots=True)
class _FromOwner:
    """Marks a reply, so that the peer can tell it from that of a stranger at a mistaken address."""

    reply: Sendable

    async def send_to(self, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (OWNER_HEADER, b"1")]
            await send(message)

        await self.reply.send_to(send_marked)
