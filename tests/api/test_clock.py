from datetime import UTC, datetime

from tests.support.client import ok, refusal


def story(seat):
    """What a seat did, and how its autoplay switched."""
    seat.catch_up()
    own = [event for event in seat.events if event["type"] in ("use", "seat") and event["seat"] == seat.number]
    return [event.get("change") or ("auto" if event["auto"] else "own") for event in own]


def test_a_hint_carries_its_deadline_and_everyone_sees_the_turns(api):
    table = api.table(turnSeconds=600)
    deadline = table.seats[0].last("hint")["deadline"]
    assert 540 < (datetime.fromisoformat(deadline) - datetime.now(UTC)).total_seconds() <= 600
    assert table.spectator.last("wait")["deadline"] == table.spectator.view()["deadline"] == deadline


def test_the_clock_passes_and_after_two_timeouts_a_bot_plays(api):
    table = api.table(turnSeconds=0.01, seed="clock")
    table.spectator.wait_for("end")
    for seat in table.seats:
        assert story(seat)[:4] == ["joined", "auto", "autoplayOn", "auto"]
    actions = ok(table.spectator.request("GET", "/rounds/1"))["actions"]
    assert [action["action"] for action in actions[:6]] == [{"type": "pass"}] * 6
    first_hint = next(event for event in table.seats[0].events if event["type"] == "hint")
    assert refusal(table.seats[0].act({"type": "pass"}, first_hint["id"])) == (409, "hint_closed")


def test_a_player_hands_the_seat_to_a_bot_and_takes_it_back(api):
    table = api.table(seed="autoplay")
    seat = table.seats[0]
    ok(seat.autoplay(True))
    ok(seat.autoplay(True))
    table.spectator.catch_up()
    while "auto" not in story(seat):
        table.spectator.poll(20)
    ok(seat.autoplay(False))
    table.play_round()
    assert story(seat)[:5] == ["joined", "autoplayOn", "auto", "autoplayOff", "own"]


def test_a_timed_table_readies_slow_seats_between_rounds_only(api):
    table = api.create(turnSeconds=0.01, rounds=2, bots=2, botLevel="easy")
    seat = table.join(ready=False)
    seat.catch_up()
    assert seat.poll(seconds=0.2) == []
    ok(seat.ready())
    seat.wait_for("end")
    types = [event.get("change", event["type"]) for event in seat.events]
    assert types[types.index("settle") :][:3] == ["settle", "ready", "deal"]
