"""A batch of changes as one PostgreSQL statement, fence included.

One round trip, whatever the batch holds. And no transaction stays open, so a paused writer holds no locks.
"""

from collections.abc import Sequence
from functools import cache

from sqlalchemy import Dialect, Engine, Table

from app.store.changes import Change, column_names, on_conflict, rows_by_table
from app.store.models import Base
from app.store.ownership import FencedError

_FENCE = """fence AS (
    SELECT count(*) = %s AS holds FROM (SELECT FROM servers WHERE id = ANY(%b::text[]) FOR KEY SHARE) AS locked
)"""


def write_fenced(engine: Engine, changes: Sequence[Change]) -> None:
    """All or nothing. Raises `FencedError` unless every change's owner still has its lease."""
    rows = rows_by_table(changes)
    names, owners = tuple(sorted(rows)), list({change.owner for change in changes})
    columns = [list(column) for name in names for column in zip(*rows[name], strict=True)]
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        held = connection.exec_driver_sql(_statement(engine.dialect, names), (len(owners), owners, *columns)).scalar()
    if not held:
        raise FencedError("the lease has run out")


@cache
def _statement(dialect: Dialect, names: tuple[str, ...]) -> str:
    writes = [f"into_{name} AS ({_insert(dialect, Base.metadata.tables[name])})" for name in names]
    return f"WITH {', '.join([_FENCE, *writes])} SELECT holds FROM fence"


def _insert(dialect: Dialect, table: Table) -> str:
    """Takes one array for each column."""
    names = column_names(table.columns)
    arrays = ", ".join(f"%b::{column.type.compile(dialect)}[]" for column in table.columns)
    rows = f"SELECT * FROM unnest({arrays}) WHERE (SELECT holds FROM fence)"
    return f"INSERT INTO {table.name} ({names}) {rows} {on_conflict(table)}"
