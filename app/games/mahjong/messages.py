"""Mahjong's shapes on the wire."""

from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from app.games.actions import Action, Option, Pass
from app.games.mahjong.tiles import read_tile
from app.wire import Input, Shape, doc, spelt

Tile = Annotated[str, Field(pattern="^([1-9][mps]|[1-7]z)$", examples=["5m"])]
TypedTile = Annotated[str, Field(max_length=32, examples=["5m"]), AfterValidator(read_tile)]

GangKind = Literal["exposed", "added", "concealed"]
HuKind = Literal["discard", "selfDraw", "heavenly", "kongBloom", "robKong"]
Pattern = Literal[
    "heavenly",
    "earthly",
    "fullFlush",
    "allHonors",
    "fourConcealedPungs",
    "fourKongs",
    "bigThreeDragons",
    "bigFourWinds",
    "littleFourWinds",
    "sevenPairs",
    "thirteenOrphans",
]

_GANG_KINDS = "`exposed` (明杠) on a discard, `added` (补杠) to the seat's own peng, or `concealed` (暗杠)."
_HU_KINDS = (
    "`discard` (点炮), `selfDraw` (自摸), `heavenly` (天胡, the dealer's first 14 tiles), "
    "`kongBloom` (杠上花, a kong's replacement) or `robKong` (抢杠胡, another seat's added kong)."
)
_AS_TYPED = "As people type it: `5m`, `5M`, `五万`, `中`. May be left out if the hint leaves no choice."


class MahjongRules(Input):
    """The rules of a Mahjong table."""

    ruleset: Annotated[
        Literal["tuidaohu"],
        doc("推倒胡: no chi, several winners on one tile, and the round ends at the first win."),
        spelt("tuidaohu", 推倒胡="tuidaohu", 推倒和="tuidaohu"),
    ] = "tuidaohu"


class Discard(Option):
    """Discard a tile (出牌)."""

    type: Literal["discard"] = "discard"
    tile: Tile


class Peng(Option):
    """Take a discard to make three alike (碰)."""

    type: Literal["peng"] = "peng"
    tile: Tile


class Gang(Option):
    """Declare four alike (杠), and draw a replacement."""

    type: Literal["gang"] = "gang"
    tile: Annotated[Tile | None, doc("Null for another seat's concealed kong.")]
    kind: Annotated[GangKind, doc(_GANG_KINDS)]


class Hu(Option):
    """Win (胡)."""

    type: Literal["hu"] = "hu"
    tile: Annotated[Tile, doc("The tile that completes the hand.")]
    kind: Annotated[HuKind, doc(_HU_KINDS)]


class DiscardAction(Action):
    """Discard a tile (出牌)."""

    type: Literal["discard"]
    tile: Annotated[TypedTile | None, doc(_AS_TYPED)] = None


class PengAction(Action):
    """Take a discard to make three alike (碰)."""

    type: Literal["peng"]
    tile: Annotated[TypedTile | None, doc(_AS_TYPED)] = None


class GangAction(Action):
    """Declare four alike (杠), and draw a replacement."""

    type: Literal["gang"]
    tile: Annotated[TypedTile | None, doc(_AS_TYPED)] = None
    kind: Annotated[
        GangKind | None,
        doc(f"Never needed. {_GANG_KINDS}"),
        spelt("exposed", "added", "concealed", 明杠="exposed", 补杠="added", 加杠="added", 暗杠="concealed"),
    ] = None


class HuAction(Action):
    """Win (胡)."""

    type: Literal["hu"]
    tile: Annotated[TypedTile | None, doc(_AS_TYPED)] = None
    kind: Annotated[
        HuKind | None,
        doc(f"Never needed. {_HU_KINDS}"),
        spelt(
            *get_args(HuKind), 点炮="discard", 自摸="selfDraw", 天胡="heavenly", 杠上花="kongBloom", 抢杠胡="robKong"
        ),
    ] = None


class Meld(Shape):
    """A peng or a kong on the table (副露)."""

    kind: Annotated[Literal["peng", GangKind], doc(f"`peng`, or a kong: {_GANG_KINDS}")]
    tile: Annotated[Tile | None, doc("Null for another seat's concealed kong, until the round is settled.")]
    from_seat: Annotated[int | None, doc("Whose discard was taken. Null for a concealed kong.")]


class TileSet(Shape):
    """One part of a winning hand."""

    kind: Annotated[
        Literal["run", "pung", "kong", "pair", "orphans"],
        doc("顺子, 刻子, 杠, 对子, or all fourteen tiles of 十三幺."),
    ]
    tiles: list[Tile]
    concealed: Annotated[bool, doc("False if one of its tiles came from another seat.")]


class WinningHand(Shape):
    """How one seat won."""

    seat: int
    kind: Annotated[HuKind, doc(_HU_KINDS)]
    tile: Annotated[Tile, doc("The tile that completed the hand.")]
    from_seat: Annotated[int | None, doc("The seat that gave the tile up. Null if the winner drew it.")]
    sets: Annotated[list[TileSet], doc("The whole hand with that tile: the melds, then the rest.")]
    patterns: Annotated[
        list[Pattern],
        doc(
            "The big hands that it is; empty for a plain hand (平胡). The values stand for, in order: "
            "天胡, 地胡, 清一色, 字一色, 四暗刻, 四杠, 大三元, 大四喜, 小四喜, 七对, 十三幺."
        ),
    ]
    value: Annotated[int, doc("V in the scoring table: 1 for a plain hand, 2 for a big one.")]


class MahjongResult(Shape):
    """How a round of Mahjong ended."""

    game: Literal["mahjong"] = "mahjong"
    wins: Annotated[list[WinningHand], doc("By seat number. Empty if the wall ran out (流局).")]
    melds: Annotated[list[list[Meld]], doc("By seat, with concealed kongs shown.")]
    next_dealer: int


class LastDiscard(Shape):
    """The newest discard."""

    seat: int
    tile: Tile


class MahjongRound(Shape):
    """A round of Mahjong as one seat, or a spectator, may know it."""

    game: Literal["mahjong"] = "mahjong"
    phase: Annotated[
        Literal["turn", "claim", "settled"],
        doc("`claim` follows every discard and added kong, whether or not anyone can claim."),
    ]
    dealer: Annotated[int, doc("The seat that drew first (庄家).")]
    turn: Annotated[int | None, doc("The seat that must act, in phase `turn`.")]
    wall_count: Annotated[int, doc("Tiles left to draw.")]
    hand_sizes: Annotated[list[int], doc("Concealed tiles, by seat.")]
    melds: Annotated[list[list[Meld]], doc("By seat, oldest first.")]
    discards: Annotated[list[list[Tile]], doc("By seat, oldest first, without those taken for a meld.")]
    last_discard: Annotated[LastDiscard | None, doc("Null before the first, and once it is taken for a meld.")]
    seat: Annotated[int | None, doc("The viewer's seat. Null for a spectator.")]
    hand: Annotated[list[Tile] | None, doc("The viewer's concealed tiles, sorted, with `drawn`. Null for a spectator.")]
    drawn: Annotated[Tile | None, doc("The tile that the viewer drew, until it has acted on it.")]
    waits: Annotated[list[Tile], doc("The tiles that complete the viewer's hand, leaving `drawn` aside (听牌提示).")]
    passed_value: Annotated[
        int, doc("过胡: the V of the best win that the viewer let go since its last draw, or 0. A claim must beat it.")
    ]
    pending: Annotated[
        Peng | Gang | Hu | Pass | None,
        doc("The viewer's own answer or added kong, while the claim window holds it."),
    ]
    result: Annotated[MahjongResult | None, doc("Null until the round is settled.")]
