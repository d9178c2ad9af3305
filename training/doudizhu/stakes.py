"""Finds how strong a hand must be to bid, call, rob or double.

Each deal is played out with every seat as landlord, so the score of any auction is known. Then each threshold moves to
where the bolder option starts to pay against the other seats' thresholds, until they settle. A hand bids 1 point
where it would call, and 3 where it would rob.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from app.games.actions import PASS, Option
from app.games.doudizhu.bidding import Auction
from app.games.doudizhu.bot.board import BOMBS, LED, LEFT, move_size
from app.games.doudizhu.bot.evaluator import UNIT
from app.games.doudizhu.bot.features import BIDDER
from app.games.doudizhu.bot.stakes import boldest, name_of
from app.games.doudizhu.messages import DOUBLE
from training.doudizhu.selfplay import ROUNDS_AT_ONCE, Learner, best_moves
from training.doudizhu.tables import Tables, shuffled

PASSES = 8
Thresholds = dict[str, float]
Gain = tuple[str, float, float]
"""A threshold's name, a hand's strength, and what the option gained over a pass."""


class Deal(NamedTuple):
    """By landlord's seat: the strength of each role and of the bidder, and what a peasant pays at a bid of 1."""

    strengths: list[list[float]]
    stakes: list[int]


def calibrate(learner: Learner, deal_count: int) -> dict[str, int]:
    deals = [deal for _ in range(0, deal_count, ROUNDS_AT_ONCE) for deal in _play_deals(learner)]
    thresholds: Thresholds = defaultdict(float)
    for _ in range(PASSES):
        gains = defaultdict(list)
        for deal in deals:
            for robbing in (False, True):
                for name, strength, gain in _gains(deal, robbing, thresholds):
                    gains[name].append((strength, gain))
        for name, pairs in gains.items():
            thresholds[name] = (thresholds[name] + _break_even(pairs)) / 2
        # Left free, points settle on bids with hopeless hands, which pay only among seats that all bid so.
        low, high = thresholds["call"], thresholds["rob"]
        thresholds.update({"bid 1": low, "bid 2": (low + high) / 2, "bid 3": high})
    return {name: round(thresholds[name]) for name in sorted(thresholds)}


def _break_even(pairs: list[tuple[float, float]]) -> float:
    """The threshold that collects the most gain."""
    strengths, gains = np.array(sorted(pairs, reverse=True)).T
    return float(strengths[gains.cumsum().argmax()])


def _play_deals(learner: Learner) -> list[Deal]:
    hands, bottoms = shuffled(learner.rng, ROUNDS_AT_ONCE)
    strengths, stakes = [], []
    for landlord in range(3):
        tables = Tables(np.roll(hands, -landlord, axis=1), bottoms)
        seatings, rows = tables.deals()
        strengths.append(UNIT * learner.strength.scores(seatings, rows, np.arange(len(rows))).reshape(-1, 4))
        while len((offer := tables.offer())[0]):
            rounds, positions, moves, options, owners = offer
            tables.play(rounds, options[best_moves(learner.average.scores(positions, moves, owners), owners)])
        stakes.append([_stake(board) for board in tables.boards.tolist()])
    return list(map(Deal, np.stack(strengths, 1).tolist(), np.stack(stakes, 1).tolist()))


def _stake(board: list[int]) -> int:
    if board[LEFT] == 0:
        return 2 ** (board[BOMBS] + (board[LEFT + 1] == board[LEFT + 2] == 17))
    return -(2 ** (board[BOMBS] + (board[LEFT] + move_size(board[LED]) == 20)))


def _gains(deal: Deal, robbing: bool, thresholds: Thresholds) -> Iterator[Gain]:
    auction = Auction(robbing, 0)
    while (seat := auction.turn) is not None:
        if robbing:
            option = auction.options()[0]
            gain = _score(deal, auction, option, thresholds) - _score(deal, auction, PASS, thresholds)
            yield name_of(option, BIDDER, auction.bid), deal.strengths[seat][BIDDER], gain
        auction.take(_bid(deal, auction, thresholds))
    if auction.leader is None:
        return
    strengths, stake = deal.strengths[auction.leader], auction.bid * deal.stakes[auction.leader]
    doubles_back = strengths[0] >= thresholds[name_of(DOUBLE, 0, auction.bid)]
    for role in (1, 2):
        name = name_of(DOUBLE, role, auction.bid)
        yield name, strengths[role], -stake * (3 if doubles_back else 1)
        if strengths[role] >= thresholds[name]:
            yield name_of(DOUBLE, 0, auction.bid), strengths[0], 2 * stake


def _score(deal: Deal, auction: Auction, option: Option, thresholds: Thresholds) -> int:
    """What the seat in turn scores if it takes the option. A redeal is worth nothing."""
    seat, auction = auction.turn, Auction(auction.robbing, auction.opener, list(auction.bids))
    auction.take(option)
    while auction.turn is not None:
        auction.take(_bid(deal, auction, thresholds))
    if auction.leader is None:
        return 0
    return auction.bid * deal.stakes[auction.leader] * (2 if seat == auction.leader else -1)


def _bid(deal: Deal, auction: Auction, thresholds: Thresholds) -> Option:
    return boldest(auction.options(), deal.strengths[auction.turn][BIDDER], BIDDER, auction.bid, thresholds)
