"""What everyone knows of a round in play, as plain integers.

The trainer compiles this module, `split`, `odds` and `features` with Numba, so they keep to integers, tuples and lists.

Cards are packed as in `counts`. Ranks go from 0 (the 3) to 14 (the big joker).
A move is `kind << 8 | ranks in its body << 4 | lowest of those ranks`, and 0 is a pass.
A role is 0 for the landlord, then 1 and 2 in playing order.
"""

from app.games.doudizhu.counts import FULL_DECK

RANK_COUNT = 15
SMALL_JOKER = 13
LONGEST_CHAIN = 12

SINGLE, PAIR, TRIO, TRIO_SINGLE, TRIO_PAIR, STRAIGHT, PAIR_CHAIN, AIRPLANE = range(1, 9)
AIRPLANE_SINGLES, AIRPLANE_PAIRS, FOUR_SINGLES, FOUR_PAIRS, BOMB, ROCKET = range(9, 15)
# By kind: the cards of each rank in the body, and the kicker cards that go with each.
WIDTH = (0, 1, 2, 3, 3, 3, 1, 2, 3, 3, 3, 4, 4, 4, 1)
KICKERS = (0, 0, 0, 0, 1, 2, 0, 0, 0, 1, 2, 2, 4, 0, 0)

# A board is a list with these fields.
TURN = 0
TO_BEAT = 1  # 0 when the role in turn leads
HOLDER = 2  # the role that played last
BOMBS = 3
BOTTOM = 4  # the bottom cards that the landlord must still hold
LEFT = 5  # + role: how many cards it holds
PLAYED = 8  # + role: the cards that it has played
LED = 11  # + role: the move that it last led
DECLINED = 14  # + 3 * role + width - 1: how far down it has let the other side's singles, pairs or trios go by
BOARD_SIZE = 23


def count(cards: int, rank: int) -> int:
    return cards >> 4 * rank & 15


def move_of(kind: int, length: int, low: int) -> int:
    return kind << 8 | length << 4 | low


def move_size(move: int) -> int:
    return (WIDTH[move >> 8] + KICKERS[move >> 8]) * (move >> 4 & 15)


def may_follow(move: int, to_beat: int) -> bool:
    return move > to_beat and (to_beat == 0 or move >> 4 == to_beat >> 4 or move >> 8 >= BOMB)


def are_enemies(role: int, other: int) -> bool:
    return (role == 0) != (other == 0)


def new_board(bottom: int) -> list[int]:
    board = [0] * BOARD_SIZE
    board[BOTTOM] = bottom
    board[LEFT], board[LEFT + 1], board[LEFT + 2] = 20, 17, 17
    return board


def unseen_cards(board: list[int], hand: int) -> int:
    return FULL_DECK - hand - board[PLAYED] - board[PLAYED + 1] - board[PLAYED + 2]


def advance(board: list[int], move: int, cards: int) -> None:
    """Notes what the role in turn did."""
    role, to_beat = board[TURN], board[TO_BEAT]
    board[TURN] = (role + 1) % 3
    if move == 0:
        if to_beat >> 8 <= TRIO_PAIR and are_enemies(role, board[HOLDER]):
            field = DECLINED + 3 * role + WIDTH[to_beat >> 8] - 1
            board[field] = max(board[field], RANK_COUNT - (to_beat & 15))
        if board[TURN] == board[HOLDER]:
            board[TO_BEAT] = 0
        return
    if to_beat == 0:
        board[LED + role] = move
    board[TO_BEAT], board[HOLDER] = move, role
    board[BOMBS] += move >> 8 >= BOMB
    board[LEFT + role] -= move_size(move)
    board[PLAYED + role] += cards
    if role == 0:
        for rank in range(RANK_COUNT):
            board[BOTTOM] -= min(count(board[BOTTOM], rank), count(cards, rank)) << 4 * rank
