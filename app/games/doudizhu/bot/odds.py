"""Counts cards (记牌): the chance that another hand can beat a play, in parts of `SURE`."""

from app.games.doudizhu.bot.board import LONGEST_CHAIN, RANK_COUNT, SMALL_JOKER, count

SURE = 256

# Odds are a list with these fields, the first two + 16 * (width - 1) + rank.
HAS = 0  # the chance of `width` cards of the rank
TOPS = 64  # the chance of `width` alike above the rank
HAS_BOMB = 128
SIZE = 129


def odds_of(known: int, size: int, drawn: int, pool: int, pool_size: int) -> list[int]:
    """The odds for a hand of `size` cards: the `known` ones, and `drawn` more from the pool."""
    # at_least[5 * copies + n]: the chance of drawing n or more of a rank with that many copies in the pool
    at_least = [0] * 25
    for copies in range(min(4, pool_size) + 1):
        chance = 0
        for hits in range(copies, -1, -1):
            ways = all_ways = 1
            for card in range(copies):
                ways *= drawn - card if card < hits else pool_size - drawn - (card - hits)
                all_ways *= pool_size - card
            for card in range(hits):
                ways = ways * (copies - card) // (card + 1)
            chance += ways
            at_least[5 * copies + hits] = -(-SURE * chance // all_ways)

    odds = [0] * (SIZE + 1)
    for width in range(1, 5):
        above = 0
        for rank in range(RANK_COUNT - 1, -1, -1):
            has = at_least[5 * (pool >> 4 * rank & 15) + max(0, width - (known >> 4 * rank & 15))]
            odds[HAS + 16 * (width - 1) + rank], odds[TOPS + 16 * (width - 1) + rank] = has, above
            above = either(above, has)
    jokers = count(known + pool, SMALL_JOKER) + count(known + pool, SMALL_JOKER + 1)
    rocket = odds[HAS + SMALL_JOKER] * odds[HAS + SMALL_JOKER + 1] // SURE if jokers == 2 <= size else 0
    odds[HAS_BOMB] = either(either(odds[HAS + 48], odds[TOPS + 48]), rocket)
    odds[SIZE] = size
    return odds


def either(chance: int, other: int) -> int:
    return chance + other - chance * other // SURE


def beat_chance(odds: list[int], width: int, length: int, low: int) -> int:
    """Of a higher body of the same shape. Bombs on other kinds are not counted."""
    if width * length > odds[SIZE]:
        return 0
    if length == 1:
        return odds[TOPS + 16 * (width - 1) + low]
    chance = 0
    for start in range(low + 1, LONGEST_CHAIN - length + 1):
        whole = SURE
        for rank in range(start, start + length):
            whole = whole * odds[HAS + 16 * (width - 1) + rank] // SURE
        chance = either(chance, whole)
    return chance
