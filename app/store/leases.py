"""Several servers on one PostgreSQL.

Each server renews a lease, which is its row in `servers`. A table's owner is such a row, and stays so until the row
is deleted: by its server, or by any other once the lease has run out. Every write locks its owner's row, so it either
commits before the deletion or fails.
"""

import asyncio
import contextlib
import secrets
import time
from collections.abc import AsyncIterator, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import structlog
from sqlalchemy import Connection, Engine, TextClause, bindparam, event, select, text, update
from sqlalchemy.exc import SQLAlchemyError

from app.errors import StartupError
from app.store.database import describe
from app.store.models import ServerRow, TableRow
from app.store.ownership import FencedError, Owner
from app.store.renewal import LEASE_END, RENEW_SECONDS, Line, Renewal, Rows

log = structlog.get_logger(__name__)

_ORPHAN_CHECK_SECONDS = 2.0
_TURN_WAIT_SECONDS = 1.0

_RUN_OUT = "expires_at < clock_timestamp()"
# A restored copy on the same instance has the same leases.
_ITS_SESSION = "datname = current_database() AND application_name = split_part(servers.id, '.', 1)"

_BEGIN_LEASE = text(f"""
    WITH begun AS (
        INSERT INTO servers (id, url, key, expires_at) VALUES (:id, :url, :key, {LEASE_END})
        ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at
    ), kept AS (UPDATE tables SET owner = :id WHERE owner = :former)
    DELETE FROM servers WHERE id = :former""")
_LIST = text(f"SELECT id, url, key, {_RUN_OUT} AS run_out FROM servers")
_REAP = text(f"DELETE FROM servers WHERE {_RUN_OUT} RETURNING id")
# An address may be shared by mistake, so it takes the end of a server's sessions to show that it is dead.
_REAP_PREDECESSOR = text(
    f"DELETE FROM servers WHERE url = :url AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE {_ITS_SESSION})"
)
_ANY_ORPHAN = text("SELECT 1 FROM tables WHERE awake AND owner IS NULL LIMIT 1")
_RESIGN = text("DELETE FROM servers WHERE split_part(id, '.', 1) = :process")
# A server that is paused or cut off may have left a transaction open, with its locks.
_END_SESSIONS = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
_END_RUN_OUT_SESSIONS = text(f"{_END_SESSIONS} JOIN servers ON {_ITS_SESSION} WHERE {_RUN_OUT}")
_END_OWN_SESSIONS = text(f"{_END_SESSIONS} WHERE application_name = :process AND pid <> pg_backend_pid()")
_TAKE_TURN = text("SELECT pg_try_advisory_lock(hashtext(:name))")
_END_TURN = text("SELECT pg_advisory_unlock(hashtext(:name))")

_LOCK_OWNER = select(ServerRow.id).where(ServerRow.id == bindparam("id")).with_for_update(read=True, key_share=True)
_OWNER_OF = select(TableRow.owner).where(TableRow.id == bindparam("id"))
_WANTED = TableRow.id.in_(bindparam("ids", expanding=True))
_FREE = select(TableRow.id).where(_WANTED, TableRow.owner.is_(None), TableRow.status != "finished")
_CLAIM = update(TableRow).where(TableRow.id.in_(_FREE.with_for_update(skip_locked=True))).values(owner=bindparam("me"))
_CLAIMED = select(TableRow.id).where(_WANTED, TableRow.owner == bindparam("me"))


@dataclass(frozen=True, slots=True)
class Peer:
    id: str
    url: str
    key: str
    """Shows that a request comes from another server: only they can read it."""


class Leases:
    def __init__(self, engine: Engine, url: str) -> None:
        self.peers: dict[str, Peer] = {}
        """The other servers, as of the last review."""
        self.on_peer_gone: Callable[[str], None] = lambda _: None
        self.key = secrets.token_hex(32)
        self._engine = engine
        self._url = url
        self._process = f"paizhuo-{secrets.token_hex(8)}"
        self._lease: Renewal | None = None
        self._lapses = 0
        self._orphans_likely = False
        self._orphans_checked = 0.0
        # Its own thread and connection, so that busy readers cannot delay a take-over.
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="peers")
        self._line = Line(engine)
        self._tasks: list[asyncio.Task[None]] = []
        event.listen(engine, "do_connect", self._name_session)
        event.listen(engine, "handle_error", self._note_failure)

    @property
    def held(self) -> bool:
        return self._lease is not None and self._lease.held

    async def start(self, on_lost: Callable[[], None], on_orphans: Callable[[], None]) -> None:
        self._on_lost, self._on_orphans = on_lost, on_orphans
        try:
            await self._execute(_REAP_PREDECESSOR, url=self._url)
            await self._review()
        except SQLAlchemyError as error:
            raise StartupError(f"The database {self._engine.url} cannot be written: {describe(error)}") from None
        self._tasks = [asyncio.create_task(self._keep_reviewing()), asyncio.create_task(self._watch_lease())]

    def current(self) -> Owner:
        if (lease := self._lease) is None or not lease.held:
            raise FencedError("the lease may have run out")
        return lease.name

    def claim(self, connection: Connection, table_ids: Collection[str]) -> tuple[Owner, Collection[str]]:
        owner = self.current()
        values = {"ids": list(table_ids), "me": owner}
        connection.execute(_CLAIM, values)
        return owner, set(connection.scalars(_CLAIMED, values))

    def fence(self, connection: Connection, owner: Owner) -> None:
        if connection.scalar(_LOCK_OWNER, {"id": owner}) is None:
            raise FencedError("the lease has run out")

    async def release(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._lease:
            self._lease.stop()
        try:
            await self._execute(_RESIGN, process=self._process)
        except SQLAlchemyError as error:
            log.warning("lease left to run out", cause=describe(error))
        await asyncio.get_running_loop().run_in_executor(self._thread, self._line.close)

    @staticmethod
    def owner_of(connection: Connection, table_id: str) -> Owner:
        return connection.scalar(_OWNER_OF, {"id": table_id})

    @contextlib.asynccontextmanager
    async def turn(self, name: str) -> AsyncIterator[None]:
        """One server at a time, as far as can be had within a second. Nothing that must be right may rest on it."""
        deadline, taken = time.monotonic() + _TURN_WAIT_SECONDS, False
        with contextlib.suppress(SQLAlchemyError):
            while not (taken := (await self._execute(_TAKE_TURN, name=name))[0][0]) and time.monotonic() < deadline:  # noqa: ASYNC110
                await asyncio.sleep(0.005)
        try:
            yield
        finally:
            if taken:
                with contextlib.suppress(SQLAlchemyError):  # The lock ends with the connection.
                    await self._execute(_END_TURN, name=name)

    def _name_session(self, _dialect: object, _record: object, _args: object, parameters: dict[str, Any]) -> None:
        parameters["application_name"] = self._process

    def _note_failure(self, _context: object) -> None:
        """A claim that seemed to fail may have gone through, and left this server with tables that it never loaded."""
        self._orphans_likely = True

    async def _watch_lease(self) -> None:
        """A lapse ends this server's streams, so that their clients can resume where the tables now are."""
        while True:
            if (lease := self._lease) and not lease.held:
                log.warning("lease lost", server=lease.name)
                lease.stop()
                self._lease, self._lapses = None, self._lapses + 1
                self._on_lost()
                self._set_peers([])
            elif lease:
                lease.loop_seen_at = time.monotonic()
            await asyncio.sleep(RENEW_SECONDS)

    async def _keep_reviewing(self) -> None:
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            with contextlib.suppress(SQLAlchemyError):
                await self._review()

    async def _review(self) -> None:
        if self._lease is None:
            await self._begin_lease()
        await self._review_peers()
        await self._review_orphans()

    async def _begin_lease(self) -> None:
        """Under a new name, which fences out whatever was written before a lapse and is still on its way.

        The tables that no other server has freed pass to the new name.
        """
        if self._lapses:
            self._engine.dispose()
            await self._execute(_END_OWN_SESSIONS, process=self._process)
        name, former = f"{self._process}.{self._lapses}", f"{self._process}.{self._lapses - 1}"

        def begin() -> Renewal:
            asked_at = time.monotonic()
            self._line.execute(_BEGIN_LEASE, {"id": name, "former": former, "url": self._url, "key": self.key})
            return Renewal(self._engine, name, asked_at, interrupted=self._lapses > 0)

        self._lease = await asyncio.get_running_loop().run_in_executor(self._thread, begin)
        log.info("lease begun", server=name, url=self._url)
        self._orphans_likely = True

    async def _review_peers(self) -> None:
        rows = await self._execute(_LIST)
        if any(row.run_out for row in rows) and self._lease and self._lease.steady:
            with contextlib.suppress(SQLAlchemyError):  # Another role's sessions cannot be ended, and seldom need be.
                await self._execute(_END_RUN_OUT_SESSIONS)
            with contextlib.suppress(SQLAlchemyError):  # The next review tries again.
                for reaped in await self._execute(_REAP):
                    log.info("server gone", server=reaped.id)
            rows = await self._execute(_LIST)
        if self.held:
            self._set_peers([Peer(row.id, row.url, row.key) for row in rows if row.key != self.key])

    async def _review_orphans(self) -> None:
        # A server can come, take tables and go between two reviews, unseen.
        if time.monotonic() - self._orphans_checked > _ORPHAN_CHECK_SECONDS:
            self._orphans_checked = time.monotonic()
            if await self._execute(_ANY_ORPHAN):
                self._orphans_likely = True
        if self._orphans_likely:
            self._orphans_likely = False
            self._on_orphans()

    def _set_peers(self, peers: list[Peer]) -> None:
        known, self.peers = self.peers, {peer.id: peer for peer in peers}
        for peer in peers:
            if peer.url == self._url and peer.id not in known:
                log.warning("another server has this server's address; see PAIZHUO_ADVERTISE_URL", url=peer.url)
        for peer_id in known.keys() - self.peers.keys():
            self._orphans_likely = True
            self.on_peer_gone(peer_id)

    async def _execute(self, statement: TextClause, **values: str) -> Rows:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._line.execute, statement, values)
