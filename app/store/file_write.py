"""A batch of changes as one SQLite transaction.

The driver lets go of the interpreter's lock at every step, and getting it back from a busy event loop is slow.
So each table's rows go in as one statement, straight on the driver's connection.
"""

import sqlite3
from collections.abc import Sequence
from functools import cache
from itertools import chain

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from app.store.changes import Change, on_conflict, rows_by_table
from app.store.models import Base
from app.store.ownership import Ownership

_ROWS_A_STATEMENT = 64


def write_to_file(engine: Engine, ownership: Ownership, changes: Sequence[Change]) -> None:
    with engine.connect() as connection:
        driver = connection.connection.driver_connection
        assert driver
        try:
            with driver:
                driver.execute("BEGIN IMMEDIATE")
                for name, rows in rows_by_table(changes).items():
                    for start in range(0, len(rows), _ROWS_A_STATEMENT):
                        some = rows[start : start + _ROWS_A_STATEMENT]
                        driver.execute(_insert(name, len(some)), list(chain.from_iterable(some)))
                ownership.fence(connection, [None])
        except sqlite3.Error as error:
            raise DBAPIError.instance(None, None, error, sqlite3.Error) from None


@cache
def _insert(name: str, row_count: int) -> str:
    table = Base.metadata.tables[name]
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    row = f"({', '.join('?' * len(table.columns))})"
    return f"INSERT INTO {name} ({names}) VALUES {', '.join([row] * row_count)} {on_conflict(table)}"
