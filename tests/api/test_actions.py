from concurrent.futures import ThreadPoolExecutor

import pytest

from app.games.doudizhu.cards import CARD_IDS
from tests.support.client import ok, refusal

PASS = {"type": "pass"}


def play(cards):
    return {"type": "play", "cards": cards}


@pytest.fixture
def table(api):
    """An unshuffled deck: seat 0 leads with 3333 4444 5555 6666 7 and the bottom, and seat 1 holds 777 8888 to J."""
    table = api.table(deck=list(CARD_IDS))
    ok(table.seats[0].act({"type": "bid", "points": 3}))
    return table


def test_a_refused_action_names_its_cause_and_changes_nothing(table):
    landlord, peasant, _ = table.seats
    hint = landlord.last("hint")["id"]
    before = [seat.view() for seat in table.seats]
    assert refusal(landlord.act(PASS)) == (422, "not_offered")
    assert refusal(landlord.act({"type": "peng"})) == (422, "not_offered")
    assert refusal(landlord.act(play(["K"]))) == (422, "not_in_hand")
    assert refusal(landlord.act(play(["3", "4"]))) == (422, "invalid_combination")
    assert refusal(landlord.act({"type": "play"})) == (422, "invalid_request")
    assert refusal(landlord.act(play(["3"]), hint + 1)) == (409, "hint_closed")
    assert refusal(peasant.act(PASS, hint)) == (409, "hint_closed")
    assert refusal(landlord.request("POST", "/actions", json=play(["3"]))) == (422, "invalid_request")
    assert refusal(table.host.request("POST", "/actions", json={"hintId": hint, **PASS})) == (403, "forbidden")
    assert refusal(table.spectator.request("POST", "/actions", json={"hintId": hint, **PASS})) == (401, "bad_token")
    assert [seat.view() for seat in table.seats] == before
    ok(landlord.act(play("2")))
    assert refusal(peasant.act(play("8"))) == (422, "does_not_beat")


def test_any_accepted_action_may_be_posted_again(table):
    landlord = table.seats[0]
    hint = landlord.last("hint")["id"]
    ok(landlord.act(play("３ 3")))

    def check_retries():
        before = landlord.view()
        ok(landlord.act(play("３ 3"), hint))
        ok(landlord.act({"type": "play", "kind": "pair", "cards": ["3", "3"]}, hint))
        assert refusal(landlord.act(play("4 4"), hint)) == (409, "hint_closed")
        assert refusal(landlord.act(play("3 3"), hint + 1)) == (409, "hint_closed")
        assert landlord.view() == before

    check_retries()
    table.play_round()
    check_retries()


def test_of_answers_that_arrive_at_once_exactly_one_is_played(table):
    landlord = table.seats[0]
    hint, ranks = landlord.last("hint")["id"], "34567" * 2
    with ThreadPoolExecutor(len(ranks)) as pool:
        statuses = list(pool.map(lambda rank: landlord.act(play([rank]), hint).status_code, ranks))
    (played,) = [event["action"]["cards"] for event in landlord.catch_up() if event["type"] == "use"]
    assert statuses == [204 if played[0].endswith(rank) else 409 for rank in ranks]


def test_peasants_double_unseen_by_each_other(api):
    table = api.table(seed="double", rules={"doubling": True})
    landlord, first, second = table.seats
    ok(landlord.act({"type": "bid", "points": 3}))
    assert landlord.last("wait") == {"id": len(landlord.events), "type": "wait", "reason": "doubling", "isKeep": False}
    before = landlord.view(), first.view()
    ok(second.act({"type": "double"}))
    assert second.last("wait")["isKeep"]
    assert (landlord.view(), first.view()) == before
    ok(first.act(PASS))
    heard = [(event["type"], event.get("seat")) for event in landlord.catch_up()]
    assert heard == [("use", 1), ("use", 2), ("hint", None)]


@pytest.mark.parametrize("game", ["doudizhu", "mahjong"])
def test_advice_is_what_the_strong_bot_plays(api, game):
    seats = len(api.create(game).created["seats"])
    advised = api.table(game, seed="advice", bots=seats - 1, advice=True)

    def follow_advice(hint):
        advice = ok(advised.seats[0].request("GET", "/advice"))
        assert advice["hintId"] == hint["id"]
        assert advice["action"] in hint["options"]
        return advice["action"]

    bots = api.table(game, seed="advice", bots=seats)
    bots.spectator.wait_for("end")
    assert advised.play_round(follow_advice)["hands"] == bots.spectator.last("settle")["hands"]
    assert refusal(advised.seats[0].request("GET", "/advice")) == (409, "hint_closed")
    assert refusal(api.table(game).seats[0].request("GET", "/advice")) == (403, "forbidden")
