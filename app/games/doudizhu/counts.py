"""A hand without its suits, packed into one int: four bits for each rank's count, the 3s lowest.

Hands add and subtract as ints. A *rank set* is a hand with at most one card of each rank.
"""

from collections.abc import Iterable

from app.games.doudizhu.cards import BIG_JOKER_POINT, MIN_CHAIN_POINT, POINTS, RANKS, SMALL_JOKER_POINT, can_chain

Counts = int

UNIT = {point: 1 << 4 * (point - MIN_CHAIN_POINT) for point in RANKS}
"""One card of each point."""
EVERY_RANK = sum(UNIT.values())
CHAIN_RANKS = sum(unit for point, unit in UNIT.items() if can_chain(point))
JOKERS = UNIT[SMALL_JOKER_POINT] + UNIT[BIG_JOKER_POINT]
FULL_DECK = 4 * (EVERY_RANK - JOKERS) + JOKERS

# Adding 8 - n carries into the top bit of just those ranks that have n cards or more.
CARRY = tuple((8 - n) * EVERY_RANK for n in range(6))
_TOP_BITS = CARRY[0]
_CARDS_IN_BYTE = bytes(sum(divmod(byte, 16)) for byte in range(256))
_RANK_OF = {UNIT[point]: rank for point, rank in RANKS.items()}
_UNIT_OF = {name: UNIT[point] for name, point in POINTS.items()}


def count_cards(cards: Iterable[str]) -> Counts:
    """Packs ids or bare ranks, at most seven of a rank."""
    return sum(map(_UNIT_OF.__getitem__, cards))


def size_of(hand: Counts) -> int:
    return sum(hand.to_bytes(8).translate(_CARDS_IN_BYTE))


def at_least(hand: Counts, n: int) -> Counts:
    """The set of ranks of which the hand has `n` or more."""
    return (hand + CARRY[n]) >> 3 & EVERY_RANK


def holds(hand: Counts, part: Counts) -> bool:
    return (hand + _TOP_BITS - part) & _TOP_BITS == _TOP_BITS


def units_of(rank_set: Counts) -> list[Counts]:
    """Each rank of the set by itself, lowest first."""
    units = []
    while rank_set:
        units.append(unit := rank_set & -rank_set)
        rank_set -= unit
    return units


def ranks_of(hand: Counts) -> list[str]:
    """The bare rank of every card, lowest first."""
    ranks: list[str] = []
    for unit in units_of(at_least(hand, 1)):
        ranks += [_RANK_OF[unit]] * (hand // unit & 15)
    return ranks
