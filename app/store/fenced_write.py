"""A batch of changes as one PostgreSQL statement, fence included.

One round trip, whatever the batch holds. And no transaction stays open, so a paused writer holds no locks.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from sqlalchemy import Dialect, Engine, Table

from app.store.models import Base, LogRow
from app.store.ownership import FencedError

if TYPE_CHECKING:
    from app.store.writer import Change

_FENCE = """fence AS (
    SELECT count(*) = %s AS holds FROM (SELECT FROM servers WHERE id = ANY(%b::text[]) FOR KEY SHARE) AS locked
)"""


def write_fenced(engine: Engine, changes: Sequence["Change"]) -> None:
    """All or nothing. Raises `FencedError` unless every change's owner still has its lease."""
    rows: defaultdict[str, list[Sequence[Any]]] = defaultdict(list)
    for change in changes:
        rows[LogRow.__tablename__].append(change.entry)
        for model, values in change.rows:
            rows[model.__tablename__].append(_in_column_order(model.__tablename__)(values))
    names, owners = tuple(sorted(rows)), list({change.owner for change in changes})
    columns = [list(column) for name in names for column in zip(*rows[name], strict=True)]
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        held = connection.exec_driver_sql(_statement(engine.dialect, names), (len(owners), owners, *columns)).scalar()
    if not held:
        raise FencedError("the lease has run out")


@cache
def _in_column_order(name: str) -> "itemgetter[Any]":
    return itemgetter(*Base.metadata.tables[name].columns.keys())


@cache
def _statement(dialect: Dialect, names: tuple[str, ...]) -> str:
    writes = [f"into_{name} AS ({_insert(dialect, Base.metadata.tables[name])})" for name in names]
    return f"WITH {', '.join([_FENCE, *writes])} SELECT holds FROM fence"


def _insert(dialect: Dialect, table: Table) -> str:
    """Takes one array for each column. Rows of the log are only ever added, and all others replace their like."""
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    arrays = ", ".join(f"%b::{column.type.compile(dialect)}[]" for column in table.columns)
    insert = f"INSERT INTO {table.name} ({names}) SELECT * FROM unnest({arrays}) WHERE (SELECT holds FROM fence)"
    if table is LogRow.__table__:
        return insert
    rest = ", ".join(f'"{column.name}" = excluded."{column.name}"' for column in table.c if not column.primary_key)
    return f"{insert} ON CONFLICT ON CONSTRAINT {table.primary_key.name} DO UPDATE SET {rest}"
