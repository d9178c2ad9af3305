import contextlib

import pytest

from app.api import limits
from app.errors import RefusedError
from app.tables.creators import Creators
from tests.safety.wire import client_at, connect, get, metric, read_to_end
from tests.support.client import Api, eventually, ok, refusal
from tests.support.server import Server

LIMITED, INVALID = (429, "rate_limited"), (422, "invalid_request")
SMALL = {
    "max_body_bytes": 200,
    "max_name_length": 5,
    "max_seed_length": 5,
    "max_rounds": 5,
    "max_wait_seconds": 5,
    "max_seat_changes": 5,
    "max_streams_per_seat": 2,
    "max_spectators_per_table": 3,
}
BY_ADDRESS = {"tables_per_hour": 4, "max_unfinished_tables_per_address": 2, "max_streams_per_address": 2}


@pytest.fixture(scope="module")
def small(new_database, tmp_path_factory):
    """With PAIZHUO_RATE_LIMIT=off, so the tests that use it also show that this lifts the limits by address."""
    settings = SMALL | BY_ADDRESS | {"request_burst": 1, "requests_per_second": 0.01, "rate_limit": "off"}
    server = Server(tmp_path_factory.mktemp("small"), new_database(), **settings).start()
    with Api(server.url) as client:
        yield client
    server.kill()


def create(api, **setup):
    return api.post("/v1/tables", json={"game": "doudizhu", **setup})


def test_a_body_has_a_limit_whether_or_not_it_declares_its_length(small):
    body = b'{"game": "doudizhu"}'.ljust(200)
    ok(small.post("/v1/tables", content=body))
    assert refusal(small.post("/v1/tables", content=body + b" ")) == (413, "too_large")
    assert refusal(small.post("/v1/tables", content=iter([body, b" "]))) == (413, "too_large")
    assert refusal(small.post("/v1/tables", content=body * 10_000)) == (413, "too_large")


@pytest.mark.parametrize(
    "send",
    [
        lambda api, size: create(api, seed="种" * size),
        lambda api, size: create(api, rounds=size),
        lambda api, size: api.create().try_join("名" * size),
        lambda api, size: api.post("/v1/matches", json={"game": "mahjong", "name": "名" * size}),
        lambda api, size: api.create(bots=1).spectator.request("GET", f"/events?waitSeconds={size}"),
    ],
    ids=["seed", "rounds", "name", "name in a match", "long poll"],
)
def test_a_value_may_reach_its_limit_but_not_pass_it(small, send):
    ok(send(small, 5))
    assert refusal(refused := send(small, 6)) == INVALID
    assert "the limit is 5" in refused.json()["detail"]


def test_streams_and_long_polls_are_limited_for_each_seat_and_table(small):
    table = small.create()
    seat, other = table.join(), table.join()
    with contextlib.ExitStack() as streams:
        for viewer in (seat, seat, other, table.spectator, table.spectator, table.host):
            streams.enter_context(viewer.stream())
        for viewer in (seat, table.spectator):
            assert refusal(viewer.request("GET", "/stream")) == LIMITED
            assert refusal(viewer.request("GET", "/events?after=99&waitSeconds=1")) == LIMITED
    eventually(lambda: metric(small, "paizhuo_streams") == 0)
    with seat.stream() as events:
        assert next(events)["type"] == "snapshot"


def test_seat_changes_cannot_grow_a_log_for_ever(small):
    table = small.create()
    for _ in range(5):
        ok(table.join().leave())
    assert refusal(table.try_join()) == refusal(table.host.request("POST", "/bots")) == LIMITED

    seat = small.create().join()
    assert [seat.ready(entropy=str(number)).status_code for number in range(5)] == [204] * 4 + [429]

    table = small.create(rounds=2)
    *_, seat = [table.join() for _ in range(3)]
    for _ in range(5):
        ok(seat.autoplay(True))
        ok(seat.autoplay(False))
    assert refusal(seat.autoplay(True)) == LIMITED
    table.play_round()
    ok(seat.autoplay(True))


def test_requests_are_limited_for_each_address_and_strangers_cannot_forge_theirs(start_server):
    server = start_server(rate_limit=True, request_burst=100, requests_per_second=0.01)
    with client_at(server.url, "127.0.0.2") as greedy, client_at(server.url, "127.0.0.3") as other:
        replies = [greedy.get("/v1/nowhere", headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(101)]
        assert [reply.status_code for reply in replies] == [404] * 100 + [429]
        assert 1 < int(replies[-1].headers["retry-after"]) <= 100
        ok(other.get("/healthz"))
    # A proxy on this host is believed, as far as the last address that it added.
    assert refusal(server.api.get("/healthz", headers={"X-Forwarded-For": "192.0.2.1, 127.0.0.2"})) == LIMITED
    ok(server.api.get("/healthz", headers={"X-Forwarded-For": "127.0.0.2, 192.0.2.1"}))


def test_tables_and_streams_are_limited_for_each_address(start_server):
    server = start_server(rate_limit=True, **BY_ADDRESS)
    first, second = server.api.create(), server.api.create()
    assert "2 unfinished tables" in create(server.api).json()["detail"]
    ok(first.host.request("DELETE"))
    ok(server.api.create().host.request("DELETE"))
    assert "Too many new tables" in create(server.api).json()["detail"]
    assert refusal(server.api.post("/v1/matches", json={"game": "mahjong", "name": "x"})) == LIMITED

    with second.spectator.stream(), second.join().stream(), client_at(server.url, "127.0.0.2") as other:
        assert refusal(second.spectator.request("GET", "/stream")) == LIMITED
        assert refusal(first.spectator.request("GET", "/stream")) == LIMITED
        ok(create(other))
        assert other.get(f"{first.path}/stream").status_code == 200
    eventually(
        lambda: read_to_end(connect(server, get(f"{first.path}/stream", "connection: close\r\n")))[9:12] == b"200"
    )


def test_a_table_that_has_left_memory_counts_against_its_creator_until_it_ends(start_server):
    api = start_server(rate_limit=True, max_unfinished_tables_per_address=1, unload_idle_seconds=0.1).api
    table = api.create()
    eventually(lambda: metric(api, "paizhuo_tables") == 0)
    assert refusal(create(api)) == LIMITED
    ok(table.host.request("DELETE"))
    ok(create(api))


def test_only_so_many_creators_are_remembered():
    creators = Creators(remembered=2)
    for table_id, creator in enumerate("aab"):
        creators.add(str(table_id), creator)
    assert (creators.count("a"), creators.count("b")) == (1, 1)


def test_an_allowance_comes_back_with_time(monkeypatch):
    now = 1000.0
    monkeypatch.setattr(limits.time, "monotonic", lambda: now)
    allowance = limits.Allowance("requests", per_second=0.5, burst=2)
    for pause, allowed in [(0, 2), (2, 1), (1000, 2)]:
        now += pause
        for _ in range(allowed):
            allowance.spend("a")
        with pytest.raises(RefusedError, match="Wait 2 s"):
            allowance.spend("a")


def test_an_allowance_remembers_a_bounded_number_of_addresses_and_the_busy_among_them(monkeypatch):
    monkeypatch.setattr(limits, "_ADDRESSES_TRACKED", 10)
    allowance = limits.Allowance("requests", per_second=0.001, burst=1)
    allowance.spend("greedy")
    for number in range(100):
        allowance.spend(str(number))
        with pytest.raises(RefusedError):
            allowance.spend("greedy")
    allowance.spend("0")


def test_an_ipv6_network_counts_as_one_address():
    assert limits.network_of("2001:db8::1") == limits.network_of("2001:db8::ffff:2") != limits.network_of("2001:db9::1")
    assert limits.network_of("::ffff:192.0.2.1") == "192.0.2.1"
