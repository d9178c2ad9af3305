"""The 54 cards, and the order in which Doudizhu ranks them: 3 to A, then 2, then the jokers."""

from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Annotated, Any, Literal, cast, get_args

from app.games.shuffle import RandomProvider
from app.wire import Shape, doc

DoudizhuSuit = Literal["♠", "♥", "♣", "♦"]

SMALL_JOKER_POINT = 16
BIG_JOKER_POINT = 17
MIN_CHAIN_POINT = 3
MAX_CHAIN_POINT = 14

DOUDIZHU_DECK_SIZE = 54
DOUDIZHU_HAND_SIZE = 17
DOUDIZHU_BOTTOM_SIZE = 3
DOUDIZHU_PLAYER_COUNT = 3
DOUDIZHU_SUITS: tuple[DoudizhuSuit, ...] = get_args(DoudizhuSuit)
DOUDIZHU_RANKS = ("3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2")

_LETTERS = {11: "J", 12: "Q", 13: "K", 14: "A", 15: "2"}


class DoudizhuCardData(Shape):
    """What Doudizhu knows of a card."""

    point: Annotated[int, doc("Strength: 3 to 10, J 11, Q 12, K 13, A 14, 2 15, small joker 16, big joker 17.")]
    is_joker: bool


class DoudizhuCard(Shape):
    """One of the 54 cards. Everywhere else on the wire, a card is its `id`."""

    id: Annotated[str, doc("The same in every deck.", examples=["ddz-♥-A", "ddz-BJ"])]
    type: Literal["standard", "joker"]
    suit: Annotated[DoudizhuSuit | None, doc("Null for a joker.")] = None
    rank: Annotated[str | None, doc("`3` to `10`, `J`, `Q`, `K`, `A`, `2`, `SJ` (小王) or `BJ` (大王).")] = None
    value: Annotated[int, doc("The same as `data.point`.")]
    tags: Annotated[list[str], doc("The suit, or `joker`, and then the rank.")]
    data: DoudizhuCardData


def get_point(card: object) -> int:
    """The card's strength, or 0 if the card, its data or its point is missing."""
    point: int | None = _field(_field(card, "data"), "point")
    return 0 if point is None else point


def can_chain(point: int) -> bool:
    """Whether the point may be part of a straight, a pair chain or an airplane."""
    return MIN_CHAIN_POINT <= point <= MAX_CHAIN_POINT


def as_doudizhu_card(card: object) -> DoudizhuCard | None:
    """The card itself if its `data` has a point and a joker flag, whatever its `type`. Mappings count as objects."""
    data = _field(card, "data")
    if isinstance(data, str | bytes | Number):
        return None
    if _has(data, "point") and (_has(data, "is_joker") or _has(data, "isJoker")):
        return cast(DoudizhuCard, card)
    return None


def doudizhu_card_face(card: object) -> str:
    """The label that people read, such as `♥A` or `BJ`. A missing suit shows as `?`."""
    point, data = get_point(card), _field(card, "data")
    if _field(data, "is_joker") or _field(data, "isJoker"):
        return _joker_label(point)
    return f"{_field(card, 'suit') or '?'}{rank_label(point)}"


def rank_label(point: int) -> str:
    """`J`, `Q`, `K`, `A` and `2` for 11 to 15; any other point as its digits."""
    return _LETTERS.get(point, str(point))


def create_doudizhu_cards() -> list[DoudizhuCard]:
    """A new deck in canonical order: by rank, each rank by suit, then the small and the big joker."""
    points = range(MIN_CHAIN_POINT, SMALL_JOKER_POINT)
    suited = [_make_suited_card(suit, point) for point in points for suit in DOUDIZHU_SUITS]
    return [*suited, _make_joker_card(SMALL_JOKER_POINT), _make_joker_card(BIG_JOKER_POINT)]


def create_shuffled_doudizhu_deck(random: RandomProvider) -> list[DoudizhuCard]:
    """A new deck in the order that `random` gives it."""
    return random.shuffle(create_doudizhu_cards())


def _make_suited_card(suit: DoudizhuSuit, point: int) -> DoudizhuCard:
    rank, data = rank_label(point), DoudizhuCardData(point=point, is_joker=False)
    return DoudizhuCard(
        id=f"ddz-{suit}-{rank}", type="standard", suit=suit, rank=rank, value=point, tags=[suit, rank], data=data
    )


def _make_joker_card(point: int) -> DoudizhuCard:
    rank, data = _joker_label(point), DoudizhuCardData(point=point, is_joker=True)
    return DoudizhuCard(id=f"ddz-{rank}", type="joker", rank=rank, value=point, tags=["joker", rank], data=data)


def _joker_label(point: int) -> str:
    return "BJ" if point == BIG_JOKER_POINT else "SJ"


def _field(holder: object, name: str) -> Any:
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)


def _has(holder: object, name: str) -> bool:
    return name in holder if isinstance(holder, Mapping) else hasattr(holder, name)


CARDS = {card.id: card for card in create_doudizhu_cards()}
CARD_IDS = tuple(CARDS)
RANKS = {get_point(card): card.rank or "" for card in CARDS.values()}
"""The bare rank of each point, jokers included."""
POINTS = {card.id: get_point(card) for card in CARDS.values()} | {rank: point for point, rank in RANKS.items()}
"""The point of each id and each bare rank."""
_POSITION = {card: index for index, card in enumerate(CARD_IDS)}


def in_order(ids: Iterable[str]) -> list[str]:
    """Card ids in canonical order."""
    return sorted(ids, key=_POSITION.__getitem__)
