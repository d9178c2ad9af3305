"""Many rounds stepped at once, by the bot's own code compiled with Numba."""

import inspect
from functools import cache

import numpy as np
from numba import njit
from numba.extending import register_jitable

from app.games.doudizhu.bot import board, features, odds, split
from app.games.doudizhu.bot.board import (
    BOMBS,
    LEFT,
    RANK_COUNT,
    TO_BEAT,
    TURN,
    advance,
    count,
    may_follow,
    new_board,
)
from app.games.doudizhu.bot.features import (
    BIDDER,
    HAND_WIDTH,
    MOVE_WIDTH,
    ONE,
    POSITION_WIDTH,
    SEATING_WIDTH,
    describe_deal,
    describe_hand,
    describe_move,
    describe_position,
    hidden_odds,
)
from app.games.doudizhu.bot.moves import move_for
from app.games.doudizhu.bot.odds import odds_of
from app.games.doudizhu.counts import FULL_DECK, holds
from app.games.doudizhu.plays import legal_plays

register_jitable(holds)
for module in (board, split, odds, features):
    for _, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__:
            register_jitable(function)

MAX_PLAYS = 600
REPLY_WIDTH = 4
OPEN_POSITION_WIDTH = POSITION_WIDTH + 2 * HAND_WIDTH
OPEN_MOVE_WIDTH = MOVE_WIDTH + 2 * REPLY_WIDTH
CARDS = np.array([1 << 4 * rank for rank in range(RANK_COUNT) for _ in range(count(FULL_DECK, rank))])


@cache
def every_play() -> np.ndarray:
    """The rules' 27,471 plays: a row of moves and a row of cards."""
    plays = legal_plays(FULL_DECK)
    return np.array([[move_for(play) for play in plays], [play.counts for play in plays]])


def shuffled(rng: np.random.Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
    """For each of `size` deals, three hands of 17 and the bottom."""
    decks = rng.permuted(np.tile(CARDS, (size, 1)), axis=1)
    return decks[:, :51].reshape(size, 3, 17).sum(2), decks[:, 51:].sum(1)


class Tables:
    """Rounds without bidding. `results` is the landlord's reward, and 0 while a round goes on."""

    def __init__(self, hands: np.ndarray, bottoms: np.ndarray) -> None:
        self.hands, self.bottoms = hands.copy(), bottoms
        self.hands[:, 0] += self.bottoms
        self.boards = np.array([new_board(bottom) for bottom in self.bottoms.tolist()])
        self.plays, self.play_counts = _first_plays(self.hands, every_play())
        self.results = np.zeros(len(hands), np.float32)

    def deals(self) -> tuple[np.ndarray, np.ndarray]:
        """Before the first play: seating and hand rows, for each round its three roles and the landlord as bidder."""
        return _describe_deals(self.hands, self.bottoms)

    def offer(self) -> tuple[np.ndarray, ...]:
        """Plays on to each round's next real choice.

        Gives those rounds and their position rows; then for each option its row, its (move, cards) and its owner.
        """
        return _offer(self.boards, self.hands, self.plays, self.play_counts, self.results)

    def reveal(self, rounds: np.ndarray, positions: np.ndarray, options: np.ndarray, owners: np.ndarray) -> tuple:
        """Position and move rows with all hands open, for the critic."""
        return _reveal(self.boards, self.hands, self.plays, self.play_counts, rounds, positions, options, owners)

    def play(self, rounds: np.ndarray, options: np.ndarray) -> None:
        _play_each(self.boards, self.hands, self.plays, self.play_counts, self.results, rounds, options)


@njit(cache=True)
def _first_plays(hands, every):
    plays = np.empty((len(hands), 3, MAX_PLAYS, 2), np.int64)
    counts = np.zeros((len(hands), 3), np.int64)
    for table in range(len(hands)):
        for role in range(3):
            hand, found = hands[table, role], 0
            for index, cards in enumerate(every[1]):
                if holds(hand, cards) and found < MAX_PLAYS:
                    plays[table, role, found] = every[0, index], cards
                    found += 1
            counts[table, role] = found
    return plays, counts


@njit(cache=True)
def _describe_deals(hands, bottoms):
    seatings = np.zeros((len(hands), 4, SEATING_WIDTH), np.uint8)
    rows = np.zeros((len(hands), 4, HAND_WIDTH), np.uint8)
    for table, bottom in enumerate(bottoms):
        for role in range(4):
            hand, seen = (hands[table, 0] - bottom, 0) if role == BIDDER else (hands[table, role], bottom)
            describe_deal(seatings[table, role], rows[table, role], role, hand, seen)
    return seatings.reshape(-1, SEATING_WIDTH), rows.reshape(-1, HAND_WIDTH)


@njit(cache=True)
def _play(board, hands, plays, counts, move, cards):
    """Gives the landlord's reward. Bombs and the losers' cards weigh a little, so that decided rounds get good play."""
    role = board[TURN]
    advance(board, move, cards)
    hands[role] -= cards
    kept = 0
    for index in range(counts[role]):
        if holds(hands[role], plays[role, index, 1]):
            plays[role, kept] = plays[role, index, 0], plays[role, index, 1]
            kept += 1
    counts[role] = kept
    if hands[role]:
        return 0.0
    stranded = board[LEFT] if role else min(board[LEFT + 1], board[LEFT + 2])
    return (-1 if role else 1) * (0.86 + 0.04 * min(board[BOMBS], 2) + 0.005 * min(stranded, 12))


@njit(cache=True)
def _play_each(boards, hands, plays, counts, results, rounds, options):
    for index, table in enumerate(rounds):
        move, cards = options[index]
        results[table] = _play(boards[table], hands[table], plays[table], counts[table], move, cards)


@njit(cache=True)
def _list_options(board, hands, plays, counts, options):
    """Fills `options` and gives their number. A play that goes out is the only option."""
    role, found = board[TURN], 0
    if board[TO_BEAT]:
        options[0], found = 0, 1
    for index in range(counts[role]):
        move, cards = plays[role, index, 0], plays[role, index, 1]
        if may_follow(move, board[TO_BEAT]):
            if cards == hands[role]:
                options[0] = move, cards
                return 1
            options[found] = move, cards
            found += 1
    return found


@njit(cache=True)
def _offer(boards, hands, plays, counts, results):
    options = np.empty((counts.sum() + len(boards), 2), np.int64)
    owners = np.empty(len(options), np.int64)
    rounds = np.empty(len(boards), np.int64)
    asked = listed = 0
    for table, state in enumerate(boards):
        while results[table] == 0:
            found = _list_options(state, hands[table], plays[table], counts[table], options[listed:])
            if found > 1:
                rounds[asked], owners[listed : listed + found] = table, asked
                asked, listed = asked + 1, listed + found
                break
            move, cards = options[listed]
            results[table] = _play(state, hands[table], plays[table], counts[table], move, cards)

    positions, moves = np.zeros((asked, POSITION_WIDTH), np.uint8), np.zeros((listed, MOVE_WIDTH), np.uint8)
    index = 0
    for owner in range(asked):
        state = boards[rounds[owner]]
        role = state[TURN]
        hand = hands[rounds[owner], role]
        after, before = hidden_odds(state, hand, (role + 1) % 3), hidden_odds(state, hand, (role + 2) % 3)
        describe_position(positions[owner], state, hand, after, before)
        while index < listed and owners[index] == owner:
            describe_move(moves[index], role, hand - options[index, 1], options[index, 0], after, before)
            index += 1
    return rounds[:asked], positions, moves, options[:listed], owners[:listed]


@njit(cache=True)
def _reveal(boards, hands, plays, counts, rounds, positions, options, owners):
    open_positions = np.zeros((len(rounds), OPEN_POSITION_WIDTH), np.uint8)
    open_moves = np.zeros((len(options), OPEN_MOVE_WIDTH), np.uint8)
    index = 0
    for owner, table in enumerate(rounds):
        state, held = boards[table], hands[table]
        role = state[TURN]
        exact = [odds_of(held[each], state[LEFT + each], 0, 0, 0) for each in range(3)]
        open_positions[owner, :POSITION_WIDTH] = positions[owner]
        at = np.int64(POSITION_WIDTH)
        for other in ((role + 1) % 3, (role + 2) % 3):
            after, before = exact[(other + 1) % 3], exact[(other + 2) % 3]
            at = describe_hand(open_positions[owner], at, other, held[other], after, before)
        while index < len(options) and owners[index] == owner:
            move, cards = options[index]
            row = open_moves[index]
            describe_move(row, role, held[role] - cards, move, exact[(role + 1) % 3], exact[(role + 2) % 3])
            for step in range(2):
                other = (role + step + 1) % 3
                replies = plays[table, other, : counts[table, other]]
                _describe_reply(row[MOVE_WIDTH + step * REPLY_WIDTH :], held[other], replies, move or state[TO_BEAT])
            index += 1
    return open_positions, open_moves


@njit(cache=True)
def _describe_reply(row, hand, plays, to_beat):
    """Whether a hand can answer, whether it goes out, and how good its best answer leaves it."""
    best = 999
    for index in range(len(plays)):
        if may_follow(plays[index, 0], to_beat):
            best = min(best, split.split(hand - plays[index, 1])[0])
            row[1] |= ONE * (plays[index, 1] == hand)
    if best < 999:
        gain = split.split(hand)[0] - best
        row[0], row[2], row[3] = ONE, 2 * max(0, gain), 2 * max(0, -gain)
