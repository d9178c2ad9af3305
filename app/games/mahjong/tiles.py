"""The 34 kinds of tile, and how people type them."""

import re
from collections import Counter
from collections.abc import Iterable

from app.errors import RefusedError
from app.wire import plain

KINDS = tuple(f"{number}{suit}" for suit in "mpsz" for number in range(1, 8 if suit == "z" else 10))
INDEX = {tile: index for index, tile in enumerate(KINDS)}
SUITS = (range(9), range(9, 18), range(18, 27), range(27, 34))
"""Indexes of 万, 筒, 条 and, last, the honors."""
COPIES = 4
ALL_TILES = tuple(tile for tile in KINDS for _ in range(COPIES))

WINDS = frozenset({"1z", "2z", "3z", "4z"})
DRAGONS = frozenset({"5z", "6z", "7z"})

MAX_TYPED_LENGTH = 2000

Counts = list[int]
"""How many of each kind a hand holds, in the order of `KINDS`."""


def count(tiles: Iterable[str]) -> Counts:
    counts = [0] * len(KINDS)
    for tile in tiles:
        counts[INDEX[tile]] += 1
    return counts


def in_order(tiles: Iterable[str]) -> list[str]:
    return sorted(tiles, key=INDEX.__getitem__)


def _by_spelling(spellings: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, words in spellings.items() for spelling in words.split()}


_NUMBERS = _by_spelling(
    {
        "0": "0",
        "1": "1 一 壹 幺 么",
        "2": "2 二 贰 貳 两 兩",
        "3": "3 三 叁 參",
        "4": "4 四 肆",
        "5": "5 五 伍",
        "6": "6 六 陆 陸",
        "7": "7 七 柒",
        "8": "8 八 捌",
        "9": "9 九 玖",
    }
)
_SUITS = _by_spelling(
    {
        "m": "m w 万 萬 万子 萬子 man wan",
        "p": "p 筒 饼 餅 筒子 饼子 餅子 pin tong bing",
        "s": "s 条 條 索 条子 條子 索子 sou suo tiao",
        "z": "z 字",
    }
)
_AMBIGUOUS_SUITS = {"t": "筒 (tong, p) or 条 (tiao, s)", "b": "饼 (bing, p) or bamboo (s)"}
_UNICODE_ORDER = ("1z", "2z", "3z", "4z", "7z", "6z", "5z", *KINDS[:9], *KINDS[18:27], *KINDS[9:18])
_NAMES = {chr(0x1F000 + offset): tile for offset, tile in enumerate(_UNICODE_ORDER)} | _by_spelling(
    {
        "1s": "幺鸡 么鸡 幺雞 么雞 小鸡 小雞",
        "1z": "东 東 东风 東風 east eastwind",
        "2z": "南 南风 南風 south southwind",
        "3z": "西 西风 西風 west westwind",
        "4z": "北 北风 北風 north northwind",
        "5z": "白 白板 white whitedragon",
        "6z": "发 發 発 发财 發財 青发 青發 绿发 綠發 green greendragon",
        "7z": "中 红中 紅中 red reddragon",
    }
)


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


# A hyphen is no separator: "1-9m" must not pass for two tiles.
_GAP = r"[\s,、;/|+。·]*"
_GROUP = re.compile(
    rf"{_GAP}(?:(?P<name>{_any_of(_NAMES)})(?: (?:wind|dragon))?"
    rf"|(?P<numbers>(?:[{''.join(_NUMBERS)}][\s,、]*)+)(?P<suit>{_any_of(_SUITS | _AMBIGUOUS_SUITS)})){_GAP}"
)
_HOW = "Write tiles as 1m-9m (万), 1p-9p (筒), 1s-9s (条) and 1z-7z (东南西北白发中)"


def read_tiles(typed: str | Iterable[str]) -> list[str]:
    """Codes for tiles as people type them, in the order given. Raises `ValueError` with the cause."""
    if not isinstance(typed, str):
        return [tile for text in typed for tile in read_tiles(text)]
    if len(typed) > MAX_TYPED_LENGTH:
        raise ValueError(f"tiles take at most {MAX_TYPED_LENGTH} characters")
    text = plain(typed).casefold()
    tiles: list[str] = []
    position = 0
    while position < len(text):
        group = _GROUP.match(text, position)
        if group is None:
            raise ValueError(f"no tile starts at {text[position : position + 12]!r}. {_HOW}")
        tiles += [_NAMES[group["name"]]] if group["name"] else _numbered(group["numbers"], group["suit"])
        position = group.end()
    return tiles


def _numbered(numbers: str, suit: str) -> list[str]:
    if suit in _AMBIGUOUS_SUITS:
        raise ValueError(f"the suit {suit!r} could be {_AMBIGUOUS_SUITS[suit]}, so write p or s")
    tiles = [_NUMBERS[number] + _SUITS[suit] for number in numbers if number in _NUMBERS]
    for tile in tiles:
        if tile not in INDEX:
            advice = "This game has no red fives, so write 5" if tile in ("0m", "0p", "0s") else _HOW
            raise ValueError(f"there is no tile {tile}. {advice}")
    return tiles


def read_tile(typed: str) -> str:
    if typed in INDEX:
        return typed
    tiles = read_tiles(typed)
    if len(tiles) != 1:
        raise ValueError(f"expected one tile, such as 5m, and got {len(tiles)}")
    return tiles[0]


def read_wall(typed: list[str] | str) -> list[str]:
    """A stacked wall: every tile, in dealing order."""
    try:
        wall = read_tiles(typed)
    except ValueError as error:
        raise RefusedError("invalid_request", f"deck: {error}.") from None
    held = Counter(wall)
    if wrong := [f"{held[tile]} of {tile}" for tile in KINDS if held[tile] != COPIES]:
        listed = ", ".join(wrong[:6]) + (", …" if len(wrong) > 6 else "")
        raise RefusedError(
            "invalid_request", f"deck: a wall is 136 tiles, four of each. This one has {len(wall)}, with {listed}."
        )
    return wall
