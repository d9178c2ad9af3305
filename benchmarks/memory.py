"""A server's resident memory over many games: `python -m benchmarks.memory --games 20000`."""

import argparse
import random
import tempfile
from collections.abc import Iterator
from typing import Any

import psutil
from tqdm import tqdm

from app.games.registry import GAMES
from tests.support.load import SEATS, Load, mixed_setup
from tests.support.server import Server

FULL_GAME_SHARE = 0.01
SAMPLES = 10


def _stacked(game: str, first: dict[int, str]) -> list[str]:
    deck = list(GAMES[game].cards)
    for card in first.values():
        deck.remove(card)
    for place, card in sorted(first.items()):
        deck.insert(place, card)
    return deck


# Seat 0 wins at once: with an airplane of all twenty cards, or with a heavenly hand.
_AIRPLANE = [f"ddz-{suit}-{rank}" for rank in "34567" for suit in "♠♥♣"] + [f"ddz-♠-{rank}" for rank in "89JQK"]
_HEAVENLY = [*(f"{number}m" for number in range(1, 10)), "1p", "2p", "3p", "1z", "1z"]
_SHORT_DECKS = {
    "doudizhu": _stacked("doudizhu", dict(zip([*range(17), 51, 52, 53], _AIRPLANE, strict=True))),
    "mahjong": _stacked("mahjong", dict(zip([*range(13), 52], _HEAVENLY, strict=True))),
}


def _mostly_short(rng: random.Random) -> dict[str, Any]:
    if rng.random() < FULL_GAME_SHARE:
        return mixed_setup(rng)
    game = rng.choice(list(SEATS))
    return {"game": game, "deck": _SHORT_DECKS[game], "bots": SEATS[game] - 1, "pace": "instant", "turnSeconds": 600}


def _boldest(rng: random.Random, options: list[dict[str, Any]]) -> dict[str, Any]:
    return max(options, key=lambda one: (one["type"] == "hu", one.get("points", 0), len(one.get("cards", ()))))


def memory_over_time(server: Server, games: int) -> Iterator[tuple[int, float]]:
    """Games ended so far, and the server's resident megabytes."""
    process, step = psutil.Process(server.pid), games // SAMPLES
    yield 0, process.memory_info().rss / 1e6
    with Load([server.url], tables=12, games=games, setup=_mostly_short, choose=_boldest) as load:
        for ended in tqdm(range(1, games + 1), unit=" games"):
            load.wait_until("games", ended)
            if ended % step == 0:
                yield ended, process.memory_info().rss / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.memory", description=__doc__)
    parser.add_argument("--games", type=int, default=20_000)
    games = max(parser.parse_args().games, SAMPLES)
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, f"sqlite:///{folder}/paizhuo.db").start()
        try:
            samples = list(memory_over_time(server, games))
        finally:
            server.kill()
    print("| Games | Resident MB |\n|---|---|")
    for ended, megabytes in samples:
        print(f"| {ended:,} | {megabytes:.1f} |")


if __name__ == "__main__":
    main()
