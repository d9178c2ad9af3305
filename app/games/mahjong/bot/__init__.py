"""Mahjong bots. Each sees one seat's view and its hint, and nothing else."""

from app.games.actions import Option
from app.games.mahjong.bot import easy, strong
from app.games.mahjong.messages import MahjongRound
from app.games.protocol import BotLevel, Prompt


def choose(view: MahjongRound, prompt: Prompt, level: BotLevel) -> Option:
    return easy.choose(view, prompt) if level == "easy" else strong.choose(view, prompt)
