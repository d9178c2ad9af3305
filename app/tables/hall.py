"""All the tables that this server has in memory: creating, waking and letting go."""

import asyncio
import contextlib
import random
import time
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any

from app import metrics
from app.errors import DamagedError, MovedError, RefusedError
from app.settings import Settings
from app.store import queries
from app.store.ownership import FencedError, Owner
from app.store.store import Store
from app.tables import seating
from app.tables.bots import Bots
from app.tables.creators import Creators
from app.tables.credentials import TABLE_ID
from app.tables.live import RETRY_SECONDS, LiveTable
from app.tables.loader import BATCH, Loader, not_found
from app.tables.setup import TableSetup
from app.tables.table import Table

CROWDED_IDLE_SECONDS = 5
"""At the limit of live tables, idle ones leave memory this soon."""


class Hall:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store = store
        self.settings = settings
        self.loader = Loader(store)
        self.bots = Bots()
        self.creators = Creators(remembered=10 * settings.max_live_tables)
        self.closing = False
        self._tables: dict[str, LiveTable] = {}
        self._crowded_at = 0.0
        self._tasks: set[asyncio.Task[None]] = set()
        self._orphans = asyncio.Event()

    async def open(self) -> None:
        metrics.TABLES.set_function(self.count_tables)
        await self.store.ownership.start(self._retire_all, self._orphans.set)
        self.spawn(self._wake_orphans())
        self.spawn(self._sweep())

    async def close(self) -> None:
        """Ends every stream, finishes the commits under way, and gives up the tables."""
        if not self.closing:
            self.closing = True
            self._retire_all()
            for task in self._tasks:
                task.cancel()
            await self.store.stop_writing()

    def table(self, table_id: str) -> LiveTable:
        """The table is loaded, or found missing, on first use."""
        if live := self._tables.get(table_id):
            return live
        if not TABLE_ID.fullmatch(table_id):
            raise not_found()
        self.check_ownership()
        self._make_room()
        live = self._tables[table_id] = LiveTable(self, table_id)
        return live

    def count_tables(self) -> int:
        return len(self._tables)

    def holds(self, table_id: str) -> bool:
        return table_id in self._tables

    def create(self, table_id: str, setup: TableSetup, host_token: str, *, creator: str | None) -> LiveTable:
        """A table that its first change, which must begin with `seating.open_table`, puts on disk."""
        self._check_room(creator)
        table = Table.new(table_id, setup.checked(self.settings), host_token, time.time())
        owner = self.check_ownership()
        live = self.table(table.id)
        live.install(table, owner)
        if creator is not None:
            self.creators.add(table.id, creator)
        return live

    def check_ownership(self) -> Owner:
        if self.closing:
            raise MovedError("The server is shutting down.")
        try:
            return self.store.ownership.current()
        except FencedError:
            raise MovedError("The server has lost touch with the database.") from None

    def remove(self, live: LiveTable) -> None:
        if self._tables.get(live.id) is live:
            del self._tables[live.id]

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _check_room(self, creator: str | None) -> None:
        share, limit = self.settings.max_unfinished_tables_per_address, self.settings.max_live_tables
        if creator is not None and self.creators.count(creator) >= share:
            raise RefusedError("rate_limited", f"Your address has {share} unfinished tables. Finish or end one.", 10)
        self._make_room()
        if len(self._tables) >= limit:
            raise RefusedError("unavailable", f"This server already holds its limit of {limit} live tables.", 10)

    def _make_room(self) -> None:
        """A table that exists is loaded even past the limit, so that a full server stops no game."""
        if len(self._tables) >= self.settings.max_live_tables and time.monotonic() > self._crowded_at + 1:
            self._crowded_at = time.monotonic()
            self._unload_idle(CROWDED_IDLE_SECONDS)

    def _unload_idle(self, seconds: float) -> None:
        before = time.time() - seconds
        for live in [live for live in self._tables.values() if live.used_at < before and live.idle]:
            live.retire()

    def _retire_all(self) -> None:
        self.creators.clear()
        for live in list(self._tables.values()):
            live.retire()

    async def _wake_orphans(self) -> None:
        """Loads the tables whose clocks and bots must run with no request."""
        while await self._orphans.wait():
            self._orphans.clear()
            try:
                awake = await self.store.read(queries.awake_ids, self.check_ownership())
                asleep = [table_id for table_id in awake if not self.holds(table_id)]
                random.shuffle(asleep)  # Servers that adopt the same tables then share them.
                complete = await self._change_each(asleep, lambda table, now: None)
            except RefusedError:
                complete = False
            if not complete:
                self._orphans.set()
                await asyncio.sleep(RETRY_SECONDS)

    async def _sweep(self) -> None:
        """Lets idle tables leave memory, and ends those that nobody starts or plays."""
        settings = self.settings
        unstarted, unplayed = settings.expire_unstarted_seconds, settings.expire_unplayed_seconds
        while True:
            await asyncio.sleep(min(settings.unload_idle_seconds, unstarted, unplayed, 60) / 2)
            self._unload_idle(settings.unload_idle_seconds)
            now = time.time()
            with contextlib.suppress(RefusedError):
                stale = await self.store.read(queries.stale_ids, now - unstarted, now - unplayed)
                await self._change_each(stale, partial(seating.expire_if_idle, unstarted, unplayed))

    async def _change_each(self, table_ids: Sequence[str], command: Callable[[Table, float], None]) -> bool:
        """Gives False if some table is worth another try."""
        complete = True
        for start in range(0, len(table_ids), BATCH):
            lives = [self.table(table_id) for table_id in table_ids[start : start + BATCH]]
            outcomes = await asyncio.gather(*(live.change(command) for live in lives), return_exceptions=True)
            complete &= all(outcome is None or isinstance(outcome, DamagedError) for outcome in outcomes)
        return complete
