import pytest

from tests.support.client import Seat, ok, refusal

OWN_TOKEN = "my-own-token-" + "x" * 24


def test_players_take_the_lowest_free_seat_or_the_one_they_ask_for(api):
    table = api.create()
    assert table.join(seat=1).number == 1
    assert refusal(table.try_join(seat=1)) == (409, "seat_taken")
    assert refusal(table.try_join(seat=3)) == (422, "invalid_request")
    assert [table.join().number for _ in range(2)] == [0, 2]
    assert refusal(table.try_join()) == (409, "table_full")


@pytest.mark.parametrize("name", ["  小明 ", '<b>"x"</b>\\n', "👩‍👩‍👧", "Ｂｏｂ", "x" * 40])
def test_a_name_is_kept_as_given(api, name):
    seat = api.create().join(name)
    with seat.stream(0) as events:
        assert next(events)["name"] == seat.view()["seats"][0]["name"] == name


@pytest.mark.parametrize("name", ["", " ", "\u200b", "a\nb", "a\u2028b", "a\x85b", "a\u202eb", "x" * 41])
def test_a_name_that_cannot_be_shown_is_refused(api, name):
    table = api.create()
    assert refusal(table.try_join(name)) == (422, "invalid_request")
    assert table.spectator.catch_up() == []


def test_joining_again_with_your_own_token_costs_no_seat(api):
    table = api.create(bots=2)
    first = ok(table.try_join(token=OWN_TOKEN))
    assert first["token"] == OWN_TOKEN
    assert ok(table.try_join(token=OWN_TOKEN)) == first
    assert ok(api.create().try_join(token=OWN_TOKEN))["streamUrl"][-32:] != first["streamUrl"][-32:]
    assert refusal(table.try_join(token=table.host.token)) == (422, "invalid_request")
    assert refusal(table.try_join(token="short")) == (422, "invalid_request")


def test_a_round_starts_when_every_seat_is_ready(api):
    table = api.create(bots=1)
    slow = table.join(ready=False)
    ok(table.join().ready())
    assert slow.view()["status"] == "waiting"
    assert refusal(table.host.request("POST", "/ready")) == (403, "forbidden")
    ok(slow.request("POST", "/ready"))
    assert [event.get("change", event["type"]) for event in slow.catch_up()] == [
        *["joined"] * 3,
        "ready",
        "deal",
        "hint",
    ]
    assert refusal(slow.ready()) == (409, "wrong_status")


def test_the_host_adds_bots_and_frees_seats_while_waiting(api):
    table = api.create()
    guest = table.join()
    assert refusal(guest.request("POST", "/bots")) == (403, "forbidden")
    assert ok(table.host.request("POST", "/bots", json={"seat": 2})) == {"seat": 2}
    assert refusal(guest.request("DELETE", "/seats/2")) == (403, "forbidden")
    assert refusal(table.host.request("DELETE", "/seats/1")) == (404, "not_found")
    ok(table.host.request("DELETE", "/seats/0"))
    assert refusal(guest.request("GET")) == (401, "bad_token")
    table.join()
    assert ok(table.host.request("POST", "/bots")) == {"seat": 1}
    assert refusal(table.host.request("DELETE", "/seats/0")) == (409, "wrong_status")


def test_a_bot_finishes_a_leavers_round_and_the_successor_gets_none_of_its_secrets(api):
    table = api.table(rounds=2, seed="leave")
    leaver = table.seats.pop(1)
    with leaver.stream() as events:
        assert next(events)["type"] == "snapshot"
        ok(leaver.leave())
        assert list(events) == []
    assert refusal(api.get(leaver.stream_url)) == refusal(leaver.request("GET", "/events")) == (401, "bad_token")
    assert refusal(table.try_join()) == (409, "table_full")
    table.play_round()
    assert table.spectator.last("seat").items() >= {"seat": 1, "change": "freed", "name": None}.items()

    assert table.spectator.view()["settlement"]["names"] == ["player 0", "player 1", "player 2"]

    successor = Seat(api, table.path, ok(table.try_join()))
    table.spectator.catch_up()
    assert successor.catch_up() == table.spectator.events
    assert successor.view()["round"]["hand"] is None
    for seat in table.seats:
        ok(seat.ready())
    assert len(successor.last("deal")["hand"]) == 17
    assert [event["id"] for event in successor.events] == list(range(1, len(successor.events) + 1))
    for after in range(0, len(successor.events), 7):
        assert ok(successor.request("GET", f"/events?after={after}"))["events"] == successor.events[after:]
    assert ok(successor.request("GET", "/rounds/1"))["names"] == ["player 0", "player 1", "player 2"]


def test_after_a_round_any_player_may_give_a_free_seat_to_a_bot(api):
    table = api.table(rounds=2, bots=1)
    table.play_round()
    leaver, stayer = table.seats
    ok(leaver.leave())
    for outsider in leaver, table.spectator:
        assert refusal(outsider.request("POST", "/bots")) == (401, "bad_token")
    assert ok(stayer.request("POST", "/bots")) == {"seat": 0}
    ok(stayer.ready())
    assert stayer.last("deal")["round"] == 2


def test_quick_match_gathers_strangers_and_fills_up_with_bots(start_server):
    api = start_server(match_wait_seconds=1.5).api
    api.create("mahjong", listed=True, turnSeconds=30, seed="the creator knows these cards")
    for unfair in None, 0.5, 86_400:
        api.create("mahjong", listed=True, turnSeconds=unfair)
    first, second = (ok(api.post("/v1/matches", json={"game": "mahjong", "name": name})) for name in "ab")
    assert (first["tableId"], first["botsAt"]) == (second["tableId"], second["botsAt"])
    seat = Seat(api, f"/v1/tables/{first['tableId']}", first)
    seat.wait_for("hint")
    view = seat.view()
    assert view["turnSeconds"] == 30
    assert (view["dealing"], [one["bot"] for one in view["seats"]]) == ("secret", [False, False, True, True])
    assert ok(api.post("/v1/matches", json={"game": "mahjong", "name": "c"}))["tableId"] != first["tableId"]
    fair = api.create(listed=True, turnSeconds=60)
    assert ok(api.post("/v1/matches", json={"game": "doudizhu", "name": "d"}))["tableId"] == fair.id
