"""What every game's arena shares. A game's module adds `add_arguments(parser)` and `run(arguments)`."""

import math
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from tqdm import tqdm

from app.games.actions import Option
from app.games.protocol import Asked, BotLevel, Dealer, Game, Prompt, Settled

Player = Callable[[Any, Prompt], Option]
"""Picks an option, given a seat's view and its prompt."""


def bot(game: Game, level: BotLevel) -> Player:
    return partial(game.bot, level=level)


def deals(seed: str, count: int) -> Iterable[Dealer]:
    """The dealer of each deal, with a progress bar."""
    return (Dealer(f"{seed}:{number}") for number in tqdm(range(count), unit="deal", leave=False))


def play_round(game: Game, dealer: Dealer, players: Sequence[Player]) -> Settled:
    state, signals = game.start(game.rules_type(), dealer, 0)
    waiting: dict[int, Prompt] = {}
    while True:
        for signal in signals:
            if isinstance(signal, Settled):
                return signal
            if isinstance(signal, Asked):
                waiting = dict(signal.prompts)
        if not waiting:
            signals = state.resume()
            continue
        seat, prompt = waiting.popitem()
        option = players[seat](state.view(seat), prompt)
        if not any(option is offered for offered in prompt.options) and option not in prompt.options:
            raise ValueError(f"In deal {dealer.seed}, seat {seat} chose {option!r}, which it was not offered.")
        _, signals = state.apply(seat, option)


def score_of(settled: Settled, seat: int) -> int:
    return sum(payment.amount * ((payment.payee == seat) - (payment.payer == seat)) for payment in settled.payments)


def estimate(by_deal: Sequence[float], form: str = ".3f") -> str:
    """The mean and its 95% confidence interval. Give one figure a deal: the games of one deal are not independent."""
    margin = 1.96 * statistics.stdev(by_deal) / math.sqrt(len(by_deal))
    return f"{statistics.fmean(by_deal):{form}} ± {margin:{form.lstrip('+')}}"


@dataclass
class Timed:
    """A player whose CPU time is noted, on turns with more than one option."""

    player: Player
    milliseconds: list[float] = field(default_factory=list)

    def __call__(self, view: Any, prompt: Prompt) -> Option:
        start = time.thread_time()
        option = self.player(view, prompt)
        if len(prompt.options) > 1:
            self.milliseconds.append(1000 * (time.thread_time() - start))
        return option

    def cost(self) -> str:
        times = sorted(self.milliseconds)
        mean, p99 = statistics.fmean(times), times[len(times) * 99 // 100]
        return f"mean {mean:.2f} ms, p99 {p99:.2f} ms, max {times[-1]:.2f} ms of CPU, over {len(times):,} decisions"
