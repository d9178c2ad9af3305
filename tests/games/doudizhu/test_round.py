import pytest
from pydantic import ValidationError

from app.games.actions import PASS
from app.games.doudizhu.cards import CARD_IDS, in_order
from app.games.doudizhu.messages import CALL, DOUBLE, ROB, Bid, DoudizhuRules, LandlordEvent
from app.games.protocol import Announced, Dealt, Kept, Used
from app.games.shuffle import SeededRandomProvider
from tests.games.doudizhu.driver import STATES, Driver, action, play, stack

PASSES = ["pass", "pass"]

# Seat 0 leads a 3, and seat 1 goes out with a bomb, the rocket and a straight.
ANTI_SPRING_DECK = stack("3", "2222 SJ BJ 456789TJQKA")
ANTI_SPRING = ["3", "2222", *PASSES, "SJ BJ", *PASSES, "456789TJQKA"]


def hands_of(seed):
    deck = SeededRandomProvider(seed).shuffle(CARD_IDS)
    return [in_order(deck[start : start + 17]) for start in (0, 17, 34)]


@pytest.mark.parametrize(
    ("bidding", "moves", "landlord", "bid"),
    [
        ("points", [3], 0, 3),
        ("points", [1, 3], 1, 3),
        ("points", [1, "pass", 2], 2, 2),
        ("points", [2, "pass", "pass"], 0, 2),
        ("points", ["pass", "pass", 1], 2, 1),
        ("rob", ["call", "pass", "pass"], 0, 1),
        ("rob", ["pass", "pass", "call"], 2, 1),
        ("rob", ["pass", "call", "pass"], 1, 1),
        ("rob", ["pass", "call", "rob", "pass"], 2, 2),
        ("rob", ["pass", "call", "rob", "rob"], 1, 4),
        ("rob", ["call", "rob", "pass", "pass"], 1, 2),
        ("rob", ["call", "rob", "rob", "pass"], 2, 4),
        ("rob", ["call", "rob", "rob", "rob"], 0, 8),
    ],
)
@pytest.mark.parametrize("first_seat", [0, 2])
def test_bidding(bidding, moves, landlord, bid, first_seat):
    game = Driver(list(CARD_IDS), bidding=bidding, first_seat=first_seat).act(*moves)
    seat = (landlord + first_seat) % 3
    assert game.signals[1] == Announced(LandlordEvent(seat=seat, bottom=list(CARD_IDS[51:]), bid=bid))
    assert list(game.asked) == [seat]
    assert len(game.state.view(seat).hand) == 20


def test_bidders_are_offered_only_what_is_left():
    points, rob = Driver(), Driver(bidding="rob")
    assert points.asked[0].options == [Bid(points=1), Bid(points=2), Bid(points=3), PASS]
    assert points.act(2).asked[1].options == [Bid(points=3), PASS]
    assert points.act({"type": "bid"}).state.view(None).bid == 3
    assert rob.act("pass").asked[1].options == [CALL, PASS]
    assert rob.act("call").asked[2].options == [ROB, PASS]


@pytest.mark.parametrize("bidding", ["points", "rob"])
def test_all_passing_redeals_twice_and_then_the_opener_is_landlord(bidding):
    game = Driver(first_seat=2, bidding=bidding)
    assert game.signals[0] == Dealt(2, hands_of("demo"))
    assert game.act(*["pass"] * 3).signals[1] == Dealt(0, hands_of("demo/2"))
    assert game.act(*["pass"] * 3).signals[1] == Dealt(1, hands_of("demo/3"))
    crowned = game.act(*["pass"] * 3).signals[1].event
    assert (crowned.seat, crowned.bid, game.seat) == (1, 1, 1)
    while not game.settled:
        game.apply(game.seat, game.state.on_timeout(game.seat))
    assert game.settled.next_first_seat == 0
    assert game.scores() == [-2, 4, -2]


@pytest.mark.parametrize(
    ("doubles", "cap", "scores"),
    [
        (["double", "pass", "double"], None, [-120, 96, 24]),
        (["double", "pass", "pass"], None, [-72, 48, 24]),
        (["double", "double", "double"], None, [-192, 96, 96]),
        (["pass", "pass"], None, [-48, 24, 24]),
        (["pass", "double", "double"], 5, [-75, 15, 60]),
        (["pass", "pass"], 1, [-6, 3, 3]),
    ],
)
def test_a_bomb_the_rocket_and_an_anti_spring(doubles, cap, scores):
    game = Driver(ANTI_SPRING_DECK, doubling=True, maxMultiplier=cap).act(3, *doubles, *ANTI_SPRING)
    assert game.scores() == scores
    assert game.settled.winners == [1, 2]
    assert {payment.reason for payment in game.settled.payments} == {"peasantsWon"}
    result = game.settled.details
    assert (result.bid, result.bombs, result.spring, result.multiplier) == (3, 2, "antiSpring", cap or 8)


def test_a_spring_doubles_and_four_with_kickers_does_not():
    deck = stack("2222 33 456789TJQKA", "", "", "555")
    game = Driver(deck).act(2, *PASSES, "2222 33", *PASSES, "456789TJQKA", *PASSES, "555")
    assert (game.settled.details.spring, game.settled.details.bombs) == ("spring", 0)
    assert game.scores() == [8, -4, -4]
    assert {payment.reason for payment in game.settled.payments} == {"landlordWon"}


def test_a_second_play_by_the_landlord_rules_out_an_anti_spring():
    game = Driver(stack("3 K", "2222 SJ BJ 456789TJQKA")).act(3, "3", *PASSES, "K", *ANTI_SPRING[1:])
    assert (game.settled.details.spring, game.scores()) == (None, [-24, 12, 12])


def test_peasants_double_unseen_and_are_shown_in_seat_order():
    game = Driver(doubling=True).act("pass", 3)
    assert (game.signals[-1].reason, list(game.asked)) == ("doubling", [0, 2])
    before = [game.state.view(viewer) for viewer in (0, 1, None)]
    assert game.act("double", seat=2).signals == [Kept(2, "doubling")]
    assert [game.state.view(viewer) for viewer in (0, 1, None)] == before
    assert (game.state.view(2).doubles, game.state.view(2).turn) == ([None, None, True], None)
    assert game.act("pass").signals[:2] == [Used(0, PASS), Used(2, DOUBLE)]
    assert game.asked[1].options == [DOUBLE, PASS]
    assert game.state.view(None).doubles == [False, None, True]


def test_the_clock_passes_or_leads_the_lowest_single():
    game = Driver(stack("", "2222 SJ BJ AAAA KKKK QQQ", "", "777"), doubling=True)
    assert game.state.on_timeout(0) == game.act("pass", 3).state.on_timeout(0) == PASS
    assert game.act(*PASSES).state.on_timeout(1) == play("7")
    assert game.act("SJ BJ").state.on_timeout(2) == PASS
    assert game.asked[2].options == [PASS]


@pytest.mark.parametrize(
    ("before", "move", "code", "why"),
    [
        ([], "3", "not_offered", "does not offer play"),
        ([], "call", "not_offered", "It offers: bid, pass"),
        ([], {"type": "bid"}, "invalid_request", "points"),
        ([2], 2, "not_offered", "no such bid"),
        ([3], "pass", "not_offered", "It offers: play"),
        ([3, "3", *PASSES], "pass", "not_offered", "It offers: play"),
        ([3], "2", "not_in_hand", "named 2 more often"),
        ([3], "♠2", "not_in_hand", "named ♠2 more often"),
        ([3], "♠3 ♠3", "not_in_hand", "named ♠3 more often"),
        ([3], "3" * 16, "not_in_hand", "named 3 more often"),
        ([3], "3 4", "invalid_combination", "3 4 is not a play"),
        ([3], "", "invalid_combination", "at least one card"),
        ([3], {"type": "play", "cards": "33", "kind": "single"}, "invalid_combination", "is no single"),
        ([3], {"type": "play"}, "invalid_request", "cards"),
        ([3], {"type": "play", "kind": "rocket"}, "not_offered", "no rocket"),
        ([3, "4"], "4", "does_not_beat", "higher single"),
        ([3, "33"], "2", "does_not_beat", "does not beat 3 3 (pair)"),
        ([3, "3333"], "22", "does_not_beat", "higher bomb"),
    ],
)
def test_refusals(before, move, code, why):
    error = Driver(ANTI_SPRING_DECK).act(*before).refusal(move)
    assert error.code == code
    assert why in error.detail


def test_cards_may_be_left_out_when_there_is_no_choice():
    game = Driver(ANTI_SPRING_DECK).act(3, "3", {"type": "play", "kind": "炸弹"})
    assert game.signals[0].action.cards == ["ddz-♠-2", "ddz-♥-2", "ddz-♣-2", "ddz-♦-2"]
    assert Driver(ANTI_SPRING_DECK).act(3, "3", "2", *PASSES).state.view(1).to_beat is None


def test_named_suits_are_the_ones_played():
    game = Driver(list(CARD_IDS)).act(3, "3 5 ♠5 ♦5")
    assert game.signals[0].action.cards == ["ddz-♠-5", "ddz-♥-5", "ddz-♦-5", "ddz-♠-3"]


def test_the_suit_picked_for_a_bare_rank_says_nothing_of_the_hand():
    game = Driver(stack("♦3 ♠3 ♥3", "", "", "♣3")).act(3)
    picked = [game.act("3", *PASSES).state.view(None).history[-3].action.cards for _ in range(4)]
    assert picked == [["ddz-♣-3"], ["ddz-♦-3"], ["ddz-♠-3"], ["ddz-♥-3"]]


def test_a_retry_is_told_from_another_answer():
    recorded = Driver(list(CARD_IDS)).act(3, "♠3 ♦3").signals[0].action
    for same in ("33", "♦3 3", "♦3 ♠3", {"type": "play", "kind": "pair"}):
        assert action(same).describes(recorded)
    for other in ("3", "44", "333", "♥3 3", "♠3 ♠3", "pass", 3, {"type": "play", "kind": "single"}):
        assert not action(other).describes(recorded)
    assert not action("33").describes(PASS)


def test_rules_as_typed():
    assert DoudizhuRules(bidding=" ROB ") == DoudizhuRules(bidding="抢地主") == DoudizhuRules(bidding="rob")
    assert DoudizhuRules(maxMultiplier="１６").max_multiplier == 16
    for wrong in ({"bidding": "auction"}, {"maxMultiplier": 0}, {"maxMultiplier": True}, {"wild": True}):
        with pytest.raises(ValidationError, match=next(iter(wrong))):
            DoudizhuRules(**wrong)


STORED = """{
    "rules": {"bidding": "rob", "doubling": true, "maxMultiplier": null},
    "seed": "demo", "first_seat": 0, "deals": 1, "phase": "playing",
    "hands": [["ddz-♠-4"], ["ddz-♠-5", "ddz-BJ"], ["ddz-♦-9"]], "bottom": ["ddz-♠-3", "ddz-♥-3", "ddz-BJ"],
    "auction": {"robbing": true, "opener": 0, "bids": [1, 2, 0, 0]},
    "doubles": [true, false, false], "history": [["ddz-♠-3"], []]
}"""


def test_a_stored_round_keeps_its_meaning():
    state = STATES.validate_json(STORED)
    view = state.view(0)
    assert (view.landlord, view.bid, view.turn, view.to_beat.seat) == (1, 2, 0, 1)
    assert state.prompt(0).options == [play("4"), PASS]
    with pytest.raises(ValidationError, match="hands"):
        STATES.validate_json(STORED.replace("♦-9", "♦-1"))
