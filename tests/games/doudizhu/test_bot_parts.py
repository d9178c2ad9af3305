import random
from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from app.games.actions import PASS
from app.games.doudizhu.bot import board, endings, evaluator, features, odds
from app.games.doudizhu.bot.moves import move_for
from app.games.doudizhu.bot.split import split
from app.games.doudizhu.bot.strong import board_of
from app.games.doudizhu.cards import CARD_IDS
from app.games.doudizhu.counts import FULL_DECK, count_cards, holds, ranks_of, size_of
from app.games.doudizhu.plays import beats, legal_plays
from tests.games.doudizhu.driver import Driver, counts, play


def ending(*hands, turn=0, bottom=""):
    """The board on which `turn` leads, with only these hands left."""
    hands = [counts(hand) for hand in hands]
    state = board.new_board(counts(bottom))
    state[board.TURN] = state[board.HOLDER] = turn
    state[board.LEFT : board.LEFT + 3] = map(size_of, hands)
    state[board.PLAYED] = FULL_DECK - sum(hands)
    return state, hands[turn]


def test_the_board_keeps_up_with_the_rules():
    rng = random.Random(2)
    for seed in range(8):
        game = Driver(seed=str(seed), first_seat=seed % 3).act(3)
        landlord = game.seat
        while not game.settled:
            state, hands = board_of(game.state.view(game.seat)), game.state.counts
            by_role = hands[landlord:] + hands[:landlord]
            assert state[board.TURN] == (game.seat - landlord) % 3
            assert state[board.LEFT : board.LEFT + 3] == [size_of(hand) for hand in by_role]
            assert state[board.TO_BEAT] == move_for(game.state.to_beat or PASS)
            assert board.unseen_cards(state, hands[game.seat]) == sum(hands) - hands[game.seat]
            assert holds(by_role[0], state[board.BOTTOM])
            game.apply(game.seat, rng.choice(game.asked[game.seat].options))


def test_moves_agree_with_the_rules_plays():
    plays = legal_plays(counts("3 3 3 3 4 4 4 5 5 5 6 6 7 7 8 9 2 2 2 2 SJ BJ"))
    plays = list({move_for(each): each for each in plays}.values())
    assert len({each.kind for each in plays}) == 14
    for first in plays:
        assert board.move_size(move_for(first)) == len(first.cards)
        for second in plays:
            assert board.may_follow(move_for(first), move_for(second)) == beats(first, second)


@pytest.mark.parametrize(
    ("hand", "plays"),
    [
        ("", 0),
        ("3 4 5 6 7 8 9", 1),
        ("3 4 5 6 7 7 8 9 10 J", 2),
        ("3 3 4 4 5 5 K", 2),
        ("7 7 7 8 8 8 3 K", 1),
        ("K K K A A A 2 2 2", 2),
        ("J Q K A 2", 5),
        ("9 9 9 9 3 4 SJ BJ", 2),
    ],
)
def test_a_hand_splits_into_few_plays(hand, plays):
    assert split(counts(hand))[1] == plays


def test_the_odds_of_holding_a_rank_match_counting_every_hand():
    known, pool = counts("K"), counts("3 3 3 3 7 7 7 K K SJ")
    chances = odds.odds_of(known, 6, 5, pool, 10)
    hands = [known + count_cards(drawn) for drawn in combinations(ranks_of(pool), 5)]
    for width in range(1, 5):
        for rank in range(15):
            share = sum(board.count(hand, rank) >= width for hand in hands) / len(hands)
            assert 0 <= chances[odds.HAS + 16 * (width - 1) + rank] - odds.SURE * share < 1


@pytest.mark.parametrize(("name", "widths"), [("play", ("POSITION", "MOVE")), ("strength", ("SEATING", "HAND"))])
def test_the_evaluator_equals_integer_arithmetic_on_the_largest_inputs(name, widths):
    rng = np.random.default_rng(3)
    position, moves = (rng.integers(0, 256, (5, getattr(features, f"{width}_WIDTH"))) for width in widths)
    with np.load(evaluator.FOLDER / f"{name}.npz") as arrays:
        shared, first, bias, *rest = (arrays[key].astype(np.int64) for key in arrays.files)
    layer = (position[0] @ shared + moves @ first) // features.ONE + bias
    for matrix, bias in zip(rest[::2], rest[1::2], strict=True):
        layer = np.maximum(layer, 0) @ matrix // evaluator.UNIT + bias
    rows = [bytearray(row.tolist()) for row in (position[0], *moves)]
    assert evaluator.load(name).scores(rows[0], rows[1:]) == layer.ravel().tolist()


@pytest.mark.parametrize(
    ("hands", "expected"),
    [
        (("3 A A 2", "4 4 K K", "5 Q"), "2"),
        (("3 4 2", "4 K", "5 Q"), None),
        (("3 2", "5 5 5 5", "6"), None),
        (("3 2", "5 5 5", "5 6"), "2"),
        (("3 A A", "SJ 4", "BJ 5"), None),
        (("3 4 5 6 7 9", "8 9 10 J", "Q K A"), "3 4 5 6 7"),
    ],
)
def test_a_sure_win_needs_every_play_but_the_last_to_stand(hands, expected):
    state, hand = ending(*hands)
    options = sorted(legal_plays(hand), key=lambda option: option.cards != ["2"])
    assert endings.sure_win(state, hand, options) == (expected and play(expected))


def test_layouts_count_every_deal_and_leave_the_bottom_with_the_landlord():
    state, hand = ending("3 3 K 2", "5", "3 K 7", turn=1, bottom="2")
    deals = Counter(counts("2") + count_cards(drawn) for drawn in combinations("333KK7", 3))
    assert {hands[0]: ways for hands, ways in endings.layouts_of(state, hand)} == deals


def test_the_search_overrules_only_a_losing_choice():
    state, hand = ending("3 5 5 A", "4", "K")
    assert endings.solve(state, hand, None, [play("3"), play("5"), play("5 5")]) == play("5 5")
    assert endings.solve(state, hand, None, [play("A"), play("5 5")]) == play("A")


@cache
def landlord_wins(hands, role, standing, passes):
    """Plain minimax, counting passes as the rules do."""
    if 0 in hands:
        return hands[0] == 0
    to_beat = play(" ".join(ranks_of(standing))) if passes < 2 else None
    results = [landlord_wins(hands, (role + 1) % 3, standing, passes + 1)] if to_beat else []
    for each in legal_plays(hands[role], to_beat):
        rest = tuple(hand - each.counts * (holder == role) for holder, hand in enumerate(hands))
        results.append(landlord_wins(rest, (role + 1) % 3, each.counts, 0))
    return any(results) if role == 0 else all(results)


def test_the_search_agrees_with_plain_minimax():
    rng, results = random.Random(4), set()
    for _ in range(25):
        cards = rng.sample(CARD_IDS[::2], 9)
        hands = count_cards(cards[:4]), count_cards(cards[4:7]), count_cards(cards[7:])
        search = endings.Search(10**6)
        wins = any(search.landlord_wins_if(hands, 0, None, 0, each) for each in legal_plays(hands[0]))
        assert wins == landlord_wins(hands, 0, 0, 2)
        results.add(wins)
    assert results == {False, True}


def test_a_search_out_of_steps_claims_nothing(monkeypatch):
    monkeypatch.setattr(endings, "MAX_SEARCH_STEPS", 1)
    state, hand = ending("3 5 5 A", "4 6", "K 7")
    options = legal_plays(hand)
    assert endings.solve(state, hand, None, options) is None
