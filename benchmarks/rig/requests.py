"""The requests that `benchmarks.routes` times, and the tables that they need."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from app.games.mahjong.tiles import KINDS
from app.games.registry import GAMES
from tests.support.client import Api, Table, eventually

MOST_PLAYS = "3 4 5 6 7 8 8 8 9 9 9 10 10 10 J J J Q K A"
"""It has 519 plays, the most that a hill climb over all hands of 20 finds."""


class Request(NamedTuple):
    method: str
    path: str
    body: Any = None
    token: str | None = None


Case = tuple[str, list[Request]]


@dataclass
class Finished:
    """Tables that bots have played to their end."""

    short: dict[str, list[str]]
    """The ids of listed one-round tables, by game."""
    long: str
    long_events: int

    @classmethod
    def play(cls, api: Api, each_game: int, long_rounds: int) -> "Finished":
        def by_bots(game: str, **setup: Any) -> Table:
            return api.create(game, bots=GAMES[game].seats, botLevel="easy", **setup)

        short = {game: [by_bots(game, listed=True, seed=seed) for seed in range(each_game)] for game in GAMES}
        long = by_bots("doudizhu", rounds=long_rounds, seed="long")
        for table in [*(table for tables in short.values() for table in tables), long]:
            eventually(lambda table=table: table.spectator.view()["status"] == "finished", seconds=300)
        ids = {game: [table.id for table in tables] for game, tables in short.items()}
        return cls(ids, long.id, long.spectator.view()["lastEventId"])


def _get(path: str, times: int, token: str | None = None) -> list[Request]:
    return [Request("GET", path, token=token)] * times


def reading_finished(finished: Finished, times: int) -> Iterator[Case]:
    yield "the first view after start-up", _get(f"/v1/tables/{finished.long}", 1)
    for game, ids in finished.short.items():
        paths = [f"/v1/tables/{table_id}" for table_id in ids]
        yield f"view, finished {game}, not in memory", [Request("GET", path) for path in paths]
        for name, route in ("round record", "/rounds/1"), ("replay", "/rounds/1/replay"):
            yield f"{name}, {game}", [Request("GET", paths[n % len(paths)] + route) for n in range(times)]
    path, last = f"/v1/tables/{finished.long}", finished.long_events
    for place, after in ("0", 0), ("the middle", last // 2), ("10 before the end", last - 10):
        yield f"stream {last:,} events, from {place}", _get(f"{path}/stream?after={after}", times)
        yield f"a page of them, from {place}", _get(f"{path}/events?after={after}", times)


def reading_live(api: Api, times: int) -> Iterator[Case]:
    for game in GAMES:
        table = api.table(game, seed="halfway")
        for _ in range(25):
            table.step()
        token, last = table.seats[0].token, table.seats[0].view()["lastEventId"]
        yield f"view, {game} after 25 moves", _get(table.path, times, token)
    yield "long poll, two events waiting", _get(f"{table.path}/events?after={last - 2}&waitSeconds=30", times, token)


def lobby(times: int) -> Iterator[Case]:
    for query in "", "?limit=100", "?game=mahjong&status=finished", "?status=waiting":
        yield f"table list{query}", _get(f"/v1/tables{query}", times)
    yield "create a table", [Request("POST", "/v1/tables", {"game": "doudizhu"})] * times
    yield "quick match", [Request("POST", "/v1/matches", {"game": "doudizhu", "name": "guest"})] * times


def playing(api: Api, times: int) -> Iterator[Case]:
    """Plays one seeded round to learn its actions, which then fit every table with that seed."""
    actions, rehearsal = [], api.table(seed="again")

    def note(hint: dict[str, Any]) -> dict[str, Any]:
        actions.append({"hintId": hint["id"], **hint["options"][0]})
        return hint["options"][0]

    seats = [seat.number for seat in iter(lambda: rehearsal.step(note), None)]
    tables = [api.table(seed="again", turnSeconds=30) for _ in range(times // len(actions) + 1)]
    moves = list(zip(seats, actions, strict=True))
    yield "action", [Request("POST", f"{t.path}/actions", move, t.seats[n].token) for t in tables for n, move in moves]
    empty = [api.create() for _ in range(times // 3 + 1)]
    yield "join", [Request("POST", f"{table.path}/seats", {"name": "guest"}) for table in empty for _ in range(3)]


def analysis(times: int) -> Iterator[Case]:
    """Mahjong hands are drawn anew for each request, so that caches help no more than they would."""
    yield "plays, the richest hand", [Request("POST", "/v1/doudizhu/plays", {"hand": MOST_PLAYS})] * times
    rng = random.Random(1)
    for name, tiles in ("one suit", list(KINDS[:9]) * 4), ("14 different tiles", list(KINDS[:27])):
        hands = [{"tiles": rng.sample(tiles, 14)} for _ in range(times)]
        yield f"Mahjong analysis, {name}", [Request("POST", "/v1/mahjong/analysis", hand) for hand in hands]
