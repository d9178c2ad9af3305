"""The rules' options as the bot's moves."""

from app.games.actions import Option
from app.games.doudizhu.bot.board import move_of
from app.games.doudizhu.cards import MIN_CHAIN_POINT
from app.games.doudizhu.plays import PATTERNS, Play

_KIND_NUMBERS = {kind: number for number, kind in enumerate(PATTERNS, 1)}


def move_for(option: Option) -> int:
    if isinstance(option, Play):
        return move_of(_KIND_NUMBERS[option.kind], option.length, option.point - MIN_CHAIN_POINT)
    return 0
