"""Kills a server at random moments under load, then audits every game: `python -m benchmarks.soak --kills 200`."""

import argparse
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterable

from tqdm import tqdm

from tests.support.load import Load
from tests.support.server import Server


def soak(server: Server, kills: Iterable[object], tables: int, seed: int) -> Counter[str]:
    """Raises `AssertionError` if anything was lost, repeated or taken back, or if a game does not end."""
    rng = random.Random(seed)
    with Load([server.url], tables=tables, seed=seed) as load:
        for _ in kills:
            # One kill in five lands in the start or the recovery that follows the kill before.
            if rng.random() < 0.2:
                time.sleep(rng.uniform(0, 0.8))
            else:
                load.wait_for_actions(rng.randint(1, 200))
                time.sleep(rng.uniform(0, 0.02))
            assert server.process.is_alive(), server.log
            server.kill()
            server.launch()
        totals = load.finish()
    assert '"error"' not in server.log, server.log
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--tables", type=int, default=12, help="games in play at once")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--database", metavar="URL", help="default: a temporary SQLite file")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, arguments.database or f"sqlite:///{folder}/paizhuo.db").start()
        try:
            totals = soak(server, tqdm(range(arguments.kills), unit=" kills"), arguments.tables, arguments.seed)
        finally:
            server.kill()
    print(
        f"{arguments.kills} kills, {totals['games']:,} games ended, {totals['actions']:,} actions acknowledged,"
        f" {totals['events']:,} events streamed. None was lost, repeated or taken back."
    )


if __name__ == "__main__":
    main()
