"""Trains the strong Doudizhu bot by self-play, and writes its weights."""

import argparse
import json
import pickle
from pathlib import Path

import numpy as np
from tqdm import tqdm

from app.games.doudizhu.bot.evaluator import FOLDER
from training.doudizhu.selfplay import ROUNDS_AT_ONCE, Learner
from training.doudizhu.stakes import calibrate

# At the start and at the end.
RATE = (4e-3, 5e-5)
TEMPERATURE = (0.04, 0.008)
ROUNDS_BETWEEN_CHECKPOINTS = 20 * ROUNDS_AT_ONCE


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.doudizhu", description=__doc__)
    parser.add_argument("--rounds", type=int, default=600_000, help="of self-play (%(default)s)")
    parser.add_argument("--deals", type=int, default=12_000, help="to set the bidding thresholds by (%(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--checkpoint", type=Path, help="a file to keep progress in, and to go on from if it exists")
    parser.add_argument("--out", type=Path, default=FOLDER, help="the folder for the weights (the bot's own)")
    arguments = parser.parse_args()
    if min(arguments.rounds, arguments.deals) < 1:
        parser.error("--rounds and --deals must be at least 1")
    arguments.out.mkdir(parents=True, exist_ok=True)

    checkpoint = arguments.checkpoint
    if checkpoint and checkpoint.exists():
        learner = pickle.loads(checkpoint.read_bytes())
    else:
        learner = Learner(np.random.default_rng(arguments.seed))
    with tqdm(total=arguments.rounds, initial=learner.rounds, unit="round") as bar:
        while learner.rounds < arguments.rounds:
            done = learner.rounds / arguments.rounds
            error = learner.improve(float(np.interp(done, (0, 1), RATE)), float(np.interp(done, (0, 1), TEMPERATURE)))
            bar.set_postfix(critic_error=f"{error:.4f}", refresh=False)
            bar.update(ROUNDS_AT_ONCE)
            if checkpoint and (learner.rounds % ROUNDS_BETWEEN_CHECKPOINTS == 0 or learner.rounds >= arguments.rounds):
                draft = checkpoint.with_suffix(".part")
                draft.write_bytes(pickle.dumps(learner))
                draft.replace(checkpoint)
    learner.average.save(arguments.out / "play.npz")
    learner.strength.save(arguments.out / "strength.npz")
    thresholds = calibrate(learner, arguments.deals)
    (arguments.out / "thresholds.json").write_text(json.dumps(thresholds, indent=2) + "\n")


if __name__ == "__main__":
    main()
