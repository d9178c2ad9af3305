"""The strong bot's play: an ending that it can work out, or else the move that the learned evaluator likes best."""

from collections import Counter
from operator import itemgetter

from app.games.actions import Option
from app.games.doudizhu.bot import endings, evaluator
from app.games.doudizhu.bot.board import TURN, advance, new_board
from app.games.doudizhu.bot.features import MOVE_WIDTH, POSITION_WIDTH, describe_move, describe_position, hidden_odds
from app.games.doudizhu.bot.moves import move_for
from app.games.doudizhu.bot.split import split_without_straights
from app.games.doudizhu.counts import Counts, count_cards
from app.games.doudizhu.plays import Play
from app.games.doudizhu.view import DoudizhuRound
from app.games.protocol import Prompt

MAX_OPTIONS = 56


def play(view: DoudizhuRound, prompt: Prompt) -> Option:
    hand = count_cards(view.hand or [])
    for option in prompt.options:
        if _cards_of(option) == hand:
            return option
    board = board_of(view)
    options = ranked(board, hand, _shortlist(hand, list(prompt.options)))
    to_beat = view.to_beat.action if view.to_beat else None
    return endings.sure_win(board, hand, options) or endings.solve(board, hand, to_beat, options) or options[0]


def board_of(view: DoudizhuRound) -> list[int]:
    board = new_board(count_cards(view.bottom or []))
    for turn in view.history:
        advance(board, move_for(turn.action), _cards_of(turn.action))
    return board


def ranked(board: list[int], hand: Counts, options: list[Option]) -> list[Option]:
    """The options, best first by the evaluator."""
    role = board[TURN]
    after, before = (hidden_odds(board, hand, (role + step) % 3) for step in (1, 2))
    position, moves = bytearray(POSITION_WIDTH), [bytearray(MOVE_WIDTH) for _ in options]
    describe_position(position, board, hand, after, before)
    for row, option in zip(moves, options, strict=True):
        describe_move(row, role, hand - _cards_of(option), move_for(option), after, before)
    scores = evaluator.load("play").scores(position, moves)
    return [options[index] for index in sorted(range(len(options)), key=lambda index: -scores[index])]


def _shortlist(hand: Counts, options: list[Option]) -> list[Option]:
    """Kickers can make hundreds of plays. Keeps each body with the kickers that leave the tidiest hands."""
    if len(options) <= MAX_OPTIONS:
        return options
    rivals: Counter[int] = Counter()
    placed = []
    for option in sorted(options, key=lambda option: split_without_straights(hand - _cards_of(option), 0)[0]):
        rivals[move := move_for(option)] += 1
        placed.append((rivals[move], option))
    return [option for _, option in sorted(placed, key=itemgetter(0))[:MAX_OPTIONS]]


def _cards_of(option: Option) -> Counts:
    return option.counts if isinstance(option, Play) else 0
