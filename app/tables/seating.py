"""Who sits where, and who is ready. Every refusal comes before the first change."""

from app.errors import RefusedError
from app.tables import pacing, play
from app.tables.credentials import Credentials, digest, stream_key
from app.tables.setup import Join
from app.tables.state import Seat
from app.tables.table import Table

MATCH_SHORTEST_TURN, MATCH_LONGEST_TURN = 5, 600


def open_table(table: Table, now: float) -> None:
    count = len(table.seats)
    table.draft.seats.update(range(count))
    table.draft.save_table = True
    for number in range(count - table.setup.bots, count):
        _seat_bot(table, number, now)


def join(table: Table, request: Join, token: str, limit: int, now: float) -> int:
    token_hash = digest(token)
    if (seated := table.seat_with(token_hash)) is not None:
        return seated
    if token_hash == table.host_hash:
        raise RefusedError("invalid_request", "token: this is the host's token. A seat needs another.")
    number = _free_seat(table, request.seat)
    _count_seat_change(table, limit)
    seat = Seat(
        name=request.name,
        ready=request.ready,
        entropy=request.entropy or "",
        token_hash=token_hash,
        key_hash=digest(stream_key(table.id, token)),
        since=table.seq + 1,
    )
    # The newcomer's log so far is the spectator's, not that of whoever sat here before.
    table.state.last_ids[number] = table.state.last_ids[table.spectator]
    _seat(table, number, seat, now)
    if table.state.round_number and table.state.status == "waiting":
        pacing.start_clocks(table, now)
    return number


def join_match(table: Table, request: Join, token: str, fill_seconds: float, limit: int, now: float) -> int:
    """Joins a table of strangers. Bots take the seats that are still free after `fill_seconds`."""
    if not is_matchable(table):
        raise RefusedError("wrong_status", "Quick match cannot seat anyone at this table now.")
    number = join(table, request, token, limit, now)
    if table.state.status == "waiting" and table.state.fill_seconds is None:
        table.state.fill_seconds = fill_seconds
        pacing.start_clocks(table, now)
    return number


def is_matchable(table: Table) -> bool:
    """Strangers are sent only where the creator cannot know the cards, and the clock neither stalls nor rushes them."""
    fresh = table.state.status == "waiting" and table.state.round_number == 0
    has_room = any(seat.name is None for seat in table.seats)
    fair_clock = MATCH_SHORTEST_TURN <= (table.setup.turn_seconds or 0) <= MATCH_LONGEST_TURN
    return fresh and has_room and fair_clock and table.setup.listed and table.setup.dealing == "secret"


def add_bot(table: Table, credentials: Credentials, wanted: int | None, limit: int, now: float) -> int:
    # The host may be long gone when someone leaves in a later round.
    if table.state.round_number == 0 or table.identify(credentials) == table.spectator:
        table.require_host(credentials)
    number = _free_seat(table, wanted)
    _count_seat_change(table, limit)
    _seat_bot(table, number, now)
    return number


def get_ready(table: Table, credentials: Credentials, entropy: str | None, limit: int, now: float) -> None:
    number = table.player(credentials)
    _refuse_finished(table)
    if table.state.status == "playing":
        raise RefusedError("wrong_status", "The round has started. Say ready again after `settle`.")
    seat = table.seats[number]
    if entropy is not None and entropy != seat.entropy:
        if seat.ready:
            _count_seat_change(table, limit)
        seat.entropy = entropy
        table.draft.seats.add(number)
        table.draft.save_table = True
    table.state.active_at = now
    _ready(table, number, now)


def stop_waiting(table: Table, now: float) -> None:
    """The deadline of a waiting table has passed: slow seats get ready, and bots fill a quick match."""
    table.deadline = None
    table.draft.save_table = True
    filling = table.state.round_number == 0 and any(seat.token_hash for seat in table.seats)
    table.state.fill_seconds = None
    for number, seat in enumerate(table.seats):
        if seat.name is not None:
            _ready(table, number, now)
        elif filling:
            _seat_bot(table, number, now)
    play.start_round_if_ready(table, now)


def switch_autoplay(table: Table, credentials: Credentials, on: bool, limit: int, now: float) -> None:
    number = table.player(credentials)
    _refuse_finished(table)
    if on and not table.seats[number].autoplay:
        _count_seat_change(table, limit)
    play.set_autoplay(table, number, on)
    pacing.wake_bots(table, now)


def leave(table: Table, credentials: Credentials, number: int, now: float) -> None:
    caller = table.identify(credentials)
    if caller is not None and table.player(credentials) != number:
        raise RefusedError("forbidden", f"This token is for seat {caller}, so it can leave only that seat.")
    if number >= len(table.seats) or table.seats[number].name is None:
        raise RefusedError("not_found", f"Nobody sits in seat {number}.")
    _refuse_finished(table)
    if table.state.status == "waiting":
        table.seats[number] = Seat()
    elif caller is None:
        raise RefusedError("wrong_status", "The host can free a seat only before or between rounds.")
    else:
        table.seats[number] = Seat(name=table.seats[number].name, ready=True, autoplay=True, left=True)
        pacing.wake_bots(table, now)
    table.state.active_at = now
    table.announce_seat(number, "left")


def close(table: Table, credentials: Credentials, now: float) -> None:
    table.require_host(credentials)
    if table.state.status == "waiting":
        play.end_table(table, "closed", now)
    elif table.state.status == "playing" and not table.state.closing:
        table.state.closing = table.draft.save_table = True


def expire_if_idle(unstarted_seconds: float, unplayed_seconds: float, table: Table, now: float) -> None:
    if table.state.status == "finished":
        return
    if now - table.state.active_at >= (unplayed_seconds if table.state.round_number else unstarted_seconds):
        play.end_table(table, "expired", now)
    else:
        table.draft.save_table = True  # The row's `active_at` was behind.


def _free_seat(table: Table, wanted: int | None) -> int:
    if wanted is not None and wanted >= len(table.seats):
        raise RefusedError("invalid_request", f"seat: this table has seats 0 to {len(table.seats) - 1}.")
    _refuse_finished(table)
    free = [number for number, seat in enumerate(table.seats) if seat.name is None]
    if not free:
        raise RefusedError("table_full", "Every seat is taken. You can still watch, with no token.")
    if wanted is not None and wanted not in free:
        raise RefusedError("seat_taken", f"Seat {wanted} is taken. Free seats: {', '.join(map(str, free))}.")
    return free[0] if wanted is None else wanted


def _count_seat_change(table: Table, limit: int) -> None:
    """Keeps a round's log finite. Leaving and taking a seat back only undo these, so they are never refused."""
    if table.state.seat_changes >= limit:
        detail = f"This table's seats have changed {limit} times. Wait for the next round, or create another table."
        raise RefusedError("rate_limited", detail, 60)
    table.state.seat_changes += 1


def _refuse_finished(table: Table) -> None:
    if table.state.status == "finished":
        raise RefusedError("wrong_status", "This table is finished. Post to its `/rematch`, or create another.")


def _seat_bot(table: Table, number: int, now: float) -> None:
    _seat(table, number, Seat(name=f"Bot {number}", bot=True, ready=True), now)


def _seat(table: Table, number: int, seat: Seat, now: float) -> None:
    table.seats[number] = seat
    table.state.timeouts[number] = 0
    table.state.active_at = now
    table.announce_seat(number, "joined")
    play.start_round_if_ready(table, now)


def _ready(table: Table, number: int, now: float) -> None:
    if not table.seats[number].ready:
        table.seats[number].ready = True
        table.announce_seat(number, "ready")
        play.start_round_if_ready(table, now)
