import hashlib
import re
from collections import Counter

import pytest

from app.games.doudizhu.cards import CARD_IDS
from app.games.protocol import Dealer
from app.games.shuffle import SeededRandomProvider, generate_random_seed


def published_numbers(seed, blocks):
    key = hashlib.sha256(seed.encode()).digest()
    stream = b"".join(hashlib.sha256(key + block.to_bytes(4, "big")).digest() for block in range(blocks))
    return [int.from_bytes(stream[start : start + 4], "big") for start in range(0, len(stream), 4)]


def test_the_published_deck():
    assert SeededRandomProvider("demo").shuffle(CARD_IDS)[:4] == ["ddz-♣-10", "ddz-♣-6", "ddz-♦-K", "ddz-♥-7"]


def test_the_published_wall():
    kinds = [f"{number}{suit}" for suit in "mpsz" for number in range(1, 8 if suit == "z" else 10)]
    wall = [kind for kind in kinds for _ in range(4)]
    assert SeededRandomProvider("demo").shuffle(wall)[:6] == ["4m", "4s", "9p", "9s", "6z", "3m"]


@pytest.mark.parametrize("seed", ["", "demo", "斗地主 🃏"])
def test_numbers_are_sha256_in_counter_mode(seed):
    random = SeededRandomProvider(seed)
    assert [random.below(2**32) for _ in range(24)] == published_numbers(seed, 3)


def test_numbers_that_would_bias_the_result_are_skipped():
    bound, random = 2**31 + 1, SeededRandomProvider("demo")
    fair = [number for number in published_numbers("demo", 8) if number < bound]
    assert 16 < len(fair) < 48
    assert [random.below(bound) for _ in fair] == fair


def test_a_number_and_its_digits_are_one_seed():
    deck = SeededRandomProvider(42).shuffle(CARD_IDS)
    assert deck == SeededRandomProvider("42").shuffle(CARD_IDS)
    assert deck != SeededRandomProvider("042").shuffle(CARD_IDS)


@pytest.mark.parametrize("size", [0, 1, 2, 54])
def test_a_shuffle_is_a_new_list_of_the_same_items(size):
    items = list(range(size))
    shuffled = SeededRandomProvider("demo").shuffle(items)
    assert shuffled is not items
    assert sorted(shuffled) == items == list(range(size))


def test_every_order_is_about_as_likely():
    orders = Counter("".join(SeededRandomProvider(seed).shuffle("abc")) for seed in range(6000))
    assert len(orders) == 6
    assert all(900 < times < 1100 for times in orders.values())


def test_random_seeds_are_256_fresh_bits():
    seeds = {generate_random_seed() for _ in range(20)}
    assert len(seeds) == 20
    assert all(re.fullmatch("[0-9a-f]{64}", seed) for seed in seeds)


def test_a_stacked_deck_is_the_first_deal_and_redeals_come_from_the_seed():
    dealer = Dealer("demo", stacked=list(CARD_IDS))
    assert dealer.deck(CARD_IDS) == list(CARD_IDS)
    assert dealer.deck(CARD_IDS, 2) == SeededRandomProvider("demo/2").shuffle(CARD_IDS)
