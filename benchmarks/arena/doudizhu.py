"""A Doudizhu bot against another, each deal played from both sides."""

import argparse
import gc
from importlib import import_module

from app.games.actions import Option
from app.games.doudizhu import GAME
from app.games.doudizhu.messages import BIDS
from app.games.doudizhu.view import DoudizhuRound
from app.games.protocol import Prompt
from app.games.shuffle import SeededRandomProvider
from benchmarks.arena.driver import Player, Timed, bot, deals, estimate, play_round, score_of

PLAYERS = ("strong", "easy", "rlcard", "random")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bot", choices=PLAYERS, default="strong", help="the one that is measured (strong)")
    parser.add_argument("--against", choices=PLAYERS, nargs="+", default=["rlcard", "easy"], help="(rlcard easy)")


def run(arguments: argparse.Namespace) -> None:
    contender = Timed(player_named(arguments.bot))
    for name in arguments.against:
        print(f"{arguments.bot} against {name}, {arguments.deals:,} deals from both sides, no bidding")
        rival = player_named(name)
        # Otherwise the bot is charged for garbage collections that walk RLCard's large tables.
        gc.freeze()
        wins = wins_by_deal(contender, rival, arguments.seed, arguments.deals)
        print(f"  win rate     {estimate([sum(pair) / 2 for pair in wins])}")
        print(f"  as landlord  {estimate([landlord for landlord, _ in wins])}")
        print(f"  as peasants  {estimate([peasants for _, peasants in wins])}")
    print(f"{arguments.bot}: {contender.cost()}")


def wins_by_deal(contender: Player, rival: Player, seed: str, count: int) -> list[tuple[bool, bool]]:
    """For each deal, whether the contender won as landlord, and whether it won as both peasants."""
    seatings = [without_bidding(contender), rival, rival], [without_bidding(rival), contender, contender]
    wins = []
    for dealer in deals(seed, count):
        first, second = (score_of(play_round(GAME, dealer, players), 0) for players in seatings)
        wins.append((first > 0, second < 0))
    return wins


def without_bidding(player: Player) -> Player:
    """Opens with 3, so it is landlord whatever it holds."""
    return lambda view, prompt: BIDS[-1] if view.phase == "bidding" else player(view, prompt)


def player_named(name: str) -> Player:
    if name == "rlcard":
        # RLCard takes seconds to import.
        return import_module("benchmarks.arena.rlcard_agent").choose
    return _at_random if name == "random" else bot(GAME, name)


def _at_random(view: DoudizhuRound, prompt: Prompt) -> Option:
    return prompt.options[SeededRandomProvider(f"{view.hand}{len(view.history)}").below(len(prompt.options))]
