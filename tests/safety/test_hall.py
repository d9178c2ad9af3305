"""Which tables stay in memory, and for how long."""

import time

from app.tables.hall import CROWDED_IDLE_SECONDS
from tests.safety.wire import metric
from tests.support.client import eventually, ok, refusal


def in_memory(server):
    return metric(server.api, "paizhuo_tables")


def test_finished_and_unknown_tables_take_no_memory(start_server):
    server = start_server()
    table = server.api.table(bots=3, botLevel="easy")
    table.spectator.wait_for("end")
    assert table.spectator.view()["status"] == "finished"
    for number in range(20):
        assert refusal(server.api.get(f"/v1/tables/{number:032}/stream")) == (404, "not_found")
    assert in_memory(server) == 0


def test_idle_tables_leave_memory_and_come_back_unchanged(start_server):
    server = start_server(unload_idle_seconds=0.2)
    watched, timed = server.api.create(), server.api.table(turnSeconds=600)
    with watched.spectator.stream(0) as events:
        idle = server.api.table()
        idle.step()
        before, deadline = idle.seats[1].view(), timed.spectator.view()["deadline"]
        eventually(lambda: in_memory(server) == 2)
        assert idle.seats[1].view() == before
        assert timed.spectator.view()["deadline"] == deadline
        watched.join("late")
        assert next(events)["name"] == "late"


def test_tables_that_nobody_starts_or_plays_expire(start_server):
    server = start_server()
    unstarted, unplayed = server.api.create(listed=True), server.api.table()
    server.settings["expire_unstarted_seconds"] = 0.2
    server.crash_and_restart()
    # The table is not in memory, and no request names it until the list shows that it has ended.
    eventually(lambda: ok(server.api.get("/v1/tables?status=finished"))["tables"])
    assert unstarted.spectator.last("end")["reason"] == "expired"
    assert unplayed.spectator.view()["status"] == "playing"

    server.settings |= {"expire_unstarted_seconds": 1000, "expire_unplayed_seconds": 1}
    server.crash_and_restart()
    waiting, playing = server.api.create(), server.api.table("mahjong", bots=4, botLevel="easy", rounds=1000)
    assert unplayed.seats[0].wait_for("end")["reason"] == "expired"
    time.sleep(1.5)
    assert [table.spectator.view()["status"] for table in (waiting, playing)] == ["waiting", "playing"]


def test_a_full_server_refuses_new_tables_but_stops_no_game(start_server):
    server = start_server(max_live_tables=2)
    asleep = server.api.table()
    server.crash_and_restart()
    busy = [server.api.table(turnSeconds=600) for _ in range(2)]
    refused = server.api.post("/v1/tables", json={"game": "mahjong"})
    assert refusal(refused) == (503, "unavailable")
    assert "limit of 2 live tables" in refused.json()["detail"]
    assert asleep.step()

    ok(busy[0].host.request("DELETE"))
    busy[0].play_round()
    # The idle table makes way long before `unload_idle_seconds`.
    eventually(lambda: server.api.post("/v1/tables", json={"game": "mahjong"}).is_success, CROWDED_IDLE_SECONDS + 20)


def test_tables_of_instant_bots_starve_neither_people_nor_their_bots(start_server):
    """Counted in moves rather than seconds, so that it holds on any machine."""
    server, hogs = start_server(), 40
    for _ in range(hogs):
        server.api.table(bots=3, rounds=1000)
    table = server.api.table(bots=2, botLevel="easy", seed="fair")
    (seat,), before = table.seats, metric(server.api, "paizhuo_actions_total")
    with seat.stream(0) as events:
        for event in events:
            if event["type"] == "hint":
                ok(seat.act(event["options"][0], event["id"]))
    moves = metric(server.api, "paizhuo_actions_total") - before
    own_moves = len(ok(seat.request("GET", "/rounds/1"))["actions"])
    assert own_moves < moves < own_moves * hogs / 2
