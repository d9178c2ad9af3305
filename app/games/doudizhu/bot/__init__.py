"""Doudizhu bots. Each sees one seat's view and nothing else."""

from app.games.actions import Option
from app.games.doudizhu.bot import easy, stakes, strong
from app.games.doudizhu.view import DoudizhuRound
from app.games.protocol import BotLevel, Prompt


def choose(view: DoudizhuRound, prompt: Prompt, level: BotLevel) -> Option:
    """One of the prompt's options, always the same one for the same view."""
    if len(prompt.options) == 1:
        return prompt.options[0]
    if level == "easy":
        return easy.choose(view, prompt)
    return strong.play(view, prompt) if view.phase == "playing" else stakes.choose(view, prompt)
