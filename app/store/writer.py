"""Group commit: every change that is waiting goes to disk in one transaction."""

import asyncio
import threading
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue
from typing import Any

import structlog
from sqlalchemy import Engine, Insert, insert
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DataError, IntegrityError

from app import metrics
from app.errors import RefusedError
from app.store.database import describe
from app.store.fenced_write import write_fenced
from app.store.models import Base, LogRow, RoundRow, SeatRow, StateRow, TableRow
from app.store.ownership import Owner, Ownership

log = structlog.get_logger(__name__)

Values = dict[str, Any]


@dataclass(slots=True)
class Change:
    """One log entry, and the rows of other models to store with it."""

    owner: Owner
    entry: tuple[str, int, bytes | None, bytes]
    """The columns of `LogRow`, in order."""
    rows: list[tuple[type[Base], Values]] = field(default_factory=list)


_Batch = list[tuple[Change, "asyncio.Future[None]"]]


class Writer:
    def __init__(self, engine: Engine, ownership: Ownership) -> None:
        self.healthy = True
        self._engine = engine
        self._ownership = ownership
        self._loop = asyncio.get_running_loop()
        self._upserts = {model: _upsert(model) for model in (TableRow, SeatRow, StateRow, RoundRow)}
        self._store = self._write_to_file if engine.name == "sqlite" else partial(write_fenced, engine)
        self._waiting: _Batch = []
        self._busy = False
        self._batches: SimpleQueue[_Batch | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._write_batches, name="writer", daemon=True)
        self._thread.start()

    def commit(self, change: Change) -> "asyncio.Future[None]":
        """Resolves once the change is on disk, or fails with `unavailable`."""
        done = self._loop.create_future()
        self._waiting.append((change, done))
        if not self._busy:
            self._busy = True
            self._loop.call_soon(self._hand_over)
        return done

    async def close(self) -> None:
        while self._busy:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        self._batches.put(None)
        self._thread.join()

    def _hand_over(self) -> None:
        self._busy = bool(self._waiting)
        if self._busy:
            self._batches.put(self._waiting)
            self._waiting = []

    def _finish(self, batch: _Batch, stored: bool) -> None:
        for _, done in batch:
            if done.cancelled():
                continue
            if stored:
                done.set_result(None)
            else:
                done.set_exception(RefusedError("unavailable", "The database did not take the change. Try again."))

    def _write_batches(self) -> None:
        while batch := self._batches.get():
            self._write(batch)
            self._loop.call_soon_threadsafe(self._hand_over)

    def _write(self, batch: _Batch) -> None:
        changes = [change for change, _ in batch]
        try:
            with metrics.COMMIT_SECONDS.time():
                self._store(changes)
            metrics.ACTIONS.inc(sum(change.entry[2] is not None for change in changes))
            self.healthy = stored = True
        except Exception as error:
            metrics.FAILED_COMMITS.inc()
            one_table_at_fault = isinstance(error, IntegrityError | DataError)
            if one_table_at_fault and len(batch) > 1:
                for item in batch:
                    self._write([item])
                return
            if self.healthy:
                log.error("commit failed", cause=describe(error))
            self.healthy, stored = one_table_at_fault, False
        self._loop.call_soon_threadsafe(self._finish, batch, stored)

    def _write_to_file(self, changes: list[Change]) -> None:
        with self._engine.begin() as connection:
            columns = LogRow.__table__.columns.keys()
            connection.execute(insert(LogRow), [dict(zip(columns, change.entry, strict=True)) for change in changes])
            self._ownership.fence(connection, {change.owner for change in changes})
            rows = [row for change in changes for row in change.rows]
            for model, upsert in self._upserts.items():
                if values := [values for of, values in rows if of is model]:
                    connection.execute(upsert, values)


def _upsert(model: type[Base]) -> Insert:
    table = Base.metadata.tables[model.__tablename__]
    statement = sqlite.insert(table)
    rest = {column.name: statement.excluded[column.name] for column in table.columns if not column.primary_key}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=rest)
