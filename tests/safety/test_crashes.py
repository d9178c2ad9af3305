from datetime import UTC, datetime, timedelta

from benchmarks.soak import soak
from tests.safety.wire import metric
from tests.support.client import eventually, ok


def test_kills_under_load_lose_nothing_and_every_game_ends(start_server):
    totals = soak(start_server(), range(3), tables=4, seed=1)
    assert totals["resumes"] > 0
    assert totals["games"] >= 4


def test_clocks_and_bots_resume_with_no_request(start_server):
    server = start_server()
    tables = [
        server.api.table("doudizhu", turnSeconds=0.01, rounds=1000),
        server.api.table("mahjong", bots=4, botLevel="easy", rounds=1000),
    ]
    for table in tables:
        ok(table.host.request("DELETE"))
    server.api.table("doudizhu", bots=3, pace="human")
    server.crash_and_restart()
    # Only /metrics is asked, which wakes no table. The slow table stays when the others have ended.
    eventually(lambda: metric(server.api, "paizhuo_actions_total") and metric(server.api, "paizhuo_tables") == 1)
    asked_at = datetime.now(UTC)
    for table in tables:
        assert table.spectator.view()["status"] == "finished"
        record = ok(table.spectator.request("GET", f"/rounds/{table.spectator.view()['roundNumber']}"))
        assert datetime.fromisoformat(record["actions"][-1]["at"]) < asked_at


def test_downtime_costs_no_turn(start_server):
    server = start_server()
    seat = server.api.table(turnSeconds=100).seats[0]
    hint = seat.last("hint")
    server.kill()
    down_until = datetime.now(UTC)
    server.start()
    with seat.stream(hint["id"]) as events:
        clock = next(events)
    assert datetime.fromisoformat(clock["deadline"]) > down_until + timedelta(seconds=100)
    ok(seat.act(hint["options"][0]))
    assert seat.last("use")["auto"] is False
