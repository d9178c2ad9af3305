"""The database as tables use it: reads off the event loop, and one writer."""

import asyncio
import math
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

import structlog
from sqlalchemy import Connection, Engine, delete, false, insert
from sqlalchemy.exc import SQLAlchemyError

from app.errors import RefusedError
from app.store.database import connect, describe, migrate, read_url
from app.store.leases import Leases
from app.store.models import LogRow
from app.store.ownership import FencedError, Ownership, SoleOwner
from app.store.writer import Writer

log = structlog.get_logger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

_PROBE_GAP_SECONDS = 0.05
_FRESH_COMMIT_SECONDS = 0.1
_PROBE_BYTES = 65_536
_ROOM_TRUSTED_SECONDS = 60
_SNAPSHOT = "REPEATABLE READ"


class Database(NamedTuple):
    engine: Engine
    ownership: Ownership

    @classmethod
    def open(cls, url_text: str, own_url: str, must_exist: bool = False) -> "Database":
        """Connects and migrates. `own_url` is where other servers on the database can reach this one."""
        engine = connect(read_url(url_text))
        ownership = SoleOwner(engine, must_exist) if engine.name == "sqlite" else Leases(engine, own_url)
        migrate(engine)
        return cls(engine, ownership)


class Store:
    def __init__(self, database: Database) -> None:
        engine, ownership = database
        self.ownership = ownership
        self.writer = Writer(engine, ownership)
        self._engine = engine
        self._snapshots = engine if engine.name == "sqlite" else engine.execution_options(isolation_level=_SNAPSHOT)
        self._readers = ThreadPoolExecutor(max_workers=3, thread_name_prefix="reader")
        self._readable = True
        self._probing = asyncio.Lock()
        self._next_probe: asyncio.Task[None] | None = None
        self._probed_at = self._room_seen_at = -math.inf

    async def read(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Every statement of the query sees the database as of one moment."""
        return await self._run(self._snapshots, lambda connection: query(connection, *args, **kwargs))

    async def transact(self, work: Callable[[Connection], T]) -> T:
        """For work that locks or writes rows, which PostgreSQL would refuse on a snapshot that has gone stale."""
        return await self._run(self._engine, work)

    async def _run(self, engine: Engine, work: Callable[[Connection], T]) -> T:
        def run() -> T:
            with engine.begin() as connection:
                return work(connection)

        try:
            result = await asyncio.get_running_loop().run_in_executor(self._readers, run)
        except (SQLAlchemyError, FencedError) as error:
            if self._readable:
                log.error("database unavailable", cause=describe(error))
            self._readable = False
            raise RefusedError("unavailable", "The database cannot be reached. Try again.") from None
        self._readable = True
        return result

    async def check(self) -> None:
        """Raises `unavailable` unless the database would take a write."""
        if self.writer.healthy and time.monotonic() - self.writer.committed_at < _FRESH_COMMIT_SECONDS:
            return  # A probe would have to win the lock from a writer that hardly lets go.
        # Anyone may ask, and a probe takes the writer's lock. So those who ask together share one.
        self._next_probe = self._next_probe or asyncio.create_task(self._probe())
        await asyncio.shield(self._next_probe)

    async def _probe(self) -> None:
        async with self._probing:
            await asyncio.sleep(max(self._probed_at + _PROBE_GAP_SECONDS - time.monotonic(), 0))
            self._next_probe = None
            # Only real bytes show whether the disk has room.
            quiet = time.monotonic() - max(self.writer.committed_at, self._room_seen_at) > _ROOM_TRUSTED_SECONDS
            with_bytes = quiet or not self.writer.healthy
            try:
                await self.transact(lambda connection: self._try_writing(connection, with_bytes))
            finally:
                self._probed_at = time.monotonic()
            if with_bytes:
                self._room_seen_at = self._probed_at
            self.writer.healthy = True

    def _try_writing(self, connection: Connection, with_bytes: bool) -> None:
        if with_bytes:
            row = {"table_id": secrets.token_hex(), "seq": 0, "events": secrets.token_bytes(_PROBE_BYTES)}
            connection.execute(insert(LogRow), row)
            connection.execute(delete(LogRow).where(LogRow.table_id == row["table_id"]))
        else:
            connection.execute(delete(LogRow).where(false()))
        self.ownership.fence(connection, self.ownership.current())

    async def stop_writing(self) -> None:
        await self.writer.close()
        await self.ownership.release()

    def close(self) -> None:
        self._readers.shutdown(cancel_futures=True)
        self._engine.dispose()
