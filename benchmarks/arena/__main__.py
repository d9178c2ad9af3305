"""How strong is a bot, and what does a decision cost?"""

import argparse
from importlib import import_module

from app.games.registry import GAMES


def deal_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 2:
        raise argparse.ArgumentTypeError("give a whole number, 2 or more")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.arena", description=__doc__)
    games = parser.add_subparsers(required=True)
    for name in GAMES:
        arena = import_module(f"benchmarks.arena.{name}")
        options = games.add_parser(name, help=arena.__doc__, description=arena.__doc__)
        options.add_argument("--deals", type=deal_count, default=2000, help="each is played from every side (2000)")
        options.add_argument("--seed", default="arena", help="the same seed gives the same deals and results (arena)")
        options.set_defaults(run=arena.run)
        arena.add_arguments(options)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
