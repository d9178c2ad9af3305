import json

import pytest
from pydantic import ValidationError

from app.errors import RefusedError
from app.games.doudizhu import GAME
from app.wire import encode
from tests.games.doudizhu.driver import Driver


def ask(operation, **question):
    lookup = next(lookup for lookup in GAME.lookups if lookup.operation_id == operation)
    return json.loads(encode(lookup.answer(lookup.question_type.model_validate(question))))


def ids(answer):
    return [card["id"] for card in answer["cards"]]


def test_cards_come_in_canonical_order():
    assert ids(ask("listCards")) == list(GAME.cards)


def test_a_shuffled_deck_is_what_a_table_with_that_seed_deals():
    assert set(ids(ask("shuffleDeck", seed="x"))[17:34]) == set(Driver(seed="x").state.view(1).hand)


def test_a_drawn_seed_is_told_and_repeats_the_deck():
    drawn = ask("shuffleDeck")
    assert ask("shuffleDeck", seed=drawn["seed"]) == drawn != ask("shuffleDeck")


@pytest.mark.parametrize("seed", ["x" * 257, "\ud800"], ids=["long", "surrogate"])
def test_seeds_that_cannot_be_used(seed):
    with pytest.raises(ValidationError, match="seed"):
        ask("shuffleDeck", seed=seed)


def test_the_hand_and_the_play_to_beat_need_not_fit_one_deck():
    assert ask("listPlays", hand="9999 KK 3", toBeat=["♠9", 9])["plays"] == [
        {"type": "play", "kind": "pair", "cards": ["K", "K"]},
        {"type": "play", "kind": "bomb", "cards": ["9", "9", "9", "9"]},
    ]


@pytest.mark.parametrize("nothing", [None, [], ""])
def test_with_nothing_to_beat_the_hand_leads(nothing):
    assert [play["cards"] for play in ask("listPlays", hand="433", toBeat=nothing)["plays"]] == [
        ["3"],
        ["4"],
        ["3", "3"],
    ]


@pytest.mark.parametrize(
    ("question", "code", "why"),
    [
        ({"hand": "33333"}, "invalid_request", "hand: 3 comes more often"),
        ({"hand": "♠3 ♠3"}, "invalid_request", "hand: ♠3 comes more often"),
        ({"hand": "3456789" * 3}, "invalid_request", "at most 20"),
        ({"hand": "3", "toBeat": "BJ BJ"}, "invalid_request", "toBeat: BJ comes more often"),
        ({"hand": "3", "toBeat": "45"}, "invalid_combination", "toBeat: 4 5 is not a play"),
    ],
)
def test_impossible_questions(question, code, why):
    with pytest.raises(RefusedError, match=why) as caught:
        ask("listPlays", **question)
    assert caught.value.code == code
