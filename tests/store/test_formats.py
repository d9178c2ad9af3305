"""What any earlier version stored opens whole, and its games play on."""

import contextlib
import gzip
import json
import sqlite3

import pytest
from alembic.script import ScriptDirectory

from app.store.database import MIGRATIONS
from tests.store.record_format import FORMATS
from tests.support.client import Seat, Table, Viewer, ok


def within(now, then):
    """Later versions may add fields."""
    if isinstance(then, dict):
        return {name: within(now[name], value) for name, value in then.items()}
    return [within(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


@pytest.mark.parametrize("schema", [script.revision for script in ScriptDirectory(str(MIGRATIONS)).walk_revisions()])
def test_a_database_of_each_format_opens_and_plays_on(start_server, tmp_path, schema):
    recording = json.loads(gzip.decompress((FORMATS / f"{schema}.json.gz").read_bytes()))
    with contextlib.closing(sqlite3.connect(tmp_path / "old.db")) as database:
        database.executescript(recording["sql"])
    never = {"expire_unstarted_seconds": 1e12, "expire_unplayed_seconds": 1e12}
    api = start_server(f"sqlite:///{tmp_path}/old.db", **never).api
    for then in recording["tables"]:
        table = Table(api, then["created"])
        for seen in then["viewers"]:
            viewer = Viewer(api, table.path, seen["token"])
            assert within(viewer.view(), seen["view"]) == seen["view"]
            assert viewer.catch_up() == seen["events"]
            if seen["token"]:
                table.seats.append(Seat(api, table.path, {**seen, "seat": seen["view"]["seat"], "streamUrl": None}))
        if then["record"]:
            assert within(ok(table.spectator.request("GET", "/rounds/1")), then["record"]) == then["record"]
        if table.spectator.view()["status"] == "playing":
            table.play_round()
            assert table.spectator.view()["status"] == "finished"
