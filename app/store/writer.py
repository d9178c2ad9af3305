"""Group commit: every change that is waiting goes to disk in one transaction."""

import asyncio
import math
import threading
import time
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue

import structlog
from sqlalchemy import Engine
from sqlalchemy.exc import DataError, IntegrityError

from app import metrics
from app.errors import RefusedError
from app.store.changes import Change
from app.store.database import describe
from app.store.fenced_write import write_fenced
from app.store.file_write import FileWrite
from app.store.ownership import Ownership

log = structlog.get_logger(__name__)

FULL_BATCH = 24
STILL_ROUNDS = 2
GATHER_SECONDS = 0.005

_Batch = list[tuple[Change, "asyncio.Future[None]"]]


class Writer:
    def __init__(self, engine: Engine, ownership: Ownership) -> None:
        self.healthy = True
        self.committed_at = -math.inf
        self._loop = asyncio.get_running_loop()
        self._file = FileWrite(engine, ownership) if engine.name == "sqlite" else None
        self._store = self._file.write if self._file else partial(write_fenced, engine)
        self._waiting: _Batch = []
        self._busy = False
        self._batches: SimpleQueue[tuple[_Batch, Callable[[], None]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._write_batches, name="writer", daemon=True)
        self._thread.start()

    def commit(self, change: Change) -> "asyncio.Future[None]":
        """Resolves once the change is on disk, or fails with `unavailable`."""
        done = self._loop.create_future()
        self._waiting.append((change, done))
        if not self._busy:
            self._busy = True
            self._loop.call_soon(self._gather, time.monotonic() + GATHER_SECONDS, 1)
        return done

    async def close(self) -> None:
        while self._busy:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        self._batches.put(None)
        self._thread.join()
        if self._file:
            self._file.close()

    def _gather(self, until: float, seen: int = 0, still_rounds: int = 0) -> None:
        """A commit costs as much CPU as several moves, so it waits while rounds of the event loop bring more."""
        count = len(self._waiting)
        still_rounds = still_rounds + 1 if count == seen else 0
        if still_rounds < STILL_ROUNDS and count < FULL_BATCH and time.monotonic() < until:
            self._loop.call_soon(self._gather, until, count, still_rounds)
        elif count:
            batch, self._waiting = self._waiting, []
            changes = [change for change, _ in batch]
            self._batches.put((batch, self._file.prepare(changes) if self._file else partial(self._store, changes)))
        else:
            self._busy = False

    def _finish(self, batch: _Batch, stored: list[bool]) -> None:
        self._gather(time.monotonic() + GATHER_SECONDS)
        for (_, done), on_disk in zip(batch, stored, strict=True):
            if done.cancelled():
                continue
            if on_disk:
                done.set_result(None)
            else:
                done.set_exception(RefusedError("unavailable", "The database did not take the change. Try again."))

    def _write_batches(self) -> None:
        while work := self._batches.get():
            batch, commit = work
            self._loop.call_soon_threadsafe(self._finish, batch, self._write([change for change, _ in batch], commit))

    def _write(self, changes: list[Change], commit: Callable[[], None]) -> list[bool]:
        """Gives, for each change, whether it was stored."""
        started = time.perf_counter()
        try:
            commit()
        except Exception as error:
            metrics.FAILED_COMMITS.inc()
            one_table_at_fault = isinstance(error, IntegrityError | DataError)
            if one_table_at_fault and len(changes) > 1:
                return [self._write([change], partial(self._store, [change]))[0] for change in changes]
            if self.healthy:
                log.error("commit failed", cause=describe(error))
            self.healthy = one_table_at_fault
            return [False] * len(changes)
        metrics.COMMIT_SECONDS.observe(time.perf_counter() - started)
        metrics.ACTIONS.inc(sum([change.entry[2] is not None for change in changes]))
        self.healthy, self.committed_at = True, time.monotonic()
        return [True] * len(changes)
