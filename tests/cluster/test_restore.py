import subprocess

from tests.cluster.harness import SELF_PLAYING, Cluster, through
from tests.support.client import eventually, ok
from tests.support.load import SEATS
from tests.support.postgres import find_programs


def run(program, *arguments):
    subprocess.run([find_programs() / program, *arguments], check=True)


def back_up(cluster, dump):
    run("pg_dump", "--format=custom", f"--file={dump}", cluster.database_url)


def restore(cluster, dump):
    run("pg_restore", "--no-owner", "--single-transaction", f"--dbname={cluster.database_url}", dump)


def test_live_games_carry_on_from_a_dump_restored_to_a_new_database(cluster, postgres, tmp_path):
    (old,), dump = cluster.start(1), tmp_path / "monday.dump"
    played = [old.api.table(game, seed="restore", botLevel="easy") for game in SEATS]
    bots = [old.api.table(game, seed="restore", bots=count, **SELF_PLAYING) for game, count in SEATS.items()]
    for table in played * 6:
        assert table.step(last_option)
    seats = [seat for table in played for seat in table.seats]
    views, logs = [seat.view() for seat in seats], [seat.catch_up() for seat in seats]
    back_up(cluster, dump)
    lost = [table.step(last_option) for table in played]
    lost_ids = [seat.view()["lastEventId"] for seat in lost]
    assert old.stop() == 0

    with Cluster(postgres, tmp_path) as restored:
        restore(restored, dump)
        assert restored.owner_url(bots[0]) == old.url  # The dump holds the old server's lease.
        entries = [restored.entries(table) for table in bots]
        (new,) = restored.start(1)
        eventually(lambda: all(restored.entries(table) > count for table, count in zip(bots, entries, strict=True)))

        for seat, view, log in zip(seats, views, logs, strict=True):
            seat.events = []
            assert through(new, seat).view() == view
            assert seat.catch_up() == log
        for table, seat, lost_id in zip(played, lost, lost_ids, strict=True):
            with seat.stream(lost_id) as events:
                assert next(events)["type"] == "snapshot"
            known = len(seat.events)
            with seat.stream(known) as events:
                assert table.step(last_option) is seat
                for each in table.seats:
                    ok(each.autoplay(True))
                assert list(events) == seat.catch_up()
            assert "settle" in [event["type"] for event in seat.events[known:]]


def last_option(hint):
    return hint["options"][-1]


def test_a_server_on_a_restored_copy_leaves_the_sessions_of_the_original_alone(cluster, postgres, tmp_path):
    (old,), dump = cluster.start(1), tmp_path / "monday.dump"
    back_up(cluster, dump)
    killed = "SELECT sessions_killed FROM pg_stat_database WHERE datname = current_database()"
    with Cluster(postgres, tmp_path) as restored:
        restore(restored, dump)
        restored.start(1)
        eventually(lambda: not restored.value("SELECT 1 FROM servers WHERE url = %s", old.url))
    assert old.stop() == 0
    assert cluster.value(killed) == 0
