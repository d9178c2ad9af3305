"""Every read. Each function runs in a reader thread, through `Store.read`."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select, text

from app.store.models import LogRow, RoundRow, SeatRow, StateRow, TableRow

AnyRow = Row[*tuple[Any, ...]]

# SQLite uses a partial index only for a condition that is spelt like the index's.
_LISTED, _AWAKE = text("listed"), text("awake")
_IDS = bindparam("ids", expanding=True, type_=TableRow.id.type)
_TABLES = select(TableRow, StateRow.seq, StateRow.state).outerjoin(StateRow).where(TableRow.id.in_(_IDS))
_SEATS = select(SeatRow).where(SeatRow.table_id.in_(_IDS)).order_by(SeatRow.table_id, SeatRow.seat)
_TAILS = (
    select(LogRow)
    .join(StateRow, (LogRow.table_id == StateRow.table_id) & (LogRow.seq > StateRow.seq))
    .where(StateRow.table_id.in_(_IDS))
    .order_by(StateRow.table_id, LogRow.seq)
)
_ENTRIES = (
    select(LogRow)
    .where(LogRow.table_id == bindparam("id"), LogRow.seq.between(bindparam("first"), bindparam("last")))
    .order_by(LogRow.seq)
)
_USUAL_GAP = 12
"""Most readers are only a few entries behind."""


@dataclass(slots=True)
class StoredTable:
    row: AnyRow
    seats: list[AnyRow] = field(default_factory=list)
    tail: list[AnyRow] = field(default_factory=list)
    """The log entries after the stored state."""


def tables(connection: Connection, table_ids: Collection[str]) -> list[StoredTable]:
    found = _with_seats(connection, connection.execute(_TABLES, {"ids": list(table_ids)}))
    if unfinished := [table_id for table_id, stored in found.items() if stored.row.status != "finished"]:
        for entry in connection.execute(_TAILS, {"ids": unfinished}):
            found[entry.table_id].tail.append(entry)
    return list(found.values())


def listed_tables(
    connection: Connection, games: Iterable[str], statuses: Collection[str], before: str | None, limit: int
) -> list[StoredTable]:
    """Newest first. One short scan of the index for each game and status keeps the time flat for every filter."""
    query = select(TableRow.id).where(_LISTED, TableRow.game == bindparam("game"), TableRow.status == bindparam("is"))
    query = (query.where(TableRow.id < before) if before else query).order_by(TableRow.id.desc()).limit(limit)
    filters = [{"game": game, "is": status} for game in games for status in statuses]
    ids = sorted((found for values in filters for found in connection.scalars(query, values)), reverse=True)[:limit]
    page = select(TableRow).where(TableRow.id.in_(ids)).order_by(TableRow.id.desc())
    return list(_with_seats(connection, connection.execute(page)).values())


def _with_seats(connection: Connection, rows: Iterable[AnyRow]) -> dict[str, StoredTable]:
    found = {row.id: StoredTable(row) for row in rows}
    for seat in connection.execute(_SEATS, {"ids": list(found)}):
        found[seat.table_id].seats.append(seat)
    return found


def exists(connection: Connection, table_id: str) -> bool:
    return connection.scalar(select(TableRow.id).where(TableRow.id == table_id)) is not None


def matchable_ids(connection: Connection, game: str, limit: int) -> Sequence[str]:
    query = select(TableRow.id).where(_LISTED, TableRow.game == game, TableRow.status == "waiting", TableRow.matchable)
    return connection.scalars(query.order_by(TableRow.id.desc()).limit(limit)).all()


def awake_ids(connection: Connection, owner: str | None) -> Sequence[str]:
    """Of this owner, or of none."""
    within_reach = TableRow.owner.is_(None) | (TableRow.owner == owner)
    return connection.scalars(select(TableRow.id).where(_AWAKE, within_reach)).all()


def stale_ids(connection: Connection, unstarted_before: float, unplayed_before: float) -> Sequence[str]:
    stale = (TableRow.active_at < unplayed_before) & TableRow.started
    stale |= (TableRow.active_at < unstarted_before) & ~TableRow.started
    in_index = TableRow.active_at < max(unstarted_before, unplayed_before)
    return connection.scalars(select(TableRow.id).where(in_index, stale)).all()


def entries(connection: Connection, table_id: str, first: int, last: int) -> Sequence[AnyRow]:
    return connection.execute(_ENTRIES, {"id": table_id, "first": first, "last": last}).all()


def entries_near(
    connection: Connection, table_id: str, last: int, count: int, is_early: Callable[[AnyRow], bool]
) -> Sequence[AnyRow]:
    """Bisects a log whose early entries come first. Gives `count` entries or more from the first that is not early."""
    low, high = 0, last
    while high - low > count:
        middle = last - _USUAL_GAP if high - low == last else (low + high) // 2
        if is_early(entries(connection, table_id, middle, middle)[0]):
            low = middle + 1
        else:
            high = middle
    return entries(connection, table_id, low, min(high + count, last))


def finished_round(connection: Connection, table_id: str, number: int) -> tuple[AnyRow, Sequence[AnyRow]]:
    (row,) = connection.execute(select(RoundRow).where(RoundRow.table_id == table_id, RoundRow.number == number))
    return row, entries(connection, table_id, row.first_seq, row.last_seq)
