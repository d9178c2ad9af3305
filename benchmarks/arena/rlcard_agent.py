"""RLCard's `doudizhu-rule-v1` in a seat of our game."""

import zlib
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

import numpy as np
from rlcard.games.doudizhu.utils import get_gt_cards
from rlcard.models.doudizhu_rule_models import DouDizhuRuleAgentV1

from app.games.actions import Option
from app.games.doudizhu.cards import POINTS
from app.games.doudizhu.plays import Play
from app.games.doudizhu.view import DoudizhuRound
from app.games.protocol import Prompt

LETTERS = dict(enumerate("3456789TJQKA2BR", 3))


def choose(view: DoudizhuRound, prompt: Prompt) -> Option:
    observation = observe(view, prompt)
    # The agent draws from NumPy's global generator.
    np.random.seed(zlib.crc32(repr((observation["current_hand"], observation["trace"])).encode()))
    action = DouDizhuRuleAgentV1().step({"raw_obs": observation})
    return next(option for option in prompt.options if action_of(option) == action)


def observe(view: DoudizhuRound, prompt: Prompt) -> dict[str, Any]:
    """Every field that the agent reads, as RLCard's own environment fills it."""
    hand = letters_of(view.hand)
    if view.to_beat:
        # The agent breaks ties by the order of this list, so RLCard itself makes it.
        player = SimpleNamespace(current_hand=[SimpleNamespace(rank=letter) for letter in hand])
        actions = get_gt_cards(player, SimpleNamespace(played_cards=action_of(view.to_beat.action)))
    else:
        actions = [action_of(option) for option in prompt.options]
    trace = [(move.seat, action_of(move.action)) for move in view.history]
    return {"self": view.seat, "landlord": view.landlord, "current_hand": hand, "trace": trace, "actions": actions}


def action_of(option: Option) -> str:
    return letters_of(option.cards) if isinstance(option, Play) else "pass"


def letters_of(cards: Iterable[str]) -> str:
    return "".join(LETTERS[point] for point in sorted(POINTS[card] for card in cards))
