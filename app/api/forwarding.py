"""Finding the server that owns a table, and taking requests that other servers pass here."""

import asyncio
import hmac
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from urllib.parse import unquote

from app.api.call import Call
from app.api.peer_link import PASS_HEADER, PeerLink
from app.api.replies import Sendable
from app.errors import MovedError
from app.store.leases import LEASE_SECONDS, Leases, Peer
from app.tables.credentials import TABLE_ID
from app.tables.hall import Hall

PATIENCE_SECONDS = LEASE_SECONDS + 2
"""Long enough for a dead owner's tables to be taken over, so that clients see a pause and no error."""

_OWNERS_REMEMBERED = 50_000


class Forwarder:
    def __init__(self, hall: Hall, leases: Leases) -> None:
        self._hall = hall
        self._leases = leases
        self._owners: OrderedDict[str, Peer] = OrderedDict()
        self._links: dict[str, PeerLink] = {}
        leases.on_peer_gone = self._drop_link

    def admit(self, call: Call) -> None:
        """A request from another server counts against the address of that server's caller."""
        if (passed := call.raw_headers.get(PASS_HEADER)) is None:
            return
        call.passed_for = ""
        key, *rest = passed.split(b" ")
        if not hmac.compare_digest(key, self._leases.key.encode()):
            raise MovedError("The request was passed to the wrong server.")
        call.address, call.passed_for = map(unquote, rest)

    async def route(self, call: Call, table_id: str, here: Callable[[], Awaitable[Sendable]]) -> Sendable:
        if call.passed_for is not None:
            return await here()  # Never passed on again, so there are no loops.
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                link = await self._link_to_owner(table_id)
                return await (link.forward(call, table_id) if link else here())
            except MovedError:
                self._owners.pop(table_id, None)
                if self._hall.closing or time.monotonic() > deadline:
                    raise
                await asyncio.sleep(0.1)

    def close(self) -> None:
        for link in self._links.values():
            link.end_reads()

    async def _link_to_owner(self, table_id: str) -> PeerLink | None:
        """None if the table is this server's, or nobody's."""
        if self._hall.holds(table_id) or not TABLE_ID.fullmatch(table_id):
            return None
        peer = self._owners.get(table_id)
        if peer is None or peer.id not in self._leases.peers:
            peer = await self._hall.store.read(Leases.owner_of, table_id)
            if peer is None or peer.key == self._leases.key:
                return None
            self._owners[table_id] = peer
            if len(self._owners) > _OWNERS_REMEMBERED:
                self._owners.popitem(last=False)
        if peer.id not in self._links:
            self._links[peer.id] = PeerLink(peer)
        return self._links[peer.id]

    def _drop_link(self, peer_id: str) -> None:
        if link := self._links.pop(peer_id, None):
            self._hall.spawn(link.close())
