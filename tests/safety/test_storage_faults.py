import contextlib
import resource
import sqlite3
from pathlib import Path

import psycopg
import pytest

from tests.safety.wire import logged, metric
from tests.support.client import eventually, ok, refusal
from tests.support.load import Load

UNAVAILABLE = (503, "unavailable")


@contextlib.contextmanager
def full(server, file):
    """The kernel refuses writes past this size, which leaves room for the server's log but not for a commit."""
    before = resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (16_384, resource.RLIM_INFINITY))
    yield
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, before)


@contextlib.contextmanager
def locked(server, file):
    with contextlib.closing(sqlite3.connect(file, timeout=30)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


@contextlib.contextmanager
def moved(path):
    away = Path(path).rename(f"{path}.away")
    yield
    away.rename(path)


FAULTS = {
    "full": full,
    "locked": locked,
    "file gone": lambda server, file: moved(file),
    "log file gone": lambda server, file: moved(f"{file}-wal"),
    "folder gone": lambda server, file: moved(file.parent),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_an_action_gets_503_and_changes_nothing_and_play_goes_on(start_on_file, database_file, fault):
    server = start_on_file()
    seat = server.api.table().seats[0]
    bid = seat.last("hint")["options"][-1]
    with seat.stream(len(seat.events)) as events:
        before = seat.view()
        with FAULTS[fault](server, database_file):
            refused = seat.act({"type": "bid", "points": 3}, before["hint"]["id"])
            assert refusal(refused) == UNAVAILABLE
            assert refused.headers["retry-after"]
            assert refusal(server.api.get("/healthz")) == UNAVAILABLE
        ok(server.api.get("/healthz"))
        assert seat.view() == before
        ok(seat.act(bid))
        assert next(events) == seat.catch_up()[0]
    assert metric(server.api, "paizhuo_failed_commits_total") == len(logged(server, "commit failed")) == 1
    assert [event["action"] for event in seat.events if event["type"] == "use"] == [bid]


def test_a_rematch_that_could_not_be_stored_is_made_by_a_later_call(start_on_file, database_file):
    server = start_on_file()
    table = server.api.table(bots=1, botLevel="easy")
    table.play_round()
    with full(server, database_file):
        assert [refusal(seat.request("POST", "/rematch")) for seat in table.seats] == [UNAVAILABLE] * 2
    ok(server.api.get(f"/v1/tables/{ok(table.seats[0].request('POST', '/rematch'))['tableId']}"))


def test_a_locked_postgresql_gives_503_and_changes_nothing(start_server, postgres):
    server = start_server(postgres.new_database())
    seat = server.api.table().seats[0]
    before = seat.view()
    with psycopg.connect(server.database_url) as other:
        other.execute("LOCK TABLE log")
        assert refusal(seat.act({"type": "bid", "points": 3}, before["hint"]["id"])) == UNAVAILABLE
        assert refusal(server.api.get("/healthz")) == UNAVAILABLE
    ok(server.api.get("/healthz"))
    assert seat.view() == before
    ok(seat.act({"type": "pass"}))


def test_faults_under_load_lose_nothing(start_on_file, database_file):
    server = start_on_file()
    with Load([server.url], tables=4) as load:
        for fault in FAULTS.values():
            load.wait_for_actions(20)
            with fault(server, database_file):
                load.wait_until("unavailable", load.totals["unavailable"] + 1)
        server.crash_and_restart()
        load.finish()


def test_bots_go_on_by_themselves_when_the_disk_has_room_again(start_on_file, database_file):
    server = start_on_file()
    server.api.table(bots=3, botLevel="easy", rounds=1000)
    with full(server, database_file):
        eventually(lambda: metric(server.api, "paizhuo_failed_commits_total") > 1)
        stuck_at = metric(server.api, "paizhuo_actions_total")
    eventually(lambda: metric(server.api, "paizhuo_actions_total") > stuck_at + 10)


def test_nothing_is_acknowledged_into_a_deleted_file(start_on_file, database_file):
    server = start_on_file()
    seat = server.api.table().seats[0]
    hint = seat.last("hint")
    database_file.unlink()
    assert refusal(seat.act(hint["options"][0], hint["id"])) == UNAVAILABLE
    assert not database_file.exists()
    server.kill()
    assert server.launch().wait_for_exit() == 1
    assert "is missing. Put it back" in server.log.splitlines()[-1]


def test_a_clean_stop_saves_the_moves_of_a_replaced_log_file(start_on_file, database_file):
    server = start_on_file()
    table = server.api.table()
    table.step()
    before, log_file = table.seats[1].view(), Path(f"{database_file}-wal")
    log_file.unlink()
    log_file.touch()
    assert refusal(server.api.post("/v1/tables", json={"game": "mahjong"})) == UNAVAILABLE
    assert server.stop() == 0
    server.start()
    assert table.seats[1].view() == before
