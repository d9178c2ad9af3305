import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.errors import RefusedError
from app.games.mahjong.tiles import ALL_TILES, KINDS, read_tile, read_tiles, read_wall
from app.games.protocol import Dealer

SPELLINGS = {
    "5m": ["5m", "5M", " 5 m ", "５ｍ", "五万", "5万", "5萬", "伍萬", "5w", "5wan", "5\u200bm", "🀋"],
    "2p": ["2P", "二筒", "2饼", "二餅", "两筒", "2pin", "2 tong"],
    "1s": ["1S", "一条", "1條", "一索", "幺鸡", "么雞", "幺条", "1sou"],
    "1z": ["东", "東", "东风", "East", "east wind"],
    "2z": ["南", "south"],
    "3z": ["西", "WEST"],
    "4z": ["北風"],
    "5z": ["白", "白板", "White Dragon"],
    "6z": ["发", "發", "发财", "発"],
    "7z": ["中", "红中", "紅中", "🀄", "🀄\ufe0f"],
}


@pytest.mark.parametrize(("code", "typed"), [(code, typed) for code, ways in SPELLINGS.items() for typed in ways])
def test_a_tile_is_read_as_people_type_it(code, typed):
    assert read_tile(typed) == code


@pytest.mark.parametrize(
    "typed",
    [
        "123m 45p 77z",
        "123m45p77z",
        "1m,2m,3m, 4p, 5p, 7z, 7z",
        "1,2,3m 4 5p 中中",
        "一二三万、四五筒、红中、红中",
        "１２３Ｍ，４５Ｐ；７７Ｚ",
        "🀇🀈🀉🀜🀝🀄🀄",
        "123m\n45p\t77z\n",
        ["1m", "二万", "3M", "45p", "中", "7z"],
    ],
)
def test_a_list_is_read_as_people_type_it(typed):
    assert read_tiles(typed) == ["1m", "2m", "3m", "4p", "5p", "7z", "7z"]


def test_unicode_tiles_are_what_unicode_calls_them():
    numbers = ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE"]
    names = [f"{number} OF {suit}" for suit in ("CHARACTERS", "CIRCLES", "BAMBOOS") for number in numbers]
    names += ["EAST WIND", "SOUTH WIND", "WEST WIND", "NORTH WIND", "WHITE DRAGON", "GREEN DRAGON", "RED DRAGON"]
    assert read_tiles("".join(unicodedata.lookup(f"MAHJONG TILE {name}") for name in names)) == list(KINDS)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("5t", "could be 筒"),
        ("5b", "could be 饼"),
        ("0m", "no red fives"),
        ("10m", "no tile 0m"),
        ("8z", "no tile 8z"),
        ("123m 45", "no tile starts at '45'"),
        ("m5", "no tile starts at 'm5'"),
        ("1-9m", "no tile starts"),
        ("🀢", "no tile starts"),
        ("5m\0", "no tile starts"),
        ("5m5m", "expected one tile"),
        ("", "expected one tile"),
        ("1" * 2001, "at most 2000 characters"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        read_tile(typed)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.text(st.characters() | st.sampled_from("0123456789mpszMt ,五万筒条東中🀄\ud800"), max_size=12))
def test_any_text_gives_tiles_or_a_message_that_can_be_sent(text):
    try:
        outcome = read_tiles(text)
    except ValueError as error:
        outcome = str(error).encode()
    assert isinstance(outcome, bytes) or set(outcome) <= set(KINDS)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([(code, typed) for code, ways in SPELLINGS.items() for typed in ways]), max_size=14),
    st.sampled_from([" ", ",", "，", "、", ", ", "\n"]),
)
def test_spellings_can_be_mixed(tiles, separator):
    assert read_tiles(separator.join(typed for _, typed in tiles)) == [code for code, _ in tiles]


def test_a_stacked_wall_needs_four_of_each_tile():
    assert read_wall(" ".join(ALL_TILES)) == list(ALL_TILES)
    with pytest.raises(RefusedError, match="has 136, with 3 of 1m, 5 of 7z"):
        read_wall([*ALL_TILES[1:], "中"])
    with pytest.raises(RefusedError, match="deck: there is no tile 9z"):
        read_wall(["9z"])


def test_the_seeded_wall_never_changes():
    assert Dealer("demo").deck(ALL_TILES)[:6] == ["4m", "4s", "9p", "9s", "6z", "3m"]
