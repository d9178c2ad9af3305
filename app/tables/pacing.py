"""When clocks run out, and how long bots and decoys pause."""

import secrets
from collections.abc import Callable

from app.tables.table import Table

DECOY_SHARE = 0.3
REST_SECONDS = 5
"""Between the rounds of a table of bots, so that spectators can read the settlement."""

# Pauses must not follow from a table's seed, or a decoy could be told from a real claim.
_random = secrets.SystemRandom()


def wants_decoy(table: Table) -> bool:
    return table.setup.pace == "human" and _random.random() < DECOY_SHARE


def start_clocks(table: Table, now: float) -> None:
    """Sets the deadline and the pause for whatever the table now waits for."""
    set_deadline(table, now)
    set_pause(table, now)


def set_deadline(table: Table, now: float) -> float | None:
    state, seconds = table.state, table.setup.turn_seconds
    if state.status == "finished":
        seconds = None
    elif state.round_number == 0:
        seconds = state.fill_seconds
    elif state.status == "waiting" and table.all_ready:
        seconds = min(seconds or REST_SECONDS, REST_SECONDS)
    elif state.status == "waiting" and all(seat.ready or not seat.name for seat in table.seats):
        seconds = None  # Only free seats are waited for, and no clock fills those.
    # In whole milliseconds, so that moves made together share one encoded deadline.
    table.deadline = None if seconds is None else int((now + seconds) * 1000) / 1000
    return table.deadline


def set_pause(table: Table, now: float) -> None:
    table.pause_until = None
    if table.state.hints:
        wake_bots(table, now)
    elif table.state.status == "playing":
        _pause(table, now, _decoy_seconds)


def wake_bots(table: Table, now: float) -> None:
    """Lets the bots that have a hint think for a moment."""
    if table.pause_until is None and next_bot(table) is not None:
        _pause(table, now, _thinking_seconds)


def next_bot(table: Table) -> int | None:
    for seat in table.state.hints:
        if table.seats[seat].automated:
            return seat
    return None


def due(table: Table) -> float | None:
    """When the table next acts by itself."""
    if table.pause_until is not None and (not table.state.hints or next_bot(table) is not None):
        return table.pause_until
    return table.deadline


def is_awake(table: Table) -> bool:
    """Whether the table may act by itself before its seats or status next change."""
    if table.state.status != "playing":
        return table.deadline is not None
    setup = table.setup
    return setup.turn_seconds is not None or setup.pace == "human" or any(seat.automated for seat in table.seats)


def _pause(table: Table, now: float, seconds: Callable[[], float]) -> None:
    until = now + seconds() if table.setup.pace == "human" else now
    table.pause_until = until if table.deadline is None else min(until, table.deadline)


def _thinking_seconds() -> float:
    return _random.uniform(0.6, 1.4)


def _decoy_seconds() -> float:
    """As long as a bot thinks, or as long as a person might."""
    return _thinking_seconds() if _random.random() < 0.6 else min(_random.lognormvariate(0.4, 0.7), 10)
