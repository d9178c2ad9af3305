"""Loading tables. Those that are wanted at the same time share one read, which makes recovery quick."""

import asyncio
import time
from collections.abc import Collection
from functools import lru_cache

import structlog
from sqlalchemy import Connection

from app.errors import DamagedError, MovedError, RefusedError
from app.store import queries
from app.store.database import is_damage
from app.store.ownership import Owner
from app.store.queries import StoredTable
from app.store.store import Store
from app.tables import persistence
from app.tables.table import Table

log = structlog.get_logger(__name__)

BATCH = 50
_REPORTS_REMEMBERED = 10_000

_Found = tuple[Owner, Collection[str], dict[str, StoredTable | Exception]]


def not_found() -> RefusedError:
    return RefusedError("not_found", "There is no table with this id.")


class Loader:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._wanted: list[str] = []
        self._read: asyncio.Task[_Found] | None = None

    async def load(self, table_id: str) -> tuple[Table, Owner]:
        if self._read is None or len(self._wanted) == BATCH:
            self._wanted = []
            self._read = asyncio.create_task(self._read_together(self._wanted))
        self._wanted.append(table_id)
        owner, mine, found = await asyncio.shield(self._read)
        if (stored := found.get(table_id)) is None:
            raise not_found()
        if isinstance(stored, Exception):
            raise _damaged(table_id, stored)
        if table_id not in mine and stored.row.status != "finished":
            raise MovedError("The table is with another server.")
        try:
            return persistence.restore(stored, time.time()), owner
        except Exception as error:
            raise _damaged(table_id, error) from None

    async def _read_together(self, table_ids: list[str]) -> _Found:
        if self._wanted is table_ids:
            self._read = None
        return await self._store.transact(lambda connection: self._claim_and_read(connection, table_ids))

    def _claim_and_read(self, connection: Connection, table_ids: list[str]) -> _Found:
        owner, mine = self._store.ownership.claim(connection, table_ids)
        return owner, mine, _read_apart_if_damaged(connection, table_ids)


def _read_apart_if_damaged(connection: Connection, table_ids: list[str]) -> dict[str, StoredTable | Exception]:
    try:
        return {stored.row.id: stored for stored in queries.tables(connection, table_ids)}
    except Exception as error:
        if not is_damage(error):
            raise
        if len(table_ids) == 1:
            return {table_ids[0]: error}
    return {key: found for one in table_ids for key, found in _read_apart_if_damaged(connection, [one]).items()}


def _damaged(table_id: str, error: Exception) -> DamagedError:
    _report_once(table_id, type(error).__name__)  # The message could quote hidden cards.
    return DamagedError()


@lru_cache(maxsize=_REPORTS_REMEMBERED)
def _report_once(table_id: str, cause: str) -> None:
    log.error("table damaged", table=table_id, cause=cause)
