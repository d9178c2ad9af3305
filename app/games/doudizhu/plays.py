"""The 14 kinds of play: what some cards make, what beats what, and every play that a hand can make."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import combinations
from typing import Annotated, Literal, NamedTuple

from app.games.actions import Option
from app.games.doudizhu.cards import DOUDIZHU_BOTTOM_SIZE, DOUDIZHU_HAND_SIZE, POINTS
from app.games.doudizhu.counts import (
    CARRY,
    CHAIN_RANKS,
    EVERY_RANK,
    JOKERS,
    UNIT,
    Counts,
    at_least,
    count_cards,
    ranks_of,
    size_of,
    units_of,
)
from app.wire import doc

MAX_PLAY_SIZE = DOUDIZHU_HAND_SIZE + DOUDIZHU_BOTTOM_SIZE

Kind = Literal[
    "single",
    "pair",
    "trio",
    "trioSingle",
    "trioPair",
    "straight",
    "pairChain",
    "airplane",
    "airplaneSingles",
    "airplanePairs",
    "fourSingles",
    "fourPairs",
    "bomb",
    "rocket",
]


class Pattern(NamedTuple):
    """A body of `width` cards of each rank in a run, with `kickers` groups of `kicker_width` cards for each rank."""

    width: int
    lengths: range = range(1, 2)
    kickers: int = 0
    kicker_width: int = 0


PATTERNS: dict[Kind, Pattern] = {
    "single": Pattern(1),
    "pair": Pattern(2),
    "trio": Pattern(3),
    "trioSingle": Pattern(3, kickers=1, kicker_width=1),
    "trioPair": Pattern(3, kickers=1, kicker_width=2),
    "straight": Pattern(1, range(5, 13)),
    "pairChain": Pattern(2, range(3, 11)),
    "airplane": Pattern(3, range(2, 7)),
    "airplaneSingles": Pattern(3, range(2, 6), kickers=1, kicker_width=1),
    "airplanePairs": Pattern(3, range(2, 5), kickers=1, kicker_width=2),
    "fourSingles": Pattern(4, kickers=2, kicker_width=1),
    "fourPairs": Pattern(4, kickers=2, kicker_width=2),
    "bomb": Pattern(4),
    "rocket": Pattern(1, range(2, 3)),
}
BOMBS = frozenset[Kind]({"bomb", "rocket"})
BOMB_COUNTS = frozenset({JOKERS, *(4 * unit for unit in units_of(EVERY_RANK - JOKERS))})


class Play(Option):
    """Play cards (出牌)."""

    type: Literal["play"] = "play"
    kind: Kind
    cards: Annotated[
        list[str],
        doc(
            "The body, lowest first, and then the kickers. Bare ranks in a hint; once played, the cards' ids.",
            examples=[["5", "5"]],
        ),
    ]

    @cached_property
    def counts(self) -> Counts:
        return count_cards(self.cards)

    @cached_property
    def point(self) -> int:
        """The lowest point of the body."""
        return POINTS[self.cards[0]]

    @cached_property
    def length(self) -> int:
        """How many ranks the body has."""
        width, _, kickers, kicker_width = PATTERNS[self.kind]
        return len(self.cards) // (width + kickers * kicker_width)


def beats(play: Play, other: Play) -> bool:
    if play.kind == other.kind:
        return play.length == other.length and play.point > other.point
    return play.kind in BOMBS and other.kind != "rocket"


class _Plays(dict[Counts, Play | None]):
    """Makes each of the 27,471 plays when it is first needed. Misses are not kept, as there is no end to them."""

    def __missing__(self, cards: Counts) -> Play | None:
        if reading := _read(cards):
            kind, body = reading
            return self.setdefault(cards, Play(kind=kind, cards=ranks_of(body) + ranks_of(cards - body)))
        return None


classify = _Plays().__getitem__
"""The one shared play that some counts make, or None."""


def _read(cards: Counts) -> tuple[Kind, Counts] | None:
    """The kind and the body."""
    if cards == JOKERS:
        return "rocket", cards
    for kind, width, length, kicker_width in _candidates(size_of(cards)):
        for run in _runs(at_least(cards, width), length):
            if _may_kick(cards - run * width, kicker_width, run):
                return kind, run * width
    return None


@cache
def _candidates(size: int) -> list[tuple[Kind, int, int, int]]:
    """The kinds that can have so many cards, each with its width, length and kicker width."""
    return [
        (kind, width, length, kicker_width)
        for kind, (width, lengths, kickers, kicker_width) in PATTERNS.items()
        for length in lengths
        if length * (width + kickers * kicker_width) == size and kind != "rocket"
    ]


def _may_kick(kickers: Counts, width: int, run: Counts) -> bool:
    ranks = at_least(kickers, 1)
    if ranks & run:
        return False
    if width == 2:
        return kickers == 2 * ranks
    neighbours = (run << 4 | run >> 4) & CHAIN_RANKS
    return not (ranks & JOKERS == JOKERS or at_least(kickers, 4) or at_least(kickers, 3) & neighbours)


def _runs(ranks: Counts, length: int) -> list[Counts]:
    """Every `length` ranks in a row within a rank set, lowest first."""
    if length == 1:
        return units_of(ranks)
    starts = ranks = ranks & CHAIN_RANKS
    for step in range(1, length):
        starts &= ranks >> 4 * step
    return [_run(start, length) for start in units_of(starts)]


def _run(start: Counts, length: int) -> Counts:
    return start * (EVERY_RANK & (1 << 4 * length) - 1)


def legal_plays(hand: Counts, to_beat: Play | None = None) -> list[Play]:
    """Every distinct play of the hand that leads, or that beats `to_beat`: weakest first within a kind, bombs last."""
    fours = hand >> 2 & EVERY_RANK
    if to_beat is None:
        plays = _leads(hand, fours)
    else:
        kind = to_beat.kind
        width, _, kickers, _ = PATTERNS[kind]
        # `at_least`, written out: most moves of a game pass through here.
        higher = (hand + CARRY[width]) >> 3 & _ABOVE[to_beat.point]
        if kind == "bomb":
            plays, fours = [], higher
        elif kind == "rocket":
            return []
        elif not higher:
            plays = []
        elif kickers:
            plays = _with_kickers(hand, kind, _runs(higher, to_beat.length))
        elif to_beat.length == 1:
            plays = [*_alike(width, higher & _LOW), *_alike(width, higher & _HIGH)]
        else:
            plays = _plays_of([run * width for run in _runs(higher, to_beat.length)])
    if fours:
        plays += _alike(4, fours)
    if hand >= JOKERS:
        plays += _ROCKET
    return plays


def _leads(hand: Counts, fours: Counts) -> list[Play]:
    ones, twos, threes = at_least(hand, 1), at_least(hand, 2), at_least(hand, 3)
    plays = [*_alike(1, ones & _LOW), *_alike(1, ones & _HIGH), *_alike(2, twos & _LOW), *_alike(2, twos & _HIGH)]
    if threes:
        plays += _alike(3, threes)
        trios = units_of(threes)
        plays += _with_kickers(hand, "trioSingle", trios)
        plays += _with_kickers(hand, "trioPair", trios)
    ones, twos, threes = ones & CHAIN_RANKS, twos & CHAIN_RANKS, threes & CHAIN_RANKS
    if starts := ones & ones >> 4 & ones >> 8 & ones >> 12 & ones >> 16:
        plays += _chains("straight", starts)
    if starts := twos & twos >> 4 & twos >> 8:
        plays += _chains("pairChain", starts)
    if starts := threes & threes >> 4:
        airplanes = _chains("airplane", starts)
        plays += airplanes
        for kind in ("airplaneSingles", "airplanePairs"):
            runs = [airplane.counts // 3 for airplane in airplanes if airplane.length in PATTERNS[kind].lengths]
            plays += _with_kickers(hand, kind, runs)
    if fours:
        plays += _with_kickers(hand, "fourSingles", units_of(fours))
        plays += _with_kickers(hand, "fourPairs", units_of(fours))
    return plays


def _with_kickers(hand: Counts, kind: Kind, runs: list[Counts]) -> list[Play]:
    width, _, kickers, kicker_width = PATTERNS[kind]
    held = at_least(hand, kicker_width)
    plays: list[Play] = []
    for run in runs:
        body, spare, wanted = run * width, held & ~run, kickers * run.bit_count()
        if wanted == 1:
            plays += _alike(kicker_width, spare & _LOW, body)
            plays += _alike(kicker_width, spare & _HIGH, body)
            continue
        # `classify` has the last word on kickers.
        once = units_of(spare * kicker_width)
        twice = units_of(at_least(hand, 2) & ~run) if kicker_width == 1 else []
        if wanted == 2:
            # Highest first is already in order, backwards, which makes the sort cheap.
            candidates = [body + high + low for high, low in combinations(reversed(once), 2)]
            plays += filter(None, map(classify, sorted(candidates + [body + 2 * unit for unit in twice])))
        else:
            pool = once + twice + (units_of(at_least(hand, 3) & ~run) if twice else [])
            found = map(classify, sorted({sum(chosen, body) for chosen in combinations(pool, wanted)}))
            # A trio that extends the run makes a plain airplane.
            plays += [play for play in found if play and play.kind == kind]
    return plays


def _plays_of(candidates: list[Counts]) -> list[Play]:
    return list(filter(None, map(classify, candidates)))


# These two caches are keyed by rank sets and not by hands, so they stay small and serve hands never seen before.
# Where a set can be large it is looked up in two halves.
_LOW = EVERY_RANK & UNIT[10] - 1
_HIGH = EVERY_RANK - _LOW
_ABOVE = {point: EVERY_RANK & -16 * unit for point, unit in UNIT.items()}
_ROCKET = _plays_of([JOKERS])


@cache
def _alike(width: int, ranks: Counts, body: Counts = 0) -> Sequence[Play]:
    """For each rank, `width` cards of it added to `body`."""
    return tuple(_plays_of([body + width * unit for unit in units_of(ranks)]))


@cache
def _chains(kind: Kind, starts: Counts) -> Sequence[Play]:
    """Every chain of a kind, given the ranks at which its shortest ones start."""
    width, lengths, _, _ = PATTERNS[kind]
    bodies = []
    for length in lengths:
        bodies += [width * _run(start, length) for start in units_of(starts)]
        starts &= starts >> 4
    return tuple(_plays_of(bodies))
