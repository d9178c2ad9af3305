"""Bids, calls, robs and doubles by the hand's learned strength, against thresholds found by self-play."""

import json
from collections.abc import Mapping, Sequence
from functools import cache

from app.games.actions import PASS, Option
from app.games.doudizhu.bot import evaluator
from app.games.doudizhu.bot.features import BIDDER, HAND_WIDTH, SEATING_WIDTH, describe_deal
from app.games.doudizhu.counts import Counts, count_cards
from app.games.doudizhu.messages import Bid
from app.games.doudizhu.view import DoudizhuRound
from app.games.protocol import Prompt


def choose(view: DoudizhuRound, prompt: Prompt) -> Option:
    role = BIDDER if view.landlord is None else ((view.seat or 0) - view.landlord) % 3
    held = strength(role, count_cards(view.hand or []), count_cards(view.bottom or []))
    return boldest(prompt.options, held, role, view.bid, _thresholds())


def strength(role: int, hand: Counts, bottom: Counts) -> int:
    """Above 0 if the hand's side is the likelier winner. A bidder's hand is valued as the landlord's."""
    seating, row = bytearray(SEATING_WIDTH), bytearray(HAND_WIDTH)
    describe_deal(seating, row, role, hand, bottom)
    return evaluator.load("strength").scores(seating, [row])[0]


def boldest(options: Sequence[Option], held: float, role: int, bid: int, thresholds: Mapping[str, float]) -> Option:
    for option in reversed(options):
        if option.type != "pass" and held >= thresholds[name_of(option, role, bid)]:
            return option
    return PASS


def name_of(option: Option, role: int, bid: int) -> str:
    """Which threshold applies to an option, given the highest bid so far."""
    if isinstance(option, Bid):
        return f"bid {option.points}"
    if option.type == "rob":
        return "rob" if bid == 1 else "rob again"
    return "double back" if role == 0 else option.type


@cache
def _thresholds() -> dict[str, int]:
    thresholds: dict[str, int] = json.loads((evaluator.FOLDER / "thresholds.json").read_bytes())
    return thresholds
