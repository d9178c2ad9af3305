"""A load of whole games, whose clients retry and resume as real ones should, and an audit of what they were told.

    with Load([server.url], tables=6) as load:
        load.wait_for_actions(100)
        server.crash_and_restart()
        totals = load.finish()

Each request goes to one of `load.urls` at random. That list may be changed while the load runs.
"""

import asyncio
import json
import random
import secrets
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import Future
from dataclasses import dataclass, field

import aiohttp

SEATS = {"doudizhu": 3, "mahjong": 4}
_RETRY_SECONDS = 0.05
_LOST = (aiohttp.ClientError, TimeoutError)


def mixed_setup(rng):
    """Both games: people alone, people with bots, several rounds, and clocks so short that they race the players."""
    game = rng.choice(list(SEATS))
    return {
        "game": game,
        "pace": "instant",
        "rounds": rng.choice([1, 1, 2]),
        "bots": rng.choice([0, 0, 1, SEATS[game] - 1]),
        "botLevel": "easy",
        "turnSeconds": rng.choice([None, None, 600, 0.02]),
    }


def win_or_any(rng, options):
    return rng.choice([option for option in options if option["type"] == "hu"] or options)


@dataclass
class Viewer:
    seat: int | None = None
    headers: dict = field(default_factory=dict)
    heard: list = field(default_factory=list)
    """A hash of each streamed event."""
    acknowledged: dict = field(default_factory=lambda: defaultdict(list))
    """By round, the options that got a 204."""
    round: int = 0


@dataclass
class Game:
    path: str
    setup: dict
    viewers: list = field(default_factory=list)


class Load:
    """Keeps `tables` games going in a thread, until `finish` or until `games` have begun.

    A request or stream that gets nowhere for `patience` seconds fails the load.
    """

    def __init__(self, urls, tables=6, games=100_000, seed=0, setup=mixed_setup, choose=win_or_any, patience=90):
        self.urls = list(urls)
        self.games = []
        self.totals = Counter()
        """`actions` acknowledged, `events` streamed, `games` ended, and `retries`, `unavailable` and `resumes`."""
        self._tables, self._games_left, self._setup, self._patience = tables, games, setup, patience
        self._rng, self._choose = random.Random(seed), choose
        self._loop = asyncio.new_event_loop()
        self._finishing = asyncio.Event()
        self._outcome = Future()
        self._thread = threading.Thread(target=self._run_thread, daemon=True)

    def __enter__(self):
        self._task = self._loop.create_task(self._run())
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join()
        self._loop.close()

    def wait_for_actions(self, count):
        """Waits until this many more actions are acknowledged."""
        self.wait_until("actions", self.totals["actions"] + count)

    def wait_until(self, total, goal):
        deadline = time.monotonic() + self._patience
        while self.totals[total] < goal:
            if self._outcome.done():
                self._outcome.result()
            assert time.monotonic() < deadline, "play has stopped"
            time.sleep(0.005)

    def finish(self):
        """Plays the games under way to their end, audits every game, and gives `totals`."""
        self._games_left = 0
        self._loop.call_soon_threadsafe(self._finishing.set)
        self._outcome.result()
        return self.totals

    def _run_thread(self):
        try:
            self._outcome.set_result(self._loop.run_until_complete(self._task))
        except BaseException as error:
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            self._outcome.set_exception(error)

    async def _run(self):
        timeout = aiohttp.ClientTimeout(total=None, sock_connect=5, sock_read=20)
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=timeout) as self._session:
            await _together(self._play_games() for _ in range(self._tables))
            await self._finishing.wait()
            unaudited = iter(self.games)
            await _together(self._audit(unaudited) for _ in range(4))

    async def _request(self, method, path, headers=None, body=None, may_conflict=False):
        """Tries until there is a definite answer. Gives the status and the body."""
        deadline = time.monotonic() + self._patience
        while True:
            url = self._rng.choice(self.urls) + path
            try:
                async with self._session.request(method, url, headers=headers, json=body) as response:
                    status, content = response.status, await response.read()
            except _LOST as error:
                self.totals["retries"] += 1
                status, content = None, repr(error)
            else:
                if status != 503:
                    assert status < 300 or (may_conflict and status == 409), f"{method} {path}: {status} {content}"
                    return status, json.loads(content or "null")
                self.totals["unavailable"] += 1
            assert time.monotonic() < deadline, f"{method} {path} never got through: {status} {content}"
            await asyncio.sleep(_RETRY_SECONDS)

    async def _play_games(self):
        while self._games_left > 0:
            self._games_left -= 1
            setup = self._setup(self._rng)
            _, created = await self._request("POST", "/v1/tables", body=setup)
            game = Game(f"/v1/tables/{created['id']}", setup, [Viewer()])
            self.games.append(game)
            for seat in range(SEATS[setup["game"]] - setup.get("bots", 0)):
                token = secrets.token_urlsafe(32)
                await self._request("POST", f"{game.path}/seats", body={"name": "p", "seat": seat, "token": token})
                game.viewers.append(Viewer(seat, {"Authorization": f"Bearer {token}"}))
            await _together(self._follow(game, viewer) for viewer in game.viewers)
            self.totals["games"] += 1

    async def _follow(self, game, viewer):
        deadline = time.monotonic() + self._patience
        while True:
            url = f"{self._rng.choice(self.urls)}{game.path}/stream"
            headers = viewer.headers | {"Last-Event-ID": str(len(viewer.heard))}
            try:
                async with self._session.get(url, headers=headers) as response:
                    assert response.status in (200, 503), f"{game.path}/stream: {response.status}"
                    async for event in _logged_events(response):
                        assert time.monotonic() < deadline, f"{game.path} does not end"
                        if event:
                            await self._hear(game, viewer, event)
                            if event["type"] == "end":
                                return
                            deadline = time.monotonic() + self._patience
            except _LOST:
                pass
            assert time.monotonic() < deadline, f"{game.path} does not end"
            self.totals["resumes"] += 1
            await asyncio.sleep(_RETRY_SECONDS)

    async def _hear(self, game, viewer, event):
        where = f"{game.path}, seat {viewer.seat}"
        assert event["type"] != "snapshot", f"{where}: events after {event['id']} were taken back"
        assert event["id"] == len(viewer.heard) + 1, f"{where}: event {event['id']} came after {len(viewer.heard)}"
        viewer.heard.append(_fingerprint(event))
        self.totals["events"] += 1
        if event["type"] == "deal":
            viewer.round = event["round"]
        elif event["type"] == "hint":
            await self._answer(game, viewer, event)
        elif event["type"] == "settle" and viewer.seat is not None and event["round"] < game.setup.get("rounds", 1):
            await self._request("POST", f"{game.path}/ready", viewer.headers, {}, may_conflict=True)

    async def _answer(self, game, viewer, hint):
        option = self._choose(self._rng, hint["options"])
        body = {"hintId": hint["id"], **option}
        # A clock, or another seat's higher claim, may close the hint first.
        status, _ = await self._request("POST", f"{game.path}/actions", viewer.headers, body, may_conflict=True)
        if status == 204:
            viewer.acknowledged[viewer.round].append(_gist(option))
            self.totals["actions"] += 1

    async def _audit(self, games):
        for game in games:
            for viewer in game.viewers:
                logged = [_fingerprint(event) async for event in self._read_log(game, viewer)]
                assert logged == viewer.heard, f"{game.path}, seat {viewer.seat}: the log is not what was streamed"
            for number in range(1, game.setup.get("rounds", 1) + 1):
                _, record = await self._request("GET", f"{game.path}/rounds/{number}")
                for viewer in game.viewers[1:]:
                    own = [use for use in record["actions"] if use["seat"] == viewer.seat]
                    recorded = [_gist(use["action"]) for use in own if not use["auto"]]
                    where = f"{game.path}, round {number}, seat {viewer.seat}"
                    assert recorded == viewer.acknowledged[number], f"{where}: the record is not what was acknowledged"
                    if (game.setup.get("turnSeconds", 30) or self._patience) >= self._patience:
                        assert len(recorded) == len(own), f"{where}: the server took a player's turn"

    async def _read_log(self, game, viewer):
        after = 0
        while page := (await self._request("GET", f"{game.path}/events?after={after}", viewer.headers))[1]["events"]:
            after = page[-1]["id"]
            for event in page:
                yield event


async def _together(coroutines):
    async with asyncio.TaskGroup() as group:
        for coroutine in coroutines:
            group.create_task(coroutine)


async def _logged_events(response):
    """As `EventSource` reads them: a frame counts once its blank line has come. Other frames give None."""
    rest = b""
    async for chunk in response.content.iter_any():
        *frames, rest = (rest + chunk).split(b"\n\n")
        for frame in frames:
            yield json.loads(frame.partition(b"\ndata: ")[2]) if frame.startswith(b"id: ") else None


def _fingerprint(event):
    return hash(repr(event))


def _gist(action):
    """A hint names cards by rank, and a record by id."""
    ranks = sorted(card.rpartition("-")[2].lower() for card in action.get("cards", ()))
    return repr(action | {"cards": ranks})
