"""Doudizhu's rules, options, actions, event and result on the wire. `Play` is in `plays`, and the view in `view`."""

from typing import Annotated, Literal

from app.games.actions import Action, Option
from app.games.doudizhu.cards import CARDS, POINTS
from app.games.doudizhu.plays import Kind, Play
from app.games.doudizhu.reading import TypedCards
from app.games.protocol import Event
from app.wire import NUMERIC, Input, Shape, doc, spelt

MAX_BID = 3

KIND_NAMES: dict[Kind, str] = {
    "single": "单张",
    "pair": "对子",
    "trio": "三张",
    "trioSingle": "三带一",
    "trioPair": "三带二",
    "straight": "顺子",
    "pairChain": "连对",
    "airplane": "飞机",
    "airplaneSingles": "飞机带单",
    "airplanePairs": "飞机带对",
    "fourSingles": "四带二",
    "fourPairs": "四带两对",
    "bomb": "炸弹",
    "rocket": "王炸",
}


class DoudizhuRules(Input):
    """House rules for Doudizhu."""

    bidding: Annotated[
        Literal["points", "rob"],
        doc("`points`: seats bid 1 to 3 (叫分). `rob`: seats call and rob (叫地主, 抢地主)."),
        spelt("points", "rob", 叫分="points", 叫地主="rob", 抢地主="rob"),
    ] = "points"
    doubling: Annotated[bool, doc("Peasants may double their stakes, and the landlord may double back (加倍).")] = False
    max_multiplier: Annotated[
        Annotated[int, doc("The cap.", ge=1, le=1_000_000), NUMERIC] | None,
        doc("Caps what bombs and springs multiply (封顶). Bids and doubles are not capped.", examples=[16]),
    ] = None


class Bid(Option):
    """Bid to be landlord (叫分)."""

    type: Literal["bid"] = "bid"
    points: Annotated[int, doc("1 to 3.", examples=[2])]


class BidAction(Action):
    """Bid to be landlord (叫分)."""

    type: Literal["bid"]
    points: Annotated[
        Annotated[int, doc("1 to 3.", ge=1, le=MAX_BID), NUMERIC] | None,
        doc("Above the highest bid so far. May be left out when only 3 is left.", examples=[2]),
    ] = None


class Call(Option):
    """Be the first to ask to be landlord (叫地主)."""

    type: Literal["call"] = "call"


class CallAction(Action):
    """Be the first to ask to be landlord (叫地主)."""

    type: Literal["call"]


class Rob(Option):
    """Take the landlord's place, which doubles the bid (抢地主)."""

    type: Literal["rob"] = "rob"


class RobAction(Action):
    """Take the landlord's place, which doubles the bid (抢地主)."""

    type: Literal["rob"]


class Double(Option):
    """Double your stake with the landlord (加倍) or, as landlord, with each peasant who doubled."""

    type: Literal["double"] = "double"


class DoubleAction(Action):
    """Double your stake with the landlord (加倍) or, as landlord, with each peasant who doubled."""

    type: Literal["double"]


class PlayAction(Action):
    """Play cards (出牌): any that make one of the hint's plays."""

    type: Literal["play"]
    kind: Annotated[
        Kind | None,
        doc("Never needed beside `cards`. If given, it must be what they make."),
        spelt(*KIND_NAMES, 火箭="rocket", **{name: kind for kind, name in KIND_NAMES.items()}),
    ] = None
    cards: Annotated[
        TypedCards | None,
        doc(
            "Ids (`ddz-♠-3`), faces (`♠3`) or bare ranks (`3`) in any order, as a list or one string. For a bare rank "
            "the server picks a card from the hand. May be left out when the hint leaves no choice.",
            examples=[["5", "5"], "3 3 3 4"],
        ),
    ] = None

    def describes(self, option: Option) -> bool:
        if not isinstance(option, Play) or self.kind not in (None, option.kind):
            return False
        if self.cards is None:
            return True
        named = [card for card in self.cards if card in CARDS]
        same_ranks = sorted(POINTS[card] for card in self.cards) == sorted(POINTS[card] for card in option.cards)
        return same_ranks and len(named) == len(set(named).intersection(option.cards))


BIDS = tuple(Bid(points=points) for points in range(1, MAX_BID + 1))
CALL, ROB, DOUBLE = Call(), Rob(), Double()


class LandlordEvent(Event):
    """Bidding is over. The landlord (地主) adds the bottom (底牌) to its hand."""

    type: Literal["landlord"] = "landlord"
    seat: int
    bottom: Annotated[list[str], doc("The three cards' ids.", examples=[["ddz-♠-3", "ddz-♥-A", "ddz-BJ"]])]
    bid: Annotated[int, doc("1 to 3; with rob bidding 1, 2, 4 or 8.")]


class DoudizhuResult(Shape):
    """How a Doudizhu round was scored. A peasant's stake is `bid` × `multiplier`, and then the doubles."""

    game: Literal["doudizhu"] = "doudizhu"
    landlord: int
    landlord_won: bool
    bid: int
    bombs: Annotated[int, doc("Bombs played, counting the rocket.")]
    spring: Annotated[
        Literal["spring", "antiSpring"] | None,
        doc("`spring` (春天): no peasant played. `antiSpring` (反春): the landlord played only once and lost."),
    ]
    multiplier: Annotated[int, doc("2 for each bomb and for a spring, up to the table's `maxMultiplier`.")]
    doubles: Annotated[list[bool], doc("By seat, who doubled.")]
