"""Describes a position, and each move in it, to the evaluator: rows of small integers, in which `ONE` is typical."""

from app.games.doudizhu.bot.board import (
    BOMB,
    BOMBS,
    BOTTOM,
    DECLINED,
    HOLDER,
    LED,
    LEFT,
    PLAYED,
    RANK_COUNT,
    ROCKET,
    SMALL_JOKER,
    TO_BEAT,
    TURN,
    WIDTH,
    are_enemies,
    count,
    move_size,
    unseen_cards,
)
from app.games.doudizhu.bot.odds import HAS_BOMB, SIZE, SURE, TOPS, beat_chance, either, odds_of
from app.games.doudizhu.bot.split import CHAIN_BITS, split
from app.games.doudizhu.counts import FULL_DECK, JOKERS

ONE = 16
SIZE_STEPS = (1, 2, 3, 4, 5, 7, 10)
# By kind: singles, pairs, trios, straights, and the rest.
FAMILY = (0, 0, 1, 2, 2, 2, 3, 4, 4, 4, 4, 4, 4, 4, 4)

CARDS_WIDTH = 54
HAND_WIDTH = CARDS_WIDTH + 66
MOVE_WIDTH = HAND_WIDTH + 40
POSITION_WIDTH = CARDS_WIDTH + 130
SEATING_WIDTH = 4 + RANK_COUNT
BIDDER = 3
"""The role of a seat that has yet to learn who is landlord."""

Odds = list[int]


def hidden_odds(board: list[int], hand: int, role: int) -> Odds:
    """The odds for another role's hand, as the role in turn sees them."""
    bottom = 0 if board[TURN] == 0 else board[BOTTOM]
    shown = bottom % 15
    pool, pool_size = unseen_cards(board, hand) - bottom, -shown
    for step in range(1, 3):
        pool_size += board[LEFT + (board[TURN] + step) % 3]
    size = board[LEFT + role]
    if role == 0:
        return odds_of(bottom, size, size - shown, pool, pool_size)
    return odds_of(0, size, size, pool, pool_size)


def describe_position(row: bytearray, board: list[int], hand: int, after: Odds, before: Odds) -> None:
    """What all of a turn's moves share. `after` and `before` are the odds for the next and the previous role."""
    role, to_beat = board[TURN], board[TO_BEAT]
    at = _describe_cards(row, 0, unseen_cards(board, hand))
    row[at + role] = ONE
    if to_beat:
        row[at + 3 + (board[HOLDER] - role) % 3] = ONE
        row[at + 6] = ONE * (not are_enemies(role, board[HOLDER]))
        row[at + 7 + FAMILY[to_beat >> 8]] = ONE
        row[at + 12] = 2 * (to_beat & 15)
    else:
        row[at + 3] = ONE
    cost, fewest, _, _ = split(hand)
    row[at + 13], row[at + 14], row[at + 15] = _cost_level(cost), 4 * fewest, 8 * board[BOMBS]
    at += 16
    if role:
        for rank in range(RANK_COUNT):
            row[at + rank] = ONE * count(board[BOTTOM], rank)
    at += RANK_COUNT
    closest = 20
    for step in range(1, 3):
        other = (role + step) % 3
        at = _describe_other(row, at, board, other, after if step == 1 else before)
        if are_enemies(role, other):
            closest = min(closest, board[LEFT + other])
    at = _describe_size(row, at, closest)
    for width in range(3):
        row[at + width] = 2 * board[DECLINED + 3 * role + width]


def describe_move(row: bytearray, role: int, rest: int, move: int, after: Odds, before: Odds) -> None:
    """A move, and the hand that it leaves."""
    at = describe_hand(row, 0, role, rest, after, before)
    kind, length, low = move >> 8, move >> 4 & 15, move & 15
    row[at + kind] = ONE
    if move == 0:
        return
    row[at + 15 + low] = ONE
    size = move_size(move)
    row[at + 30], row[at + 31] = 2 * low, 4 * size
    for step in range(1, 3):
        odds = after if step == 1 else before
        chance = 0 if kind == ROCKET or size > odds[SIZE] else beat_chance(odds, WIDTH[kind], length, low)
        row[at + 31 + step] = _level(chance)
        # A hand of just this size would go out on it.
        row[at + 33 + step] = _level(chance) * (size == odds[SIZE])
        if are_enemies(role, (role + step) % 3):
            row[at + 36] = max(row[at + 36], _level(chance))
            row[at + 37] = max(row[at + 37], row[at + 33 + step])
    row[at + 38] = ONE * (row[at + 36] == 0)
    row[at + 39] = ONE * (kind >= BOMB)


def describe_deal(seating: bytearray, row: bytearray, role: int, hand: int, bottom: int) -> None:
    """A hand before the first play. A bidder's bottom is 0, and the landlord's hand includes it."""
    seating[role] = ONE
    for rank in range(RANK_COUNT):
        seating[4 + rank] = ONE * count(bottom, rank)
    odds = odds_of(0, 17, 17, FULL_DECK - hand, 34 if role == 0 else 37)
    describe_hand(row, 0, role % BIDDER, hand, odds, odds)


def describe_hand(row: bytearray, at: int, role: int, hand: int, after: Odds, before: Odds) -> int:
    """A hand's cards, its split, and how likely the other side is to beat each play of that split."""
    at = _describe_cards(row, at, hand)
    cost, fewest, chains, groups = split(hand)
    row[at], row[at + 1] = _cost_level(cost), 4 * fewest
    for plays in range(fewest, 7):
        row[at + 2 + plays] = ONE
    tally, singles, pairs, ends = at + 9, at + 17, at + 32, at + 45
    dangers = [0] * 4
    if hand & JOKERS == JOKERS:
        row[tally + 3] += ONE
        groups -= JOKERS
    for rank in range(RANK_COUNT):
        width = groups >> 4 * rank & 15
        if width == 4:
            row[tally + 3] += ONE
        elif width:
            row[tally + width - 1] += 8
            danger = _danger(role, after, before, width, 1, rank)
            dangers.append(danger)
            if width < 3:
                row[(singles if width == 1 else pairs) + rank] = ONE
                # Of the loose singles or pairs: the lowest one's danger, and the highest one's safety.
                row[ends + width - 1] = max(row[ends + width - 1], _level(danger))
                row[ends + width + 1] = ONE - _level(danger)
    while chains:
        row[tally + 4] += ONE
        dangers.append(_danger(role, after, before, chains >> 8 & 3, chains >> 4 & 15, chains & 15))
        chains >>= CHAIN_BITS
    for index in range(4, len(dangers)):
        danger = dangers[index]
        row[tally + (5 if danger < SURE // 8 else 6 if danger < SURE * 5 // 8 else 7)] += 8
        for place in range(4):
            if danger > dangers[place]:
                dangers[place], danger = danger, dangers[place]
        row[at + 49] += _level(dangers[index]) // 2
    for place in range(4):
        row[at + 50 + place] = _level(dangers[place])
    row[at + 54] = ONE * (dangers[1] == 0)

    size = 0
    for rank in range(RANK_COUNT):
        held = hand >> 4 * rank & 15
        if held:
            if size == 0:
                # Whether the lowest card would let the next or the previous role in.
                row[at + 55], row[at + 56] = _level(after[TOPS + rank]), _level(before[TOPS + rank])
            size += held
            if rank >= 8:
                for width in range(1, min(held, 2) + 1):
                    safety = ONE - _level(_danger(role, after, before, width, 1, rank))
                    row[at + 56 + width] = safety
                    row[at + 58 + width] += safety * (held // width) // 2
    row[at + 61] = 2 * size
    for most in range(size, 5):
        row[at + 61 + most] += ONE * (most > 0)
    return at + HAND_WIDTH - CARDS_WIDTH


def _describe_other(row: bytearray, at: int, board: list[int], role: int, odds: Odds) -> int:
    at = _describe_size(row, at, board[LEFT + role])
    for rank in range(RANK_COUNT):
        row[at + rank] = 8 * count(board[PLAYED + role], rank)
    at += RANK_COUNT
    for width in range(3):
        declined = board[DECLINED + 3 * role + width]
        if declined:
            row[at + width] = 2 * declined
            # The likelier it was to hold better, the more its pass tells.
            row[at + 3 + width] = _level(odds[TOPS + 16 * width + RANK_COUNT - declined])
    led = board[LED + role]
    if led:
        row[at + 6 + FAMILY[led >> 8]] = ONE
        row[at + 11] = 2 * (led & 15)
    row[at + 12] = _level(odds[HAS_BOMB])
    for step in range(4):
        row[at + 13 + step] = _level(odds[TOPS + 10 + step])
        row[at + 17 + step] = _level(odds[TOPS + 16 + 8 + step])
    return at + 21


def _describe_cards(row: bytearray, at: int, cards: int) -> int:
    for rank in range(SMALL_JOKER):
        for copy in range(cards >> 4 * rank & 15):
            row[at + 4 * rank + copy] = ONE
    row[at + 52], row[at + 53] = ONE * count(cards, SMALL_JOKER), ONE * count(cards, SMALL_JOKER + 1)
    return at + CARDS_WIDTH


def _describe_size(row: bytearray, at: int, size: int) -> int:
    for step in range(len(SIZE_STEPS)):
        row[at + step] = ONE * (size <= SIZE_STEPS[step])
    row[at + len(SIZE_STEPS)] = 2 * size
    return at + len(SIZE_STEPS) + 1


def _danger(role: int, after: Odds, before: Odds, width: int, length: int, low: int) -> int:
    """The chance that the other side can beat a play."""
    if role == 0:
        return either(beat_chance(after, width, length, low), beat_chance(before, width, length, low))
    return beat_chance(before if role == 1 else after, width, length, low)


def _level(chance: int) -> int:
    return (chance * ONE + SURE - 1) // SURE


def _cost_level(cost: int) -> int:
    return max(0, cost + 40) // 2
