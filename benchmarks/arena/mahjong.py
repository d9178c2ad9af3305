"""A Mahjong bot against three of another, each wall played from all four seats."""

import argparse
from statistics import fmean

from app.games.actions import Option
from app.games.mahjong import GAME
from app.games.mahjong.bot import easy
from app.games.mahjong.hands import shanten
from app.games.mahjong.messages import Discard, MahjongRound
from app.games.mahjong.tiles import count
from app.games.protocol import Prompt
from benchmarks.arena.driver import Player, Timed, bot, deals, estimate, play_round, score_of

PLAYERS = ("strong", "easy", "tidy")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bot", choices=PLAYERS, default="strong", help="the one that is measured (strong)")
    parser.add_argument("--against", choices=PLAYERS, nargs="+", default=["easy", "tidy"], help="(easy tidy)")


def run(arguments: argparse.Namespace) -> None:
    contender, seats = Timed(player_named(arguments.bot)), range(GAME.seats)
    for name in arguments.against:
        print(f"{arguments.bot} against three {name}, {arguments.deals:,} walls from all four seats")
        rival = player_named(name)
        own_wins, own_big_wins, all_wins, scores = [], [], [], []
        for dealer in deals(arguments.seed, arguments.deals):
            rounds = [play_round(GAME, dealer, [contender if s == own else rival for s in seats]) for own in seats]
            values = [win.value for own in seats for win in rounds[own].details.wins if win.seat == own]
            own_wins.append(len(values))
            own_big_wins.append(sum(value > 1 for value in values))
            all_wins.append(sum(len(settled.winners) for settled in rounds))
            scores.append(fmean(score_of(rounds[own], own) for own in seats))
        print(f"  share of the wins      {share(own_wins, all_wins)}")
        print(f"  mean score a round     {estimate(scores, '+.3f')}")
        print(f"  big hands in its wins  {share(own_big_wins, own_wins)}")
    print(f"{arguments.bot}: {contender.cost()}")


def share(parts: list[int], wholes: list[int]) -> str:
    """sum(parts) / sum(wholes), with the interval of a ratio estimator, since the wholes vary too."""
    if not any(wholes):
        return "no wins"
    ratio, mean_whole = sum(parts) / sum(wholes), fmean(wholes)
    return estimate([ratio + (part - ratio * whole) / mean_whole for part, whole in zip(parts, wholes, strict=True)])


def player_named(name: str) -> Player:
    return _tidy if name == "tidy" else bot(GAME, name)


def _tidy(view: MahjongRound, prompt: Prompt) -> Option:
    """A harder baseline: the easy bot with the beginner's rule that honors go first, then terminals, then 2s and 8s."""
    choice = easy.choose(view, prompt)
    if not isinstance(choice, Discard):
        return choice
    counts = count(view.hand)

    def cost(discard: Discard) -> tuple[int, int]:
        number = int(discard.tile[0])
        return shanten(easy.hand_after(counts, discard)), 0 if discard.tile[1] == "z" else min(number, 10 - number, 3)

    return min((option for option in prompt.options if isinstance(option, Discard)), key=cost)
