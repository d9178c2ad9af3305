"""Rounds: moves go into the game, and its signals come out as events."""

from dataclasses import replace

from app.games.actions import Option
from app.games.protocol import Announced, Asked, Dealer, Dealt, Kept, Settled, Signal, Used, UsedTogether
from app.games.shuffle import generate_random_seed
from app.tables import pacing, turn_events
from app.tables.events import (
    DealEvent,
    EndEvent,
    EndReason,
    MultiUseEvent,
    SettleEvent,
    Settlement,
    Use,
    WaitEvent,
)
from app.tables.log import Chooser, move_json
from app.tables.state import RoundStart, Seat, StoredRound
from app.tables.table import Table

TIMEOUTS_BEFORE_AUTOPLAY = 2


def start_round_if_ready(table: Table, now: float) -> None:
    if table.state.status != "waiting" or not table.all_ready:
        return
    state, setup = table.state, table.setup
    number = state.round_number + 1
    if setup.seed is None:
        seed = ":".join([state.secret, *(seat.entropy for seat in table.seats)])
    else:
        seed = setup.seed if number == 1 else f"{setup.seed}#{number}"
    dealer = Dealer(seed, list(setup.deck) if setup.deck and number == 1 else None)
    state.start = RoundStart(table.seq + 1, dealer, state.first_seat, table.commitment)
    state.round_number, state.status, state.settlement = number, "playing", None
    state.seat_changes = 0
    state.round, signals = table.game.start(setup.rules, dealer, state.first_seat)
    table.draft.save_table = True
    _follow(table, signals, now, decoys=True)


def move(table: Table, seat: int, option: Option, by: Chooser, now: float, decoys: bool = True) -> None:
    """The one way in for players, clocks and bots. `option` is offered or resolved, so nothing here refuses."""
    state = table.state
    played, signals = table.round.apply(seat, option)
    table.draft.move = move_json(seat, state.hints.pop(seat), played, by, now)
    state.auto[seat] = by != "player"
    state.active_at = now
    # Autoplay is public, so switching it in a hidden choice would show who had one.
    if state.reason == "turn" and by != "bot":
        timeouts = state.timeouts[seat] = state.timeouts[seat] + 1 if by == "clock" else 0
        if timeouts or table.seats[seat].autoplay:
            set_autoplay(table, seat, timeouts >= TIMEOUTS_BEFORE_AUTOPLAY)
    _follow(table, signals, now, decoys)


def set_autoplay(table: Table, seat: int, on: bool) -> None:
    if table.seats[seat].autoplay != on:
        table.seats[seat].autoplay = on
        table.state.timeouts[seat] = 0
        table.announce_seat(seat, "autoplayOn" if on else "autoplayOff")


def end_decoy(table: Table, now: float) -> None:
    table.draft.save_state = True
    _follow(table, table.round.resume(), now, decoys=True)


def end_table(table: Table, reason: EndReason, now: float) -> None:
    table.state.status = "finished"
    table.state.hints = {}
    table.draft.save_table = True
    pacing.start_clocks(table, now)
    table.tell(table.everyone, EndEvent(totals=table.state.totals, reason=reason))


def _follow(table: Table, signals: list[Signal], now: float, decoys: bool) -> None:
    for signal in signals:
        if isinstance(signal, Used):
            _tell_use(table, signal)
        elif isinstance(signal, Asked):
            _ask(table, signal, now, decoys)
        elif isinstance(signal, Kept):
            table.tell(1 << signal.seat, WaitEvent(reason=signal.reason, is_keep=True))
        elif isinstance(signal, UsedTogether):
            uses = [Use(seat=use.seat, action=use.action, auto=table.state.auto[use.seat]) for use in signal.uses]
            table.tell(table.everyone, MultiUseEvent(uses=uses))
        elif isinstance(signal, Announced):
            table.tell(table.everyone, signal.event)
        elif isinstance(signal, Dealt):
            _tell_deal(table, signal)
        else:
            _settle(table, signal, now)


def _tell_use(table: Table, used: Used) -> None:
    seat, auto, told = used.seat, table.state.auto[used.seat], table.draft.told
    if used.masked is None:
        told.append(turn_events.use(table.everyone, seat, used.action, auto))
    else:
        told.append(turn_events.use(1 << seat, seat, used.action, auto))
        told.append(turn_events.use(table.everyone ^ 1 << seat, seat, used.masked, auto))


def _tell_deal(table: Table, dealt: Dealt) -> None:
    start = table.state.start
    assert start
    start.deals += 1
    event = DealEvent(round=table.state.round_number, first_seat=dealt.first_seat, commitment=start.commitment)
    for seat, hand in enumerate(dealt.hands):
        table.tell(1 << seat, replace(event, hand=hand))
    table.tell(1 << table.spectator, event)


def _ask(table: Table, asked: Asked, now: float, decoys: bool) -> None:
    state = table.state
    state.reason = asked.reason
    state.hints = {}
    waiting, deadline, seat = table.everyone, turn_events.deadline_json(pacing.set_deadline(table, now)), 0
    for seat, prompt in asked.prompts.items():
        waiting ^= 1 << seat
        state.hints[seat] = table.next_id(seat)
        if table.seats[seat].token_hash:  # Nobody can read a bot's log.
            table.draft.told.append(turn_events.hint(seat, prompt, deadline))
    table.draft.told.append(turn_events.wait(waiting, asked.reason, seat, deadline))
    pacing.set_pause(table, now)
    if not asked.prompts:
        if decoys and pacing.wants_decoy(table):
            table.draft.save_state = True
        else:
            _follow(table, table.round.resume(), now, decoys)


def _settle(table: Table, settled: Settled, now: float) -> None:
    state, start = table.state, table.state.start
    assert start
    scores = [0] * len(table.seats)
    for payment in settled.payments:
        scores[payment.payer] -= payment.amount
        scores[payment.payee] += payment.amount
    completed = state.round_number == table.setup.rounds
    last = completed or state.closing
    state.totals = [total + score for total, score in zip(state.totals, scores, strict=True)]
    state.status, state.hints, state.seat_changes = "waiting", {}, 0
    state.first_seat, state.secret = settled.next_first_seat, generate_random_seed()
    state.settlement = Settlement(
        round=state.round_number,
        names=[seat.name or "" for seat in table.seats],
        winners=settled.winners,
        scores=scores,
        totals=state.totals,
        hands=settled.hands,
        payments=settled.payments,
        details=settled.details,
        seed=start.dealer.seed if last or table.setup.seed is None else None,
        commitment=start.commitment,
        next_commitment=None if last else table.commitment,
    )
    table.draft.finished_round = StoredRound(start, state.settlement)
    table.draft.save_table = True
    table.tell(table.everyone, SettleEvent(**vars(state.settlement)))
    if last:
        end_table(table, "completed" if completed else "closed", now)
    else:
        _clear_seats(table)
        pacing.start_clocks(table, now)
        if table.setup.pace == "instant":
            start_round_if_ready(table, now)


def _clear_seats(table: Table) -> None:
    for number, seat in enumerate(table.seats):
        if seat.left:
            table.seats[number] = Seat()
            table.announce_seat(number, "freed")
        elif not seat.bot:
            seat.ready, seat.entropy = False, ""
            table.draft.seats.add(number)
