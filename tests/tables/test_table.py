"""The table's own logic, with no server and no real clock."""

import json
import random
from types import SimpleNamespace

import pytest

from app.games.registry import GAMES
from app.store.models import SeatRow, StateRow, TableRow
from app.store.queries import StoredTable
from app.tables import pacing, persistence, play, seating, views
from app.tables.log import Move
from app.tables.setup import SETUP_TYPES, Join
from app.tables.table import Table
from app.wire import adapter, encode

NOW = 1_800_000_000.0


def seated_table(game, **setup):
    table = Table.new("t", SETUP_TYPES[game].model_validate({"game": game, **setup}), "host", NOW)
    seating.open_table(table, NOW)
    for seat in range(GAMES[game].seats - table.setup.bots):
        seating.join(table, Join(name="x"), f"token {seat}", 1000, NOW)
    return table


class Rows:
    """What the store would hold."""

    def __init__(self):
        self.table, self.seats, self.log = {}, {}, []

    def commit(self, table):
        change = persistence.to_change(table, *table.seal(), owner=None)
        self.log.append(SimpleNamespace(**dict(zip(("table_id", "seq", "move", "events"), change.entry, strict=True))))
        for model, values in change.rows:
            if model in (TableRow, StateRow):
                self.table |= values
            elif model is SeatRow:
                self.seats[values["seat"]] = SimpleNamespace(**values)

    def load(self):
        seats = [self.seats[number] for number in sorted(self.seats)]
        stored = StoredTable(SimpleNamespace(**self.table), seats, self.log[self.table["seq"] + 1 :])
        return persistence.restore(stored, NOW)


def random_step(table, rng):
    state, token = table.state, (f"token {rng.randrange(len(table.seats))}", None)
    if state.status == "waiting":
        seating.stop_waiting(table, NOW)
    elif not state.hints:
        play.end_decoy(table, NOW)
    elif rng.random() < 0.03:
        seating.switch_autoplay(table, token, not table.seats[table.player(token)].autoplay, 1000, NOW)
    else:
        seat = rng.choice(list(state.hints))
        option = rng.choice(table.round.prompt(seat).options)
        play.move(table, seat, option, rng.choice(["player", "player", "player", "clock", "bot"]), NOW)


def every_view(table):
    return [encode(views.table_view(table, viewer)) for viewer in range(table.spectator + 1)]


@pytest.mark.parametrize("pace", ["instant", "human"])
@pytest.mark.parametrize(
    ("game", "rules"), [("doudizhu", {}), ("doudizhu", {"bidding": "rob", "doubling": True}), ("mahjong", {})]
)
def test_the_stored_rows_give_back_the_same_table_after_every_change(game, rules, pace):
    rng, rows = random.Random(7), Rows()
    table = seated_table(game, rules=rules, pace=pace, rounds=3, seed="rows")
    rows.commit(table)
    while table.state.status != "finished":
        random_step(table, rng)
        rows.commit(table)
        loaded = rows.load()
        assert (loaded.seq, loaded.state.last_ids, loaded.state.timeouts) == (
            table.seq,
            table.state.last_ids,
            table.state.timeouts,
        )
        assert every_view(loaded) == every_view(table)
        assert table.state.status == "finished" or pacing.due(loaded) is not None


def test_only_timeouts_in_a_row_switch_autoplay_on_and_acting_switches_it_off():
    table = seated_table("doudizhu", seed="timeouts")
    switches = []
    for by in ("clock", "player", "clock", "clock", "bot", "player"):
        while 0 not in table.state.hints:
            (other,) = table.state.hints
            play.move(table, other, table.round.on_timeout(other), "player", NOW)
        play.move(table, 0, table.round.on_timeout(0), by, NOW)
        switches.append(table.seats[0].autoplay)
    assert switches == [False, False, False, True, True, False]


def play_out(table):
    while table.state.round_number == 1 and table.state.status == "playing":
        (seat,) = table.state.hints
        play.move(table, seat, table.round.on_timeout(seat), "bot", NOW)


@pytest.mark.parametrize("turn_seconds", [None, 30])
def test_bots_at_human_pace_rest_between_rounds_even_across_a_restart(turn_seconds):
    table, rows = seated_table("doudizhu", bots=3, rounds=2, turnSeconds=turn_seconds), Rows()
    play_out(table)
    rows.commit(table)
    loaded = rows.load()
    assert (loaded.state.status, rows.table["awake"]) == ("waiting", True)
    assert pacing.due(table) == pacing.due(loaded) == NOW + pacing.REST_SECONDS
    seating.stop_waiting(loaded, NOW)
    assert (loaded.state.status, loaded.state.round_number) == ("playing", 2)

    seating.leave(table, ("host", None), 0, NOW)
    seating.stop_waiting(table, NOW)
    assert (table.state.status, pacing.due(table)) == ("waiting", None)


def test_no_clock_runs_for_a_free_seat_until_someone_takes_it():
    table, rows = seated_table("doudizhu", rounds=2), Rows()
    play_out(table)
    seating.leave(table, ("token 0", None), 0, NOW)
    seating.stop_waiting(table, NOW)
    rows.commit(table)
    assert pacing.due(table) is pacing.due(rows.load()) is None
    seating.join(table, Join(name="late", ready=False), "late", 1000, NOW)
    assert pacing.due(table) == NOW + 30


def test_a_hidden_choice_never_switches_autoplay():
    table = seated_table("doudizhu", seed="hidden", rules={"doubling": True})
    for seat, action in enumerate((-1, -1, 2)):
        play.move(table, seat, table.round.prompt(seat).options[action], "clock" if seat == 0 else "player", NOW)
    play.set_autoplay(table, 1, True)
    assert table.state.reason == "doubling"
    for seat, by in ((0, "clock"), (1, "player")):
        play.move(table, seat, table.round.on_timeout(seat), by, NOW)
    assert [seat.autoplay for seat in table.seats] == [False, True, False]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("turn_seconds", [None, 0.25])
def test_what_is_filled_into_forms_is_what_the_declared_shapes_encode(game, turn_seconds):
    rng, table = random.Random(3), seated_table(game, turnSeconds=turn_seconds, seed="forms")
    while table.state.status != "finished":
        table.seal()
        random_step(table, rng)
        for _, _, fields in table.draft.told:
            written = b'{"id":0,' + fields
            assert encode(adapter(views.AnyLoggedEvent).validate_json(written)) == written
        if move := table.draft.move:
            assert json.loads(encode(adapter(Move).validate_json(move))) == json.loads(move)
