"""`POST /v1/mahjong/analysis`: shanten, waits and useful tiles, with no table."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from app.games.mahjong import hands
from app.games.mahjong.messages import Tile
from app.games.mahjong.tiles import COPIES, KINDS, Counts, count, in_order, read_tiles
from app.games.protocol import Lookup
from app.wire import Input, Shape, doc

_Text = Annotated[str, Field(max_length=200)]
_Texts = Annotated[list[_Text], Field(max_length=32)]
_USEFUL = "The tiles that would lower the shanten (进张)."
_COPIES = "How many copies of the useful tiles are outside the tiles given."


def _as_list(typed: object) -> object:
    return [typed] if isinstance(typed, str) else typed


def _read_hand(typed: list[str]) -> list[str]:
    tiles = in_order(read_tiles(typed))
    if len(tiles) % 3 == 0 or len(tiles) > hands.FULL_HAND + 1:
        raise ValueError(
            f"a hand has 13 or 14 tiles, less three for each meld, and this one has {len(tiles)}. "
            "Give the concealed tiles only"
        )
    for tile in tiles:
        if tiles.count(tile) > COPIES:
            raise ValueError(f"there are only four of each tile, and this hand has {tiles.count(tile)} of {tile}")
    return tiles


class HandQuestion(Input):
    """A hand to analyze."""

    tiles: Annotated[
        _Texts,
        # A union would answer one mistake with an error for each of its members.
        BeforeValidator(_as_list, json_schema_input_type=_Texts | _Text),
        doc(
            "The concealed tiles, 3n+1 or 3n+2 of them, as a list or as one string. Missing sets count as melded.",
            examples=["123m 456p 789s 11z 46m"],
        ),
        AfterValidator(_read_hand),
    ]


class DiscardAnalysis(Shape):
    """The hand after one discard."""

    tile: Tile
    shanten: int
    useful: Annotated[list[Tile], doc(f"{_USEFUL} At shanten 0 these are the waits.")]
    useful_count: Annotated[int, doc(_COPIES)]


class HandAnalysis(Shape):
    """How far a hand is from winning, and what brings it nearer."""

    tiles: Annotated[list[Tile], doc("The hand as it was read, sorted.")]
    shanten: Annotated[int, doc("Tiles to change before the hand is ready (向听数): 0 is ready, and -1 is a win.")]
    waits: Annotated[list[Tile], doc("The tiles that complete 3n+1 tiles (听牌). For 3n+2 tiles, see `discards`.")]
    useful: Annotated[list[Tile], doc(f"{_USEFUL} For 3n+2 tiles, see `discards`.")]
    useful_count: Annotated[int, doc(_COPIES)]
    discards: Annotated[
        list[DiscardAnalysis],
        doc("For 3n+2 tiles, each discard: lowest shanten first, then the highest `usefulCount`."),
    ]


def analyze_hand(question: HandQuestion) -> HandAnalysis:
    """Analyze a Mahjong hand

    Gives the shanten (向听数) toward four sets and a pair, seven pairs or thirteen orphans, and the waits of a
    ready hand. For a hand that must discard, it gives each discard's shanten and useful tiles.
    A hand never waits on a fifth copy of a tile.
    """
    counts = count(question.tiles)
    must_discard = len(question.tiles) % 3 == 2
    useful = [] if must_discard else hands.useful_tiles(counts)
    discards = [_after(kind, rest, counts) for kind, rest in hands.after_each_discard(counts)] if must_discard else []
    return HandAnalysis(
        tiles=question.tiles,
        shanten=hands.shanten(counts),
        waits=[] if must_discard else hands.waits(counts),
        useful=[KINDS[kind] for kind in useful],
        useful_count=_copies_outside(counts, useful),
        discards=sorted(discards, key=lambda discard: (discard.shanten, -discard.useful_count)),
    )


def _after(discarded: int, rest: Counts, given: Counts) -> DiscardAnalysis:
    useful = hands.useful_tiles(rest)
    return DiscardAnalysis(
        tile=KINDS[discarded],
        shanten=hands.shanten(rest),
        useful=[KINDS[kind] for kind in useful],
        useful_count=_copies_outside(given, useful),
    )


def _copies_outside(counts: Counts, kinds: list[int]) -> int:
    return sum(COPIES - counts[kind] for kind in kinds)


ANALYSIS = Lookup(
    method="POST",
    path="analysis",
    operation_id="analyzeHand",
    question_type=HandQuestion,
    answer_type=HandAnalysis,
    answer=analyze_hand,
)
