import contextlib
import sqlite3

import pytest

from tests.safety.wire import logged, metric
from tests.support.client import Api, eventually, ok, refusal
from tests.support.server import Server

_LAST = "seq = (SELECT max(seq) FROM log WHERE table_id = :id)"
STOPS_A_TABLE = {
    "state cut short": "UPDATE states SET state = substr(state, 1, 40) WHERE table_id = :id",
    "state missing": "DELETE FROM states WHERE table_id = :id",
    "state of the wrong type": "UPDATE states SET state = 'text' WHERE table_id = :id",
    "set-up": "UPDATE tables SET setup = x'00ff' WHERE id = :id",
    "game": "UPDATE tables SET game = 'chess' WHERE id = :id",
    "seat missing": "DELETE FROM seats WHERE table_id = :id AND seat = 1",
    "name not UTF-8": "UPDATE seats SET name = CAST(x'ff' AS TEXT) WHERE table_id = :id",
    "latest move": f"UPDATE log SET move = x'7b' WHERE table_id = :id AND {_LAST}",
    "latest events": f"UPDATE log SET events = x'7b' WHERE table_id = :id AND {_LAST}",
}
SPOILS_HISTORY = {
    "old events": ("/events", "UPDATE log SET events = x'7b' WHERE table_id = :id AND seq = 2"),
    "old entry missing": ("/events", "DELETE FROM log WHERE table_id = :id AND seq = 2"),
    "old move": ("/rounds/1", f"UPDATE log SET move = x'7b' WHERE table_id = :id AND {_LAST}"),
    "old move missing": ("/rounds/1", "DELETE FROM log WHERE table_id = :id AND seq = 5"),
    "record": ("/rounds/1", "UPDATE rounds SET record = x'7b' WHERE table_id = :id"),
    "record missing": ("/rounds/1", "DELETE FROM rounds WHERE table_id = :id"),
}


@pytest.fixture(scope="module")
def wreck(tmp_path_factory):
    """A server restarted on one damaged table of each kind, and a sound one that must wake in the same batch."""
    folder = tmp_path_factory.mktemp("damage")
    server = Server(folder, f"sqlite:///{folder}/paizhuo.db").start()
    with Api(server.url) as server.api:
        server.tables = {name: server.api.table(turnSeconds=600) for name in (*STOPS_A_TABLE, "sound")}
        for table in server.tables.values():
            table.step()
        for name in SPOILS_HISTORY:
            server.tables[name] = server.api.table(bots=3, botLevel="easy")
            server.tables[name].spectator.wait_for("end")
        server.stop()
        with contextlib.closing(sqlite3.connect(folder / "paizhuo.db")) as database, database:
            for name, statement in (STOPS_A_TABLE | {name: sql for name, (_, sql) in SPOILS_HISTORY.items()}).items():
                assert database.execute(statement, {"id": server.tables[name].id}).rowcount
        server.start()
        eventually(lambda: len(logged(server, "table damaged")) == len(STOPS_A_TABLE))
        yield server
    server.kill()
    assert "Traceback" not in server.log, server.log


def test_the_sound_table_wakes_and_plays_on(wreck):
    eventually(lambda: metric(wreck.api, "paizhuo_tables") == 1)
    assert sum(wreck.tables["sound"].play_round()["scores"]) == 0


@pytest.mark.parametrize("damage", STOPS_A_TABLE)
def test_a_damaged_table_says_so_and_is_logged_once(wreck, damage):
    table = wreck.tables[damage]
    for route in ("", "/stream", "/events"):
        response = table.seats[0].request("GET", route)
        assert refusal(response) == (503, "unavailable")
        assert "damaged" in response.json()["detail"]
    assert [record["table"] for record in logged(wreck, "table damaged")].count(table.id) == 1
    assert "ddz-" not in wreck.log


@pytest.mark.parametrize("damage", SPOILS_HISTORY)
def test_damaged_history_is_refused_rather_than_told_with_a_gap(wreck, damage):
    spectator, (route, _) = wreck.tables[damage].spectator, SPOILS_HISTORY[damage]
    response = spectator.request("GET", route)
    assert refusal(response) == (503, "unavailable")
    assert "damaged" in response.json()["detail"]
    assert ok(spectator.request("GET"))["status"] == "finished"
    with spectator.stream(0) as events:
        ids = [event["id"] for event in events]
    assert ids == list(range(1, len(ids) + 1))
