"""The Mahjong engine by CPU time, with shanten beside the `mahjong` package's: `python -m benchmarks.mahjong_engine`.

Every batch is newly dealt. The first is timed straight after import (cold), and the rest give a median (warm).
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import Any

from mahjong.shanten import Shanten
from pydantic import TypeAdapter

from app.games.mahjong import GAME, hands
from app.games.mahjong.analysis import HandAnalysis, HandQuestion, analyze_hand
from app.games.mahjong.tiles import ALL_TILES, count
from app.games.protocol import Asked, Dealer, Settled

POOLS = {"14 of all tiles": ALL_TILES, "14 of two suits": ALL_TILES[:72], "14 of one suit": ALL_TILES[:36]}
ACTIONS = dict(zip((option.type for option in GAME.option_types), GAME.action_types, strict=True))
ANSWER = TypeAdapter(HandAnalysis)


def microseconds_each(work: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    started = time.process_time()
    for each in inputs:
        work(each)
    return (time.process_time() - started) / len(inputs) * 1e6


def compare_shanten(rng: random.Random, batches: int) -> None:
    print(f"{'shanten, µs a hand':<22}{'paizhuo':>9}{'mahjong':>9}{'warm':>8}{'cold':>8}")
    for name, pool in POOLS.items():
        ours, theirs = [], []
        for _ in range(1 + batches):
            dealt = [count(rng.sample(pool, 14)) for _ in range(2000)]
            ours.append(microseconds_each(hands.shanten, dealt))
            theirs.append(microseconds_each(Shanten.calculate_shanten, dealt))
        own, peer = statistics.median(ours[1:]), statistics.median(theirs[1:])
        print(f"{name:<22}{own:>9.1f}{peer:>9.1f}{peer / own:>7.1f}x{theirs[0] / ours[0]:>7.1f}x")


def import_seconds(before: str, runs: int) -> float:
    """In new processes with compiled bytecode, as after an install."""
    code = f"import time, {before}; t = time.process_time(); import app.games.mahjong; print(time.process_time() - t)"
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        times = [float(subprocess.check_output([sys.executable, "-c", code], env=environment)) for _ in range(1 + runs)]
    return statistics.median(times[1:])


def move_microseconds(rng: random.Random, rounds: int) -> float:
    """`resolve`, `apply` and `resume`, replaying rounds that easy bots played."""
    spent, moves = 0.0, 0
    for _ in range(rounds):
        dealer, script = Dealer(str(rng.getrandbits(64))), []
        state, signals = GAME.start(GAME.rules_type(), dealer, 0)
        while not isinstance(signals[-1], Settled):
            if isinstance(signals[-1], Asked):
                waiting = dict(signals[-1].prompts)
            seat, prompt = waiting.popitem()
            option = GAME.bot(state.view(seat), prompt, "easy")
            _, signals = state.apply(seat, option)
            resumes = signals[-1] == Asked("claim", {})
            script.append((seat, ACTIONS[option.type](hintId=1, **vars(option)), resumes))
            signals = state.resume() if resumes else signals
        state, _ = GAME.start(GAME.rules_type(), dealer, 0)
        started = time.process_time()
        for seat, action, resumes in script:
            state.apply(seat, state.resolve(seat, action))
            if resumes:
                state.resume()
        spent, moves = spent + time.process_time() - started, moves + len(script)
    return spent / moves * 1e6


def analyze(tiles: str) -> bytes:
    return ANSWER.dump_json(analyze_hand(HandQuestion(tiles=tiles)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=7, help="figures are medians of this many (default: 7)")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng, batches = random.Random(arguments.seed), arguments.batches
    compare_shanten(rng, batches)
    with_numpy, alone = (import_seconds(f"app.games.protocol{more}", batches) for more in ("", ", numpy"))
    print(f"import: {alone:.3f} s, or {with_numpy:.3f} s with NumPy's own")
    print(f"a move: {statistics.median(move_microseconds(rng, 50) for _ in range(batches)):.1f} µs")
    dealt = [" ".join(rng.sample(pool, 14)) for pool in (*POOLS.values(), ALL_TILES[::4]) for _ in range(250)]
    costs = sorted((min(microseconds_each(analyze, [tiles]) for _ in range(3)), tiles) for tiles in dealt)
    (median, _), (worst, hand) = costs[len(costs) // 2], costs[-1]
    print(f"analysis, text to JSON: median {median:.0f} µs, worst of {len(costs):,} hands {worst:.0f} µs ({hand})")


if __name__ == "__main__":
    main()
