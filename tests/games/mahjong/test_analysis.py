import pytest
from pydantic import ValidationError

from app.games.mahjong.analysis import HandQuestion, analyze_hand
from app.games.mahjong.tiles import read_tiles


def analyze(tiles):
    return analyze_hand(HandQuestion(tiles=tiles))


def test_a_ready_hand_has_waits():
    answer = analyze(["中", "中", "23456万", "111p", "789s"])
    assert answer.tiles == read_tiles("23456m 111p 789s 77z")
    assert (answer.shanten, answer.waits, answer.useful_count, answer.discards) == (0, ["1m", "4m", "7m"], 11, [])


def test_a_hand_further_off_has_useful_tiles_only():
    answer = analyze("23m 79p 55z 1z")
    assert (answer.shanten, answer.waits, answer.useful, answer.useful_count) == (1, [], ["1m", "4m", "8p"], 12)


def test_a_hand_that_must_discard_gets_each_discard_best_first():
    answer = analyze("245m 55z")
    assert (answer.shanten, answer.waits) == (0, [])
    assert [(each.tile, each.shanten) for each in answer.discards] == [("2m", 0), ("5m", 0), ("4m", 1), ("5z", 1)]
    assert [(each.useful, each.useful_count) for each in answer.discards[:2]] == [(["3m", "6m"], 8), (["3m"], 4)]


def test_the_tile_just_discarded_is_not_counted_as_still_to_come():
    answer = analyze("55z")
    assert (answer.shanten, answer.discards[0].useful_count) == (-1, 2)


@pytest.mark.parametrize(
    ("tiles", "cause"),
    [
        (5, "valid list"),
        ("", "this one has 0"),
        ("123m", "this one has 3"),
        ("123456789m 1234567p", "this one has 16"),
        ("11111m", "5 of 1m"),
        ("1x", "no tile starts at '1x'"),
        (["1m"] * 33, "at most 32 items"),
        ("1m" * 101, "at most 200 characters"),
    ],
)
def test_an_impossible_hand_is_refused_with_the_cause(tiles, cause):
    with pytest.raises(ValidationError, match=cause) as refused:
        analyze(tiles)
    assert refused.value.error_count() == 1
