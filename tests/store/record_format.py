"""Records today's storage format for `test_formats.py`: `python -m tests.store.record_format NAME`."""

import contextlib
import gzip
import json
import random
import sqlite3
import sys
import tempfile
from pathlib import Path

from tests.support.client import Api, ok
from tests.support.server import Server

FORMATS = Path(__file__).with_name("formats")


def stage_tables(api):
    rng = random.Random(1)

    def choose(hint):
        return rng.choice(hint["options"])

    waiting = api.create("mahjong", bots=1, listed=True)
    waiting.join("小明", ready=False, entropy="abc")
    doubling = api.table(seed="format", rules={"bidding": "rob", "doubling": True, "maxMultiplier": 8})
    claiming = api.table("mahjong", seed="format")
    for table, reason in ((doubling, "doubling"), (claiming, "claim")):
        while table.spectator.last("wait")["reason"] != reason:
            table.step(choose)
    doubling.step(choose)
    tables = [waiting, doubling, claiming]
    for game in ("doudizhu", "mahjong"):
        finished, second_round = api.table(game), api.table(game, rounds=2)
        for table in (finished, second_round):
            table.play_round(choose)
        for seat in second_round.seats:
            ok(seat.ready())
        for _ in range(15):
            second_round.step(choose)
        tables += [finished, second_round]
    return tables


def observe(table):
    viewers = [table.spectator, *table.seats]
    for viewer in viewers:
        viewer.catch_up()
    record = table.spectator.request("GET", "/rounds/1")
    return {
        "created": table.created,
        "record": record.json() if record.is_success else None,
        "viewers": [{"token": one.token, "view": one.view(), "events": one.events} for one in viewers],
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, f"sqlite:///{folder}/format.db").start()
        with Api(server.url) as client:
            seen = [observe(table) for table in stage_tables(client)]
        server.kill()
        with contextlib.closing(sqlite3.connect(f"{folder}/format.db")) as database:
            recording = {"sql": "\n".join(database.iterdump()), "tables": seen}
    (FORMATS / f"{sys.argv[1]}.json.gz").write_bytes(gzip.compress(json.dumps(recording).encode(), mtime=0))
