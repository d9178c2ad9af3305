import hashlib

import pytest

from app.games.doudizhu.cards import CARD_IDS
from app.games.shuffle import SeededRandomProvider
from tests.support.client import ok, refusal


def deck(seed):
    return SeededRandomProvider(seed).shuffle(CARD_IDS)


def dealt(table):
    return [set(seat.last("deal")["hand"]) for seat in table.seats]


def hands(cards):
    return [set(cards[start : start + 17]) for start in (0, 17, 34)]


def record(table, number):
    return table.spectator.request("GET", f"/rounds/{number}")


def test_a_secret_deal_comes_from_the_committed_secret_and_everyones_entropy(api):
    table = api.create(rounds=2)
    commitment = table.created["commitment"]
    for entropy in ("a", None, "c-3"):
        table.join(entropy=entropy)
    for number, entropies in enumerate([["a", "", "c-3"], ["", "fresh", ""]], 1):
        assert table.spectator.view()["commitment"] == table.spectator.last("deal")["commitment"] == commitment
        assert refusal(record(table, number)) == (409, "wrong_status")
        first_hands = dealt(table)
        settle = table.play_round()
        secret, *mixed = settle["seed"].split(":")
        assert (hashlib.sha256(secret.encode()).hexdigest(), mixed) == (commitment, entropies)
        assert first_hands == hands(deck(settle["seed"]))
        expected = {"seed": settle["seed"], "commitment": commitment, "deck": deck(settle["seed"])}
        assert ok(record(table, number)).items() >= expected.items()
        assert settle["nextCommitment"] != commitment
        if commitment := settle["nextCommitment"]:
            for seat in table.seats:
                ok(seat.ready(entropy="fresh") if seat.number == 1 else seat.ready())
    assert commitment is None


def test_a_seeded_table_withholds_its_seed_until_the_last_round_and_adds_up_totals(api):
    table = api.table(seed=42, rounds=2)
    assert (table.created["dealing"], table.created["commitment"]) == ("seeded", None)
    assert dealt(table) == hands(deck("42"))
    first = table.play_round()
    assert first["seed"] is ok(record(table, 1))["seed"] is table.spectator.view()["settlement"]["seed"] is None
    assert refusal(record(table, 2)) == refusal(record(table, 0)) == (404, "not_found")
    for seat in table.seats:
        ok(seat.ready())
    assert dealt(table) == hands(deck("42#2"))
    assert table.spectator.last("deal").items() >= {"round": 2, "firstSeat": 1}.items()
    second = table.play_round()
    assert (ok(record(table, 1))["seed"], second["seed"]) == ("42", "42#2")
    totals = [a + b for a, b in zip(first["scores"], second["scores"], strict=True)]
    assert second["totals"] == table.spectator.last("end")["totals"] == totals


def test_a_stacked_deck_is_for_the_first_deal_and_redeals_follow_the_seed(api):
    table = api.table(deck=list(CARD_IDS), seed="s")
    assert table.created["dealing"] == "stacked"
    for cards in (CARD_IDS, deck("s/2"), deck("s/3")):
        assert dealt(table) == hands(cards)
        for _ in range(3):
            table.step(lambda hint: {"type": "pass"})
    assert table.spectator.last("landlord").items() >= {"seat": 2, "bid": 1}.items()
    table.play_round()
    assert ok(record(table, 1)).items() >= {"deck": list(CARD_IDS), "redeals": [deck("s/2"), deck("s/3")]}.items()


@pytest.mark.parametrize(("game", "bots"), [("doudizhu", 3), ("mahjong", 4)])
def test_each_record_holds_its_own_rounds_actions_and_replays_to_its_end(api, game, bots):
    table = api.table(game, bots=bots, rounds=3, seed="records", botLevel="easy")
    table.spectator.wait_for("end")
    events = iter(table.spectator.events)
    for number in (1, 2, 3):
        heard = []
        while (event := next(events))["type"] != "settle":
            heard += [event] if event["type"] == "use" else event.get("uses", [])
        finished = ok(record(table, number))
        assert (finished["scores"], finished["payments"]) == (event["scores"], event["payments"])
        answers = iter((action["seat"], action["action"]["type"]) for action in finished["actions"])
        assert all((use["seat"], use["action"]["type"]) in answers for use in heard[:-1])
        steps = ok(table.spectator.request("GET", f"/rounds/{number}/replay"))["steps"]
        assert [step["answer"] for step in steps] == [None, *finished["actions"]]
        assert steps[-1]["hands"] == event["hands"]
