"""Filling a SQLite database with copies of real finished tables."""

import contextlib
import sqlite3
import time
from collections.abc import Sequence

from sqlalchemy import Table

from app.store.models import Base, LogRow, TableRow

_BATCH = 1000


def copy_id(number: int) -> str:
    """Sorts before every real id, as an older table's does."""
    return f"{number:032}"


def copy_tables(url: str, originals: Sequence[str], count: int, log_seconds: float) -> int:
    """Copies every row of the originals in turn, but their logs only for so long. Gives how many have logs."""
    with contextlib.closing(sqlite3.connect(url.removeprefix("sqlite:///"), isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode=OFF")
        database.execute("CREATE TEMP TABLE copies (place INTEGER PRIMARY KEY, copy, original)")
        copies = [(number, copy_id(number), originals[number % len(originals)]) for number in range(count)]
        database.executemany("INSERT INTO copies VALUES (?, ?, ?)", copies)
        for table in Base.metadata.sorted_tables:
            if table is TableRow.__table__ or ("table_id" in table.c and table is not LogRow.__table__):
                database.execute(_copying(table), (0, count))
        with_logs, deadline = 0, time.monotonic() + log_seconds
        while with_logs < count and time.monotonic() < deadline:
            database.execute(_copying(LogRow.__table__), (with_logs, with_logs + _BATCH))
            with_logs += _BATCH
        database.execute("PRAGMA journal_mode=WAL")
    return min(with_logs, count)


def _copying(table: Table) -> str:
    key = "table_id" if "table_id" in table.c else "id"
    others = ", ".join(f'"{column.name}"' for column in table.c if column.name != key)
    return (
        f"INSERT INTO {table.name} ({key}, {others}) SELECT copy, {others} "
        f"FROM copies CROSS JOIN {table.name} ON {key} = original WHERE place >= ? AND place < ?"
    )
