"""Several servers on one PostgreSQL.

Each server renews a lease, which is its row in `servers`. A table's owner is such a row, and stays so until the row
is deleted: by its server at shutdown, or by any other once the lease has run out. Every write locks its owner's row,
so it either commits before the deletion or fails.
"""

import asyncio
import contextlib
import secrets
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import structlog
from sqlalchemy import Connection, Engine, bindparam, delete, event, func, insert, select, text, update
from sqlalchemy.exc import SQLAlchemyError

from app.errors import StartupError
from app.store.database import describe
from app.store.models import ServerRow, TableRow
from app.store.ownership import FencedError, Owner

log = structlog.get_logger(__name__)

LEASE_SECONDS = 3.0
RENEW_SECONDS = 0.4

_LEASE_END = func.clock_timestamp() + timedelta(seconds=LEASE_SECONDS)
_LOCK_OWNER = select(ServerRow.id).where(ServerRow.id == bindparam("id")).with_for_update(read=True, key_share=True)
_END_SESSIONS = text("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = :name")


@dataclass(frozen=True, slots=True)
class Peer:
    id: str
    url: str
    key: str
    """Shows that a request comes from another server: only they can read it."""


class Leases:
    def __init__(self, engine: Engine, url: str) -> None:
        self.peers: dict[str, Peer] = {}
        self.on_peer_gone: Callable[[str], None] = lambda _: None
        self.key = secrets.token_hex(32)
        self._engine = engine
        self._url = url
        self._process = f"paizhuo-{secrets.token_hex(8)}"
        self._id: str | None = None
        self._sure_until = 0.0
        self._reap_from = 0.0
        # Its own thread, so that busy readers cannot delay a renewal.
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="lease")
        self._renewing: asyncio.Task[None] | None = None
        event.listen(engine, "do_connect", self._name_session)

    async def start(self, on_lost: Callable[[], None], on_orphans: Callable[[], None]) -> None:
        self._on_lost, self._on_orphans = on_lost, on_orphans
        try:
            await self._renew()
        except SQLAlchemyError as error:
            raise StartupError(f"The database {self._engine.url} cannot be written: {describe(error)}") from None
        self._renewing = asyncio.create_task(self._keep_renewing())

    def current(self) -> Owner:
        if time.monotonic() >= self._sure_until:
            raise FencedError("the lease may have run out")
        return self._id

    def claim(self, connection: Connection, table_ids: Collection[str]) -> tuple[Owner, Collection[str]]:
        owner, wanted = self.current(), TableRow.id.in_(table_ids)
        free = select(TableRow.id).where(wanted, TableRow.owner.is_(None), TableRow.status != "finished")
        connection.execute(
            update(TableRow).where(TableRow.id.in_(free.with_for_update(skip_locked=True))).values(owner=owner)
        )
        return owner, set(connection.scalars(select(TableRow.id).where(wanted, TableRow.owner == owner)))

    def fence(self, connection: Connection, owners: Collection[Owner]) -> None:
        for owner in owners:
            if connection.scalar(_LOCK_OWNER, {"id": owner}) is None:
                raise FencedError("the lease has run out")

    async def release(self) -> None:
        if self._renewing:
            self._renewing.cancel()
        self._sure_until = 0
        try:
            await asyncio.get_running_loop().run_in_executor(self._thread, self._resign)
        except SQLAlchemyError as error:
            log.warning("lease left to run out", cause=describe(error))
        self._thread.shutdown()

    @staticmethod
    def owner_of(connection: Connection, table_id: str) -> Peer | None:
        query = select(ServerRow.id, ServerRow.url, ServerRow.key).join(TableRow).where(TableRow.id == table_id)
        row = connection.execute(query).first()
        return Peer(*row) if row else None

    def _name_session(self, _dialect: object, _record: object, _args: object, parameters: dict[str, Any]) -> None:
        parameters["application_name"] = self._process

    async def _keep_renewing(self) -> None:
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            try:
                await self._renew()
            except SQLAlchemyError:
                continue  # `current` refuses once the lease may have run out.

    async def _renew(self) -> None:
        began, loop = time.monotonic(), asyncio.get_running_loop()
        lapsed = self._id is not None and began >= self._sure_until - LEASE_SECONDS / 2
        if lapsed:
            # After an outage of the database, every lease looks run out. The others get time to renew theirs.
            self._reap_from = began + LEASE_SECONDS / 2
        name, peers = await loop.run_in_executor(self._thread, self._write_lease, began >= self._reap_from)
        gone, renamed = self.peers.keys() - peers.keys(), name != self._id
        if renamed and self._id:
            log.warning("lease lost")
            self._on_lost()
        self._id, self._sure_until, self.peers = name, began + LEASE_SECONDS, peers
        for peer_id in gone:
            self.on_peer_gone(peer_id)
        if gone or renamed or lapsed:
            self._on_orphans()

    def _write_lease(self, reap: bool) -> tuple[str, dict[str, Peer]]:
        name = self._id
        with self._engine.begin() as connection:
            renewed = connection.execute(update(ServerRow).where(ServerRow.id == name).values(expires_at=_LEASE_END))
            if name is None or not renewed.rowcount:
                name = f"{self._process}.{secrets.token_hex(4)}"
                row = {"id": name, "url": self._url, "key": self.key, "expires_at": _LEASE_END}
                connection.execute(insert(ServerRow).values(row))
        with self._engine.begin() as connection:
            rows = connection.execute(select(ServerRow, ServerRow.expires_at < func.clock_timestamp())).all()
        # A server that had this address before this one started is dead, whatever its lease says.
        dead = [
            row.id for row in rows if row.id != name and ((reap and row[-1]) or (not self._id and row.url == self._url))
        ]
        peers = {row.id: Peer(row.id, row.url, row.key) for row in rows}
        for server_id in dead:
            with contextlib.suppress(SQLAlchemyError):  # The next renewal tries again.
                self._reap(server_id)
                del peers[server_id]
        return name, peers

    def _reap(self, server_id: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(text("SET LOCAL lock_timeout = '500ms'"))
            process = server_id.partition(".")[0]
            if process != self._process:
                # A paused server may be holding locks in an open transaction.
                connection.execute(_END_SESSIONS, {"name": process})
            connection.execute(delete(ServerRow).where(ServerRow.id == server_id))
        log.info("server gone", server=server_id)

    def _resign(self) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(ServerRow).where(ServerRow.id.startswith(self._process)))
