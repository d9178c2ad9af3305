import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from httpx_sse import connect_sse

from tests.support.client import eventually, ok, refusal


def test_a_new_stream_opens_with_a_snapshot_and_goes_on_from_it(api):
    table = api.table()
    seat = table.seats[0]
    with connect_sse(api, "GET", seat.stream_url) as source:
        events = (event for event in source.iter_sse() if event.data)
        snapshot = next(events)
        assert snapshot.json() == {"id": int(snapshot.id), "type": "snapshot", "table": seat.view()}
        assert snapshot.json()["table"]["hint"] == seat.last("hint")
        table.step()
        for logged, event in zip(seat.catch_up(), events, strict=False):
            assert (event.id, event.event, event.json()) == (str(logged["id"]), logged["type"], logged)


def test_a_stream_resumes_from_every_id(api):
    table = api.table("mahjong", seed="resume", bots=3, botLevel="easy", rounds=2)
    seat = table.seats[0]
    table.play_round()
    ok(seat.ready())
    table.step()
    seat.wait_for("hint")
    for after in range(len(seat.events)):
        with seat.stream(after) as events:
            assert list(itertools.islice(events, len(seat.events) - after)) == seat.events[after:]
    table.play_round()
    seat.catch_up()
    log = seat.events
    for after in range(0, len(log), 13):
        with seat.stream(after=after) as events:
            assert list(events) == log[after:]


def test_the_ends_of_a_log(api):
    table = api.create(bots=2)
    ok(table.host.request("DELETE"))
    watcher = table.spectator
    last = watcher.last("end")["id"]
    over = watcher.request("GET", f"/stream?after={last}")
    assert (over.status_code, over.headers["content-type"]) == (204, "text/event-stream; charset=utf-8")
    with watcher.stream(last - 1, after=0) as events:
        assert list(events) == watcher.events[-1:]
    for beyond in (None, last + 1):
        with watcher.stream(beyond) as events:
            assert [(event["type"], event["id"]) for event in events] == [("snapshot", last)]
    assert watcher.poll(seconds=60) == []
    assert refusal(api.get(f"{table.path}/stream", headers={"Last-Event-ID": "-1"})) == (422, "invalid_request")


def test_streams_that_attach_during_play_miss_nothing_and_repeat_nothing(api):
    table = api.table(bots=3, rounds=8, botLevel="easy")
    done = threading.Event()

    def sample(_):
        samples = []
        while not done.is_set():
            with table.spectator.stream() as events:
                samples.append(list(itertools.islice(events, 6)))
        return samples

    with ThreadPoolExecutor(3) as pool:
        sampling = pool.map(sample, range(3))
        table.spectator.wait_for("end")
        done.set()
        samples = [one for thread in sampling for one in thread]
    assert any(len(one) == 6 for one in samples)
    for snapshot, *events in samples:
        assert events == table.spectator.events[snapshot["id"] :][:5]


def test_a_long_poll_waits_for_its_own_viewers_next_event(api):
    table = api.table()
    seat = table.seats[1]
    seat.catch_up()
    assert seat.poll(seconds=0.05) == []
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(seat.poll, 20)
        eventually(lambda: table.spectator.view()["seats"][1]["connected"])
        table.step()
        assert [event["type"] for event in waiting.result()] == ["use", "hint"]


def test_a_long_log_comes_in_pages(api):
    table = api.table(bots=3, rounds=15, botLevel="easy", seed="pages")
    eventually(lambda: table.spectator.view()["status"] == "finished", seconds=60)
    assert len(table.spectator.poll()) == 500
    table.spectator.catch_up()
    with table.spectator.stream(0) as events:
        assert list(events) == table.spectator.events


@pytest.mark.parametrize("turn_seconds", [None, 600])
def test_an_idle_stream_gets_comments_and_a_timed_one_the_clock(start_server, turn_seconds):
    seat = start_server(heartbeat_seconds=0.05).api.table(turnSeconds=turn_seconds).seats[0]
    hint = seat.last("hint")
    with seat.api.stream("GET", f"{seat.stream_url}&after={hint['id']}") as response:
        lines = list(itertools.takewhile(lambda line: not line.startswith(":"), response.iter_lines()))
    assert not any(line.startswith("id") for line in lines)
    assert ("event: clock" in lines) == bool(turn_seconds)
    assert any(f'"deadline":"{hint["deadline"]}"' in line for line in lines) == bool(turn_seconds)
