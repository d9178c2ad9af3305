"""The strong bot: it takes its wins, and otherwise the option that leaves its hand worth most."""

from itertools import chain

from app.games.actions import PASS, Option
from app.games.mahjong import hands
from app.games.mahjong.bot.easy import hand_after
from app.games.mahjong.bot.prospects import SURE_WIN, Prospects
from app.games.mahjong.messages import Discard, Gang, Hu, MahjongRound, Peng
from app.games.mahjong.scoring import pay_for_kong
from app.games.mahjong.tiles import COPIES, INDEX, KINDS, SUITS, Counts, count
from app.games.protocol import Prompt

SEARCH_FROM_SHANTEN = 2
"""Hands further off than this are only estimated."""
SEARCHED_DISCARDS = 4
WORK_BUDGET = 250
"""Once this many hands are valued, no further discard is searched."""
POINT = SURE_WIN // 16
"""The worth of a point from a kong. It is set low because a drawn round voids it."""


def choose(view: MahjongRound, prompt: Prompt) -> Option:
    for option in prompt.options:
        if isinstance(option, Hu):
            return option
    assert view.seat is not None
    counts, melded = count(view.hand or ()), [INDEX[str(meld.tile)] for meld in view.melds[view.seat]]
    judge = _Judge(view, counts)
    valued: list[tuple[int, Option]]
    if view.phase == "claim":
        valued = [(judge.keeping(counts, melded), PASS)]
    else:
        worth, kind = judge.best_discard(counts, melded)
        valued = [(worth, Discard(tile=KINDS[kind]))]
    for option in prompt.options:
        if isinstance(option, Peng):
            worth, _ = judge.best_discard(hand_after(counts, option), [*melded, INDEX[option.tile]])
            valued.append((worth, option))
        elif isinstance(option, Gang):
            worth = judge.keeping(hand_after(counts, option), [*melded, INDEX[str(option.tile)]])
            valued.append((worth + POINT * _points(view, view.seat, option), option))
    return max(valued, key=lambda pair: pair[0])[1]


def _points(view: MahjongRound, seat: int, kong: Gang) -> int:
    discarder = view.last_discard.seat if view.last_discard else None
    return sum(payment.amount for payment in pay_for_kong(seat, kong.kind, discarder, kong.tile == view.drawn))


class _Judge:
    """Values all the options of one decision at the same depth."""

    def __init__(self, view: MahjongRound, counts: Counts) -> None:
        seen = count(chain(view.hand or (), *view.discards))
        for meld in chain(*view.melds):
            if meld.tile:
                seen[INDEX[meld.tile]] += 3 if meld.kind == "peng" else COPIES
        self._unseen = [COPIES - copies for copies in seen]
        self._prospects = Prospects(self._unseen)
        self._depth = 1 if hands.shanten(counts) <= SEARCH_FROM_SHANTEN else 0

    def keeping(self, counts: Counts, melded: list[int]) -> int:
        return self._prospects.worth(counts, melded, self._depth)

    def best_discard(self, counts: Counts, melded: list[int]) -> tuple[int, int]:
        """The worth of what is left, and the kind that goes."""
        estimated = [self._without(kind, counts, melded, 0) for kind, held in enumerate(counts) if held]
        searched: list[tuple[int, int]] = []
        for _, kind in sorted(estimated, reverse=True)[:SEARCHED_DISCARDS]:
            searched.append(self._without(kind, counts, melded, self._depth))
            if self._prospects.work > WORK_BUDGET:
                break
        return max(searched)

    def _without(self, kind: int, counts: Counts, melded: list[int], depth: int) -> tuple[int, int]:
        worth = self._prospects.worth(hands.changed(counts, kind, -1), melded, depth)
        # Among near equals, keep the tile that more unseen tiles would join.
        return worth - worth // 2000 * self._partners(kind), kind

    def _partners(self, kind: int) -> int:
        """Unseen tiles that would make part of a set with this one. Pairs and two-sided waits count double."""
        partners = 2 * self._unseen[kind]
        if kind not in SUITS[-1]:
            suit = SUITS[kind // 9]
            partners += sum(self._unseen[near] for near in (kind - 2, kind - 1, kind + 1, kind + 2) if near in suit)
            if kind in suit[1:-1]:
                partners += sum(self._unseen[near] for near in (kind - 1, kind + 1) if near in suit[1:-1])
        return partners
