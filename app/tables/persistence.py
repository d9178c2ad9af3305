"""A table as rows, and back."""

from dataclasses import fields
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from app.games.registry import GAMES
from app.store.changes import Change
from app.store.models import RoundRow, SeatRow, StateRow, TableRow
from app.store.ownership import Owner
from app.store.queries import AnyRow, StoredTable
from app.tables import pacing, play, seating
from app.tables.log import Entry, Move
from app.tables.setup import SETUP_TYPES, TableSetup
from app.tables.state import Seat, StoredRound, TableState
from app.tables.table import Draft, Table
from app.wire import adapter

ENTRIES_BETWEEN_STATES = 32
"""Most moves store only their log entry. Loading a table applies fewer than this many again."""

_SEAT_FIELDS = [field.name for field in fields(Seat)]


def to_change(table: Table, entry: Entry, draft: Draft, owner: Owner) -> Change:
    change = Change(owner, (table.id, entry.seq, entry.move, entry.pack()), [])
    if draft.save_table:
        change.rows.append((TableRow, _table_values(table, owner)))
        for number in draft.seats:
            values = {name: getattr(table.seats[number], name) for name in _SEAT_FIELDS}
            change.rows.append((SeatRow, {"table_id": table.id, "seat": number, **values}))
    if draft.save_table or draft.save_state or entry.seq % ENTRIES_BETWEEN_STATES == 0:
        state = _state_adapter(table.game.name).serializer.to_json(table.state)
        change.rows.append((StateRow, {"table_id": table.id, "seq": entry.seq, "state": state}))
    if finished := draft.finished_round:
        span = {"first_seq": finished.start.seq, "last_seq": entry.seq}
        values = {"number": finished.settlement.round, "record": adapter(StoredRound).dump_json(finished), **span}
        change.rows.append((RoundRow, {"table_id": table.id, **values}))
    return change


def restore(stored: StoredTable, now: float) -> Table:
    row = stored.row
    setup = read_setup(row)
    state = _state_adapter(row.game).validate_json(row.state)
    seats = [Seat(**{name: getattr(seat, name) for name in _SEAT_FIELDS}) for seat in stored.seats]
    table = Table(row.id, setup, row.host_hash, seats, state, row.seq)
    if len(seats) != table.game.seats:
        raise ValueError("seats are missing")
    for logged in stored.tail:
        move: Move = adapter(Move).validate_json(logged.move)
        pacing.start_clocks(table, move.at)
        play.move(table, move.seat, move.action, move.by, move.at, decoys=False)
        sealed = table.seal()
        if not sealed or _outline(sealed[0]) != _outline(Entry.unpack(logged)):
            raise ValueError(f"entry {logged.seq} does not follow from the state")
    table.recent.clear()  # What viewers were told is in the log, not in what today's rules would tell them.
    pacing.start_clocks(table, now)
    return table


def read_setup(row: AnyRow) -> TableSetup:
    return SETUP_TYPES[row.game].model_validate_json(row.setup)


def _outline(entry: Entry) -> object:
    return entry.seq, entry.last_ids, [(audience, kind) for audience, kind, _ in entry.told]


@cache
def _state_adapter(game: str) -> TypeAdapter[TableState[Any]]:
    round_type = GAMES[game].round_type
    return adapter(TableState[round_type])  # type: ignore[valid-type]


def _table_values(table: Table, owner: Owner) -> dict[str, Any]:
    state = table.state
    finished = state.status == "finished"
    return {
        "id": table.id,
        "game": table.game.name,
        "setup": table.setup.json_bytes,
        "host_hash": table.host_hash,
        "listed": table.setup.listed,
        "status": state.status,
        "started": state.round_number > 0,
        "matchable": seating.is_matchable(table),
        "awake": pacing.is_awake(table),
        "active_at": None if finished else state.active_at,
        "owner": None if finished else owner,
    }
