"""A table as one viewer, or the list, shows it."""

import contextlib
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

from app.games.protocol import BotLevel, Event
from app.games.registry import GAMES, AnyRoundView, AnyRules, GameName
from app.store.queries import StoredTable
from app.tables import events
from app.tables.events import Commitment, HintEvent, SeatInfo, Settlement, Totals, moment, public_part
from app.tables.persistence import read_setup
from app.tables.setup import Dealing, Pace, TableSetup
from app.tables.state import Status
from app.tables.table import Table
from app.wire import Shape, doc, encode, one_of

PublicDeadline = Annotated[
    datetime | None,
    doc("When the turn in play runs out, the wait between rounds ends, or bots fill a quick match. Else null."),
]


class SeatView(SeatInfo):
    """A seat, and who is in it."""

    connected: Annotated[bool, doc("The player has a stream open or a long poll waiting.")]


class _Heading(Shape):
    id: str
    game: GameName
    status: Annotated[Status, doc("`waiting` before and between rounds.")]
    dealing: Annotated[Dealing, doc("Whether the creator could know the cards: only `secret` says that they cannot.")]
    rules: AnyRules
    rounds: int
    turn_seconds: float | None
    pace: Pace
    bot_level: BotLevel
    advice: bool
    listed: bool


class TableSummary(_Heading):
    """A table in the list."""

    seats: list[SeatInfo]


class TableView(_Heading):
    """A table as one seat, or a spectator, sees it."""

    seats: list[SeatView]
    seat: Annotated[int | None, doc("Your seat. Null for a spectator or the host.")]
    commitment: Commitment
    totals: Totals
    closing: Annotated[bool, doc("The host has ended the table; the round in play is its last.")]
    last_event_id: Annotated[int, doc("Your latest event. This view shows the table just after it.")]
    hint: Annotated[HintEvent | None, doc("Your open hint.")]
    deadline: PublicDeadline
    round_number: Annotated[int, doc("The round in play or last played. 0 before the first.")]
    round: Annotated[AnyRoundView | None, doc("That round, with your own hand.")]
    settlement: Annotated[Settlement | None, doc("How that round ended, once it has.")]


class SnapshotEvent(Event):
    """Opens a stream that is not resumed. Its id is your latest; it is not part of the log."""

    type: Literal["snapshot"] = "snapshot"
    table: TableView

    def frame(self) -> bytes:
        return b"id: %d\nevent: snapshot\ndata: %b\n\n" % (self.id, encode(self))


class ClockEvent(Shape):
    """The time, and the deadlines that a restart may have moved. It has no id, and is not part of the log."""

    type: Literal["clock"] = "clock"
    now: datetime
    deadline: Annotated[datetime | None, doc("The deadline of your open hint.")]
    table_deadline: PublicDeadline

    def frame(self) -> bytes:
        return b"event: clock\ndata: %b\n\n" % encode(self)


_LOGGED = (
    events.SeatEvent,
    events.DealEvent,
    events.HintEvent,
    events.WaitEvent,
    events.UseEvent,
    events.MultiUseEvent,
    *(event for game in GAMES.values() for event in game.event_types),
    events.SettleEvent,
    events.EndEvent,
)
if TYPE_CHECKING:
    AnyLoggedEvent = Event
    AnyStreamEvent = Shape
else:
    AnyLoggedEvent = one_of("LoggedEvent", "type", _LOGGED)
    AnyStreamEvent = one_of("Event", "type", (SnapshotEvent, ClockEvent, *_LOGGED))


def table_view(table: Table, viewer: int) -> TableView:
    state = table.state
    seat = None if viewer == table.spectator else viewer
    played_round = seat is not None and state.start is not None and table.seats[seat].since <= state.start.seq
    connected = table.listeners.viewers
    return TableView(
        **_heading(table.id, table.setup, state.status),
        seats=[SeatView(seat=n, connected=n in connected, **public_part(of)) for n, of in enumerate(table.seats)],
        seat=seat,
        commitment=table.commitment,
        totals=state.totals,
        closing=state.closing,
        last_event_id=state.last_ids[viewer],
        hint=_open_hint(table, viewer),
        deadline=public_deadline(table),
        round_number=state.round_number,
        round=state.round.view(seat if played_round else None) if state.round else None,
        settlement=state.settlement,
    )


def summaries(page: list[StoredTable]) -> list[TableSummary]:
    shown = []
    for stored in page:
        with contextlib.suppress(ValueError):  # One damaged table must not hide the others.
            heading = _heading(stored.row.id, read_setup(stored.row), stored.row.status)
            seats = [SeatInfo(seat=row.seat, **public_part(row)) for row in stored.seats]
            shown.append(TableSummary(**heading, seats=seats))
    return shown


def clock(table: Table, viewer: int) -> ClockEvent | None:
    if table.setup.turn_seconds is None or table.state.status == "finished":
        return None
    deadline = moment(table.deadline) if viewer in table.state.hints else None
    return ClockEvent(now=datetime.now(UTC), deadline=deadline, table_deadline=public_deadline(table))


def public_deadline(table: Table) -> datetime | None:
    hidden_choice = table.state.status == "playing" and table.state.reason != "turn"
    return None if hidden_choice else moment(table.deadline)


def _open_hint(table: Table, viewer: int) -> HintEvent | None:
    if (hint_id := table.state.hints.get(viewer)) is None:
        return None
    prompt, deadline = table.round.prompt(viewer), moment(table.deadline)
    return HintEvent(id=hint_id, options=list(prompt.options), drawn=prompt.drawn, tile=prompt.tile, deadline=deadline)


def _heading(table_id: str, setup: TableSetup, status: Status) -> dict[str, Any]:
    shown = ("game", "dealing", "rules", "rounds", "turn_seconds", "pace", "bot_level", "advice", "listed")
    return {"id": table_id, "status": status} | {name: getattr(setup, name) for name in shown}
