"""One fault at a time, at the worst moment."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from app.store.changes import Change
from app.store.fenced_write import write_fenced
from app.store.ownership import FencedError
from app.store.renewal import HUNG_SECONDS, Renewal
from app.store.store import Database
from tests.cluster.harness import SELF_PLAYING, TAKE_OVER_SECONDS, through
from tests.support.client import eventually, first_option, ok, refusal


def test_an_owner_paused_in_a_transaction_loses_its_tables_and_then_serves_the_new_history(cluster):
    owner, heir = cluster.start(2, unload_idle_seconds=0.1)
    bots, clocked = owner.api.table("mahjong", bots=4, **SELF_PLAYING), owner.api.table(**SELF_PLAYING)
    table = owner.api.table()
    seat, hint = table.seats[0], table.seats[0].last("hint")
    eventually(lambda: "paizhuo_tables 2.0" in owner.api.get("/metrics").text)

    with ThreadPoolExecutor() as pool:
        with cluster.connect() as blocker:
            blocker.execute("UPDATE tables SET owner = NULL WHERE id = %s", [table.id])
            blocker.commit()
            blocker.execute("LOCK TABLE seats")
            late = pool.submit(seat.act, hint["options"][-1], hint["id"])
            cluster.wait_until_blocked()  # It has claimed the table, and holds the locks on that row and its own.
            owner.signal(signal.SIGSTOP)
            paused_at = time.monotonic()
        try:
            for self_playing in (bots, clocked):
                assert cluster.seconds_to_take_over(self_playing, paused_at, owner) < TAKE_OVER_SECONDS
            ok(through(heir, seat).act(first_option(hint), hint["id"]))
        finally:
            owner.signal(signal.SIGCONT)
        assert refusal(late.result()) in [(503, "unavailable"), (409, "hint_closed")]

    owner.wait_until_up()
    assert refusal(through(owner, seat).act(hint["options"][-1], hint["id"])) == (409, "hint_closed")
    assert seat.view() == through(heir, seat).view()
    assert cluster.owner_url(table) == heir.url


def test_an_owner_that_is_cut_off_ends_its_streams_and_its_late_write_is_dropped(cluster):
    owner, heir = cluster.add(relayed=True).wait_until_up(), cluster.add().wait_until_up()
    table = owner.api.table()
    seat, hint = table.seats[0], table.seats[0].last("hint")
    with ThreadPoolExecutor() as pool, table.spectator.stream() as events:
        last_id = next(events)["id"]
        owner.relay.cut()
        late = pool.submit(owner.api.post, f"{table.path}/actions", headers=seat.headers, json=answer(hint, -1))
        try:
            # This waits at the owner, behind the write, and then goes to the table's next owner.
            time.sleep(0.2)
            ok(through(heir, seat).act(first_option(hint), hint["id"]))
            assert list(events) == []
            assert refusal(owner.api.get("/healthz")) == (503, "unavailable")
        finally:
            owner.relay.heal()
        assert refusal(late.result()) in [(503, "unavailable"), (409, "hint_closed")]

    with through(owner.wait_until_up(), table.spectator).stream(last_id) as events:
        used = next(events)
    assert (used["id"], used["action"]) == (last_id + 1, first_option(hint))


def test_a_commit_whose_answer_is_lost_counts_once(cluster):
    (owner,) = cluster.start(1, relayed=True)
    table = owner.api.table()
    seat, hint, entries = table.seats[0], table.seats[0].last("hint"), cluster.entries(table)
    owner.relay.lose_answer_to(table.id.encode())
    assert refusal(seat.act(first_option(hint), hint["id"])) == (503, "unavailable")
    assert cluster.entries(table) == entries + 1
    ok(seat.act(first_option(hint), hint["id"]))
    assert cluster.entries(table) == entries + 1
    assert table.step() is table.seats[1]


def test_sigterm_hands_over_without_waiting_for_the_lease(cluster):
    owner, heir = cluster.start(2)
    table = owner.api.table("mahjong", bots=4, **SELF_PLAYING)
    with through(heir, table.spectator).stream(0) as events:
        heard = [next(events)]
        assert owner.stop() == 0
        assert cluster.value("SELECT array_agg(url) FROM servers") == [heir.url]
        heard += [event for event in events if event["type"] != "clock"]
    assert cluster.seconds_to_take_over(table, time.monotonic(), owner) < TAKE_OVER_SECONDS
    with table.spectator.stream(heard[-1]["id"]) as events:
        while len(heard) < 30:
            heard += [event for event in [next(events)] if event["type"] != "clock"]
    assert heard == table.spectator.catch_up()[: len(heard)]
    assert "server gone" not in heir.log


def test_a_server_restarted_at_its_address_takes_its_tables_back_at_once(cluster):
    (owner,) = cluster.start(1)
    table = owner.api.table()
    owner.kill()
    with cluster.connect() as connection:
        connection.execute("UPDATE servers SET expires_at = now() + interval '1 hour'")
    owner.start()
    assert table.step() is table.seats[0]


def test_tables_left_by_a_server_that_nobody_saw_are_woken(cluster):
    (first,) = cluster.start(1)
    table = first.api.table(bots=3, **SELF_PLAYING)
    first.stop()
    with cluster.connect() as connection:
        connection.execute("UPDATE tables SET awake = false")
        connection.commit()
        cluster.start(1)
        connection.execute("UPDATE tables SET awake = true")
    assert cluster.seconds_to_take_over(table, time.monotonic(), first) < TAKE_OVER_SECONDS


def test_a_write_commits_before_its_lease_is_deleted_or_not_at_all(cluster):
    engine = Database.open(cluster.database_url, "").engine
    with cluster.connect(autocommit=True) as connection:
        connection.execute("INSERT INTO servers SELECT name, '', '', now() FROM unnest('{a,b}'::text[]) AS name")

    def write(seq, *owners):
        write_fenced(engine, [Change(owner, (owner, seq, None, b""), []) for owner in owners])

    with ThreadPoolExecutor() as pool:
        with cluster.connect() as blocker, cluster.connect(options="-c lock_timeout=50") as reaper:
            blocker.execute("INSERT INTO log VALUES ('a', 0, NULL, '')")
            under_way = pool.submit(write, 0, "a")
            cluster.wait_until_blocked()
            with pytest.raises(psycopg.errors.LockNotAvailable):
                reaper.execute("DELETE FROM servers WHERE id = 'a'")
            blocker.rollback()
        under_way.result()

        with cluster.connect() as reaper:
            reaper.execute("DELETE FROM servers WHERE id = 'a'")
            too_late = pool.submit(write, 1, "a", "b")
            cluster.wait_until_blocked()
        with pytest.raises(FencedError):
            too_late.result()
    engine.dispose()
    assert cluster.value("SELECT array_agg(table_id || seq) FROM log") == ["a0"]


def test_a_lease_is_renewed_with_no_help_from_the_event_loop_until_that_hangs(cluster):
    engine = Database.open(cluster.database_url, "").engine
    written = cluster.value("INSERT INTO servers VALUES ('a', '', '', now()) RETURNING expires_at")
    lease = Renewal(engine, "a", time.monotonic(), interrupted=False)
    try:
        eventually(lambda: cluster.value("SELECT expires_at FROM servers") > written)
        assert lease.held
        lease.loop_seen_at -= HUNG_SECONDS
        eventually(lambda: not lease.held, seconds=HUNG_SECONDS / 2)
    finally:
        lease.stop()
        engine.dispose()


def answer(hint, option):
    return {"hintId": hint["id"], **hint["options"][option]}
