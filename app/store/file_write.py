"""A batch of changes as one SQLite transaction.

The driver lets go of the interpreter's lock at every step, and a thread is slow to get it back from a busy event loop.
So the loop itself puts the rows into SQLite's memory, and the writer's thread does only what waits for the disk.
"""

import sqlite3
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from typing import NoReturn, cast

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from app.store.changes import Change, column_names, on_conflict, rows_by_table
from app.store.models import Base
from app.store.ownership import Ownership

_ROWS_A_STATEMENT = 64


class FileWrite:
    def __init__(self, engine: Engine, ownership: Ownership) -> None:
        self._engine = engine
        self._ownership = ownership
        self._impatient = engine.connect()
        _driver(self._impatient).execute("PRAGMA busy_timeout = 0")

    def prepare(self, changes: Sequence[Change]) -> Callable[[], None]:
        try:
            self._stage(self._impatient, changes)
        except Exception:
            return partial(self.write, changes)  # The thread can wait for a lock, and sorts out the rest.
        return partial(_commit, _driver(self._impatient))

    def write(self, changes: Sequence[Change]) -> None:
        with self._engine.connect() as connection:
            self._stage(connection, changes)
            _commit(_driver(connection))

    def close(self) -> None:
        self._impatient.invalidate()

    def _stage(self, connection: Connection, changes: Sequence[Change]) -> None:
        driver = _driver(connection)
        try:
            driver.execute("BEGIN IMMEDIATE")
            for name, rows in rows_by_table(changes).items():
                for start in range(0, len(rows), _ROWS_A_STATEMENT):
                    some = rows[start : start + _ROWS_A_STATEMENT]
                    driver.execute(_insert(name, len(some)), list(chain.from_iterable(some)))
            self._ownership.fence(connection, None)
        except Exception as error:
            _give_up(driver, error)


def _commit(driver: sqlite3.Connection) -> None:
    try:
        driver.execute("COMMIT")
    except sqlite3.Error as error:
        _give_up(driver, error)


def _give_up(driver: sqlite3.Connection, error: Exception) -> NoReturn:
    driver.rollback()
    if isinstance(error, sqlite3.Error):
        raise DBAPIError.instance(None, None, error, sqlite3.Error) from None
    raise error


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


@cache
def _insert(name: str, row_count: int) -> str:
    table = Base.metadata.tables[name]
    names = column_names(table.columns)
    row = f"({', '.join('?' * len(table.columns))})"
    # A failure rolls back the whole batch, so SQLite need keep no journal for undoing one statement.
    return f"INSERT OR FAIL INTO {name} ({names}) VALUES {', '.join([row] * row_count)} {on_conflict(table)}"
