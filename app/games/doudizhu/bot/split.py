"""Splits a hand into few plays (拆牌)."""

from app.games.doudizhu.bot.board import LONGEST_CHAIN, RANK_COUNT
from app.games.doudizhu.counts import CHAIN_RANKS, EVERY_RANK, JOKERS

# What it costs to have a group still to play, by its rank. One that wins the lead back costs less than nothing.
SINGLE_COST = (12, 12, 12, 11, 11, 11, 10, 9, 8, 7, 5, 2, -3, -6, -10)
PAIR_COST = (11, 11, 10, 10, 9, 8, 7, 6, 5, 3, 1, -2, -8)
TRIO_COST = (8, 8, 7, 7, 6, 5, 4, 3, 2, 1, -1, -3, -9)
BOMB_COST = -12
ROCKET_COST = -18

MAX_TRIES = 24
CHAIN_BITS = 10


def split(hand: int) -> tuple[int, int, int, int]:
    """The cheapest split's cost, the fewest plays of any split, and the cheapest split's chains and other groups.

    A chain is `width << 8 | length << 4 | lowest rank`, in `CHAIN_BITS` each. Kickers are left out of the groups.
    """
    best_cost, fewest, best_chains, best_groups = 999, 99, 0, 0
    # Each try has taken out some straights: the rest, the rank to go on from, and their cost, number and chains.
    tries = [(hand, 0, 0, 0, 0)]
    done = 0
    while done < len(tries):
        rest, start, spent, straights, taken = tries[done]
        done += 1
        cost, plays, chains, groups = split_without_straights(rest, taken)
        fewest = min(fewest, straights + plays)
        if spent + cost < best_cost:
            best_cost, best_chains, best_groups = spent + cost, chains, groups
        held = (rest | rest >> 1 | rest >> 2) & CHAIN_RANKS
        if not held & held >> 4 & held >> 8 & held >> 12 & held >> 16:
            continue
        singles = rest & ~(rest >> 1) & EVERY_RANK
        for low in range(start, LONGEST_CHAIN - 4):
            length, cards = 5, 0x11111 << 4 * low
            while held & cards == cards and len(tries) < MAX_TRIES:
                if cards & singles:
                    chain = taken << CHAIN_BITS | 1 << 8 | length << 4 | low
                    tries.append((rest - cards, low, spent + _chain_cost(1, length, low), straights + 1, chain))
                length, cards = length + 1, cards | cards << 4
    return best_cost, fewest, best_chains, best_groups


def split_without_straights(hand: int, chains: int) -> tuple[int, int, int, int]:
    """As `split`, adding to `chains`: runs of pairs and trios chain up, and trios carry the lowest loose cards."""
    cost = plays = loose = 0
    trios = hand & hand >> 1 & EVERY_RANK
    carriers = slots = trios % 15
    if hand & JOKERS == JOKERS:
        cost, plays = ROCKET_COST, 1
    groups, rank = hand, 0
    end = RANK_COUNT - 2 * plays
    while rank < end:
        width = hand >> 4 * rank & 15
        length = 1
        if width == 4:
            cost, plays, carriers = cost + BOMB_COST, plays + 1, carriers + 2
        elif width:
            while width > 1 and rank + length < LONGEST_CHAIN and hand >> 4 * (rank + length) & 15 == width:
                length += 1
            if width + length >= 5:
                cost, plays = cost + _chain_cost(width, length, rank), plays + 1
                chains = chains << CHAIN_BITS | width << 8 | length << 4 | rank
                groups &= ~((1 << 4 * length) - 1 << 4 * rank)
            elif width == 3:
                cost, plays = cost + TRIO_COST[rank], plays + 1
            else:
                length, loose = 1, loose + 1
                alone = SINGLE_COST[rank] if width == 1 else PAIR_COST[rank]
                if slots and alone > 0:
                    slots, groups = slots - 1, groups - (width << 4 * rank)
                else:
                    cost += alone
        rank += length
    return cost, plays + max(0, loose - carriers), chains, groups


def _chain_cost(width: int, length: int, low: int) -> int:
    return max(0, 11 - 2 * width - (low + length) // 2)
