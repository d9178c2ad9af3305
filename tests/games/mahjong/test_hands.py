import random

import pytest
import xiangting

from app.games.mahjong import hands
from app.games.mahjong.tiles import ALL_TILES, KINDS, count, in_order, read_tiles

POOLS = [
    ALL_TILES,
    ALL_TILES[:36],
    ALL_TILES[36:108],
    ALL_TILES[72:],
    ALL_TILES[108:],
    ALL_TILES[:20],
    [tile for tile in ALL_TILES if tile[0] in "19" or tile[1] == "z"],
]


def hand(text):
    return count(read_tiles(text))


def samples(size, each):
    rng = random.Random(size)
    return [count(rng.sample(pool, size)) for pool in POOLS for _ in range(each)]


def reference_shanten(counts):
    """xiangting's answer, but for four alike, which it does not count as two pairs."""
    theirs = xiangting.calculate_replacement_number(counts, xiangting.PlayerCount.FOUR) - 1
    return min(theirs, 6 - sum(held // 2 for held in counts)) if max(counts) > 2 and sum(counts) >= 13 else theirs


@pytest.mark.parametrize(
    ("tiles", "shanten"),
    [
        ("123m 456p 789s 111z 22z", -1),
        ("1122m 3344p 5566s 77z", -1),
        ("1111m 4444p 7777s 22z", -1),
        ("19m 19p 19s 1234567z 1m", -1),
        ("11z", -1),
        ("5p", 0),
        ("123456789m 1111p", 1),
        ("1111z", 1),
        ("11z 22z 33z 44z 55z", 2),
        ("89m 1p 123456s 11z 567z", 2),
        ("147m 258p 369s 1234z", 6),
    ],
)
def test_shanten(tiles, shanten):
    assert hands.shanten(hand(tiles)) == shanten


@pytest.mark.parametrize(
    ("tiles", "waits"),
    [
        ("1112345678999m", "123456789m"),
        ("19m 19p 19s 1234567z", "19m 19p 19s 1234567z"),
        ("19m 19p 19s 1123456z", "7z"),
        ("1199m 1199p 11s 777z", "7z"),
        ("1111234m", "4m"),
        ("123456789m 1111p", ""),
        ("89m 55z", "7m"),
        ("1234z", ""),
    ],
)
def test_waits(tiles, waits):
    assert hands.waits(hand(tiles)) == read_tiles(waits)


@pytest.mark.parametrize("size", [1, 2, 4, 5, 7, 8, 10, 11, 13, 14])
def test_shanten_agrees_with_xiangting(size):
    assert [counts for counts in samples(size, 1000) if hands.shanten(counts) != reference_shanten(counts)] == []


@pytest.mark.parametrize("size", [1, 4, 7, 10, 13])
def test_useful_tiles_are_those_that_lower_xiangtings_shanten(size):
    for counts in samples(size, 120):
        now = reference_shanten(counts)
        lower = [k for k in range(34) if counts[k] < 4 and reference_shanten(hands.changed(counts, k, 1)) < now]
        assert hands.useful_tiles(counts) == lower, counts


@pytest.mark.parametrize("size", [2, 5, 8, 11, 14])
def test_spare_tiles_are_those_that_can_go(size):
    for counts in samples(size, 60):
        sets = size // 3
        now = hands.sets_shanten(counts, sets)
        spare = [kind for kind, rest in hands.after_each_discard(counts) if hands.sets_shanten(rest, sets) == now]
        assert hands.spare_for_sets(counts, sets) == spare


@pytest.mark.parametrize("size", [5, 8, 14])
def test_a_hand_splits_exactly_when_the_tables_call_it_complete(size):
    complete = 0
    for counts in samples(size, 200):
        splits = list(hands.splits(counts))
        assert bool(splits) == (hands.sets_shanten(counts, size // 3) == hands.WON)
        for split in splits:
            assert count(tile for tiles in split for tile in tiles) == counts
        complete += bool(splits)
    assert complete > 20


def test_runs_stay_in_one_suit():
    assert not list(hands.splits(hand("89m 1p 55z")))
    assert not list(hands.splits(hand("123z 55z")))
    assert in_order(reversed(KINDS)) == list(KINDS)
