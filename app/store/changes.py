"""What a table asks the writer to store."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from sqlalchemy import Column, Table

from app.store.models import Base, LogRow
from app.store.ownership import Owner

_IN_COLUMN_ORDER = {name: itemgetter(*table.columns.keys()) for name, table in Base.metadata.tables.items()}


@dataclass(slots=True)
class Change:
    owner: Owner
    entry: tuple[str, int, bytes | None, bytes]
    """The columns of `LogRow`, in order."""
    rows: list[tuple[type[Base], dict[str, Any]]]
    """Whole rows of other models, to store with it."""


def rows_by_table(changes: Sequence[Change]) -> dict[str, list[Sequence[Any]]]:
    rows: defaultdict[str, list[Sequence[Any]]] = defaultdict(list)
    rows[LogRow.__tablename__] = [change.entry for change in changes]
    for change in changes:
        for model, values in change.rows:
            rows[model.__tablename__].append(_IN_COLUMN_ORDER[model.__tablename__](values))
    return rows


def column_names(columns: Iterable[Column[Any]]) -> str:
    return ", ".join(f'"{column.name}"' for column in columns)


def on_conflict(table: Table) -> str:
    """Rows of the log are only ever added, and all others replace their like."""
    if table is LogRow.__table__:
        return ""
    rest = ", ".join(f'"{column.name}" = excluded."{column.name}"' for column in table.c if not column.primary_key)
    return f"ON CONFLICT ({column_names(table.primary_key)}) DO UPDATE SET {rest}"
