"""What a hand is worth: the chance that it wins before another does, times what it would score.

A hand races the other three. With `outs` unseen tiles that advance it, it takes its next step in time with chance
outs / (outs + RIVALS), and winning takes one step more than its shanten. All arithmetic is in integers, so every
machine makes the same choice.
"""

from collections.abc import Iterator, Sequence

from app.games.mahjong import hands
from app.games.mahjong.tiles import KINDS, SUITS, Counts

SURE_WIN = 1 << 32
"""The worth of a plain hand that is certain to win."""

BY_DRAW = 4
"""The outs for one unseen copy of a tile that the seat must draw itself."""
BY_DISCARD = (18, 12, 9, 9, 9, 9, 9, 12, 18) * 3 + (18,) * 7
"""More outs, by kind, if the seat can win on a discard. Others part with terminals and honors most readily."""
RIVALS = 160
"""The outs of the other three hands together."""
BIG_HAND_PERCENT = 170
"""A big hand scores double, but a plain win is as good at sparing the seat from paying for someone else's."""
FALLBACK_PERCENT = 25
"""How much the plans other than the best add."""

# The outs that each plan usually has at shanten 0, 1, 2, 3, and 4 or more. They stand for steps that are not searched.
_USUAL_FOR_SETS = (80, 84, 120, 160, 200)
_USUAL_FOR_FLUSH = (72, 60, 72, 84, 96)
_WITHOUT_MELDS = (
    (hands.pairs_shanten, hands.useful_for_pairs, (40, 32, 52, 72, 88)),
    (hands.orphans_shanten, hands.useful_for_orphans, (44, 26, 38, 50, 62)),
)
_ANY_SUIT = range(len(KINDS))


class Prospects:
    """Values hands for one decision, given how many of each tile the seat has not seen."""

    def __init__(self, unseen: Counts) -> None:
        self._by_draw = [copies * BY_DRAW for copies in unseen]
        by_discard = [copies * outs for copies, outs in zip(unseen, BY_DISCARD, strict=True)]
        # A peng counts for less, since it can cost a draw and uses up a pair.
        self._by_peng = [outs * 2 // 3 for outs in by_discard]
        self._to_win = [drawn + claimed for drawn, claimed in zip(self._by_draw, by_discard, strict=True)]
        self._known: dict[tuple[bytes, int, range, int], int] = {}

    @property
    def work(self) -> int:
        """How many hands have been valued."""
        return len(self._known)

    def worth(self, counts: Counts, melded: Sequence[int], depth: int) -> int:
        """Of 3n+1 tiles beside melds of the kinds `melded`, searching `depth` steps ahead."""
        sets = sum(counts) // 3
        big = self._big_hands(counts, melded, depth, near=hands.sets_shanten(counts, sets) + 1)
        plans = [self._toward_sets(counts, sets, _ANY_SUIT, depth), *(w * BIG_HAND_PERCENT // 100 for w in big)]
        return max(plans) + (sum(plans) - max(plans)) * FALLBACK_PERCENT // 100

    def _big_hands(self, counts: Counts, melded: Sequence[int], depth: int, near: int) -> Iterator[int]:
        """The chances of the big hands whose shanten is at most `near`."""
        sets = sum(counts) // 3
        for suit in SUITS:
            if 3 * sets + 1 - sum(counts[suit.start : suit.stop]) <= near + 1 and all(kind in suit for kind in melded):
                one_suit = [held if kind in suit else 0 for kind, held in enumerate(counts)]
                if hands.sets_shanten(one_suit, sets) <= near:
                    yield self._toward_sets(one_suit, sets, suit, depth)
        for shanten_of, useful_for, usual in () if melded else _WITHOUT_MELDS:
            if (shanten := shanten_of(counts)) <= near:
                outs = self._by_draw if shanten else self._to_win
                yield _estimate(sum(outs[kind] for kind in useful_for(counts)), shanten, usual)

    def _toward_sets(self, counts: Counts, sets: int, kinds: range, depth: int) -> int:
        """The chance of making `sets` sets and a pair out of `kinds`. `counts` leaves out all other tiles."""
        key = bytes(counts), sets, kinds, depth
        if key not in self._known:
            self._known[key] = self._search(counts, sets, kinds, depth)
        return self._known[key]

    def _search(self, counts: Counts, sets: int, kinds: range, depth: int) -> int:
        shanten = hands.sets_shanten(counts, sets)
        useful = [kind for kind in hands.useful_for_sets(counts, sets) if self._by_draw[kind] and kind in kinds]
        if shanten == hands.READY:
            return _estimate(sum(self._to_win[kind] for kind in useful), shanten, ())
        pengs = [
            kind
            for kind in useful
            if counts[kind] == 2 and hands.sets_shanten(hands.changed(counts, kind, -2), sets - 1) < shanten
        ]
        outs = sum(self._by_draw[kind] for kind in useful) + sum(self._by_peng[kind] for kind in pengs)
        if depth == 0:
            return _estimate(outs, shanten, _USUAL_FOR_SETS if kinds is _ANY_SUIT else _USUAL_FOR_FLUSH)
        steps = [(self._by_draw[kind], hands.changed(counts, kind, 1), sets) for kind in useful]
        steps += [(self._by_peng[kind], hands.changed(counts, kind, -2), sets - 1) for kind in pengs]
        ahead = sum(weight * self._after_discard(after, left, kinds, depth - 1) for weight, after, left in steps)
        return ahead // (outs + RIVALS)

    def _after_discard(self, counts: Counts, sets: int, kinds: range, depth: int) -> int:
        if sum(counts) < 3 * sets + 2:
            # The hand has a tile outside `kinds`, and that one goes.
            return self._toward_sets(counts, sets, kinds, depth)
        spare = hands.spare_for_sets(counts, sets)
        return max(self._toward_sets(hands.changed(counts, kind, -1), sets, kinds, depth) for kind in spare)


def _estimate(outs: int, shanten: int, usual: Sequence[int]) -> int:
    chance = SURE_WIN * outs // (outs + RIVALS)
    for step in range(shanten):
        later = usual[min(step, len(usual) - 1)]
        chance = chance * later // (later + RIVALS)
    return chance
