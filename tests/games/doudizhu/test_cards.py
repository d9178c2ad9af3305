from dataclasses import replace
from types import SimpleNamespace

import pytest

from app.games import doudizhu as ddz
from app.wire import adapter

DECK = {card.id: card for card in ddz.create_doudizhu_cards()}


def test_constants():
    assert (ddz.MIN_CHAIN_POINT, ddz.MAX_CHAIN_POINT, ddz.SMALL_JOKER_POINT, ddz.BIG_JOKER_POINT) == (3, 14, 16, 17)
    assert (ddz.DOUDIZHU_DECK_SIZE, ddz.DOUDIZHU_HAND_SIZE, ddz.DOUDIZHU_BOTTOM_SIZE) == (54, 17, 3)
    assert ddz.DOUDIZHU_PLAYER_COUNT == 3
    assert ddz.DOUDIZHU_SUITS == ("♠", "♥", "♣", "♦")
    assert " ".join(ddz.DOUDIZHU_RANKS) == "3 4 5 6 7 8 9 10 J Q K A 2"


def test_canonical_order_and_points():
    suited = [f"ddz-{suit}-{rank}" for rank in ddz.DOUDIZHU_RANKS for suit in "♠♥♣♦"]
    assert list(DECK) == [*suited, "ddz-SJ", "ddz-BJ"]
    points = [*sorted([*range(3, 16)] * 4), 16, 17]
    assert [ddz.get_point(card) for card in DECK.values()] == [card.value for card in DECK.values()] == points


def test_cards_on_the_wire():
    assert adapter(ddz.DoudizhuCard).dump_python(DECK["ddz-♥-A"]) == {
        "id": "ddz-♥-A",
        "type": "standard",
        "suit": "♥",
        "rank": "A",
        "value": 14,
        "tags": ["♥", "A"],
        "data": {"point": 14, "isJoker": False},
    }
    assert adapter(ddz.DoudizhuCard).dump_python(DECK["ddz-SJ"]) == {
        "id": "ddz-SJ",
        "type": "joker",
        "suit": None,
        "rank": "SJ",
        "value": 16,
        "tags": ["joker", "SJ"],
        "data": {"point": 16, "isJoker": True},
    }


def test_each_deck_is_new():
    ddz.create_doudizhu_cards()[0].data.point = 99
    assert ddz.create_doudizhu_cards()[0].data.point == 3


@pytest.mark.parametrize("card", [None, {}, {"data": None}, {"data": {"point": None}}, SimpleNamespace(data=object())])
def test_a_missing_point_is_zero(card):
    assert ddz.get_point(card) == 0


def test_only_three_to_ace_chain():
    assert [point for point in range(-1, 20) if ddz.can_chain(point)] == list(range(3, 15))


@pytest.mark.parametrize(
    "card",
    [
        DECK["ddz-BJ"],
        {"type": "another game's", "data": {"point": 3, "isJoker": False}},
        {"data": {"point": None, "is_joker": None}},
        SimpleNamespace(data={"point": 3, "isJoker": False}),
        {"data": SimpleNamespace(point=3, is_joker=False)},
    ],
)
def test_anything_with_the_payload_is_a_doudizhu_card(card):
    assert ddz.as_doudizhu_card(card) is card


@pytest.mark.parametrize("data", [None, 3, True, "point isJoker", ["point", "isJoker"], {"point": 3}, {"isJoker": 1}])
def test_other_payloads_are_not(data):
    assert ddz.as_doudizhu_card({"type": "standard", "data": data}) is None
    assert ddz.as_doudizhu_card(SimpleNamespace(type="standard", data=data)) is None
    assert ddz.as_doudizhu_card(data) is None


@pytest.mark.parametrize(
    ("card", "face"),
    [
        (DECK["ddz-♥-A"], "♥A"),
        (DECK["ddz-♠-2"], "♠2"),
        (DECK["ddz-♦-10"], "♦10"),
        (DECK["ddz-SJ"], "SJ"),
        (DECK["ddz-BJ"], "BJ"),
        (replace(DECK["ddz-♣-K"], suit=None), "?K"),
        ({"data": {"point": 5, "isJoker": True}}, "SJ"),
        ({"suit": "♠", "data": {"point": 17, "isJoker": False}}, "♠17"),
    ],
)
def test_faces(card, face):
    assert ddz.doudizhu_card_face(card) == face


def test_rank_labels():
    assert " ".join(map(ddz.rank_label, range(18))) == "0 1 2 3 4 5 6 7 8 9 10 J Q K A 2 16 17"


def test_the_provider_alone_decides_the_shuffle():
    seed = ddz.generate_random_seed()
    first, second = (ddz.create_shuffled_doudizhu_deck(ddz.SeededRandomProvider(seed)) for _ in range(2))
    assert first == second != list(DECK.values())
    backwards = SimpleNamespace(shuffle=lambda cards: cards[::-1])
    assert ddz.create_shuffled_doudizhu_deck(backwards) == list(DECK.values())[::-1]
