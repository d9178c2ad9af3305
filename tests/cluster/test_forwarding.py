"""Any server takes any request."""

import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.cluster.harness import Cluster, passed_on, through
from tests.cluster.relay import Relay
from tests.support.client import Api, Table, eventually, first_option, ok, refusal

STREAMS_PER_ADDRESS = 2


@pytest.fixture(scope="module")
def trio(postgres, tmp_path_factory):
    settings = {"rate_limit": True, "max_streams_per_address": STREAMS_PER_ADDRESS, "trusted_proxies": "127.0.0.9"}
    with Cluster(postgres, tmp_path_factory.mktemp("trio")) as shared:
        shared.start(3, match_wait_seconds=600, **settings)
        yield shared


def from_address(server, address, **options):
    return Api(server.url, transport=httpx.HTTPTransport(local_address=address, verify=False), **options)


def test_servers_that_start_together_migrate_once(trio):
    assert trio.value("SELECT count(*) FROM alembic_version") == 1
    assert trio.value("SELECT count(*) FROM servers") == 3


def test_a_peer_gives_the_owners_own_answers(trio):
    owner, peer, _ = trio.servers
    table = owner.api.table(seed="demo")
    bearer = table.seats[0].headers
    for method, route, options in [
        ("GET", "", {"headers": bearer}),
        ("HEAD", "", {}),
        ("HEAD", "/stream", {}),
        ("GET", "/events?after=1", {"headers": bearer}),
        ("GET", "/events?after=%E4%B8%80&%zz", {}),
        ("GET", "", {"headers": {"Authorization": "Bearer wrong"}}),
        ("GET", "", {"headers": {"Origin": "https://example.com"}}),
        ("GET", "/stream", {"headers": {"Last-Event-ID": "x"}}),
        ("GET", "/rounds/1", {}),
        ("DELETE", "/seats/%2E%2E", {"headers": table.host.headers}),
        ("GET", "", {"headers": {b"Authorization": b"Bearer \xff\t\xe4"}}),
        ("POST", "/seats", {"json": {"name": "小明"}}),
        ("POST", "/actions", {"headers": bearer, "content": b"{"}),
    ]:
        direct, passed = (server.api.request(method, table.path + route, **options) for server in (owner, peer))
        del direct.headers["date"], passed.headers["date"]
        assert (passed.status_code, passed.headers, passed.text) == (direct.status_code, direct.headers, direct.text)
    assert trio.owner_url(table) == owner.url
    assert (
        refusal(peer.api.get(f"/v1/tables/{'0' * 32}")) == refusal(peer.api.get("/v1/tables/x")) == (404, "not_found")
    )


def test_a_header_with_trailing_spaces_is_passed_on(trio):
    owner, peer, _ = trio.servers
    table = owner.api.table()
    with socket.create_connection(("127.0.0.1", peer.port)) as raw:
        raw.sendall(f"GET {table.path} HTTP/1.1\r\nAuthorization: Bearer {table.seats[0].token}  \r\n\r\n".encode())
        assert raw.recv(12) == b"HTTP/1.1 200"


def test_a_finished_table_is_read_by_whoever_is_asked(trio):
    owner, peer, third = trio.servers
    table = owner.api.create()
    through(peer, table.spectator).view()
    ok(table.host.request("DELETE"))
    assert table.spectator.view()["status"] == "finished"  # This corrects what the peer remembers.
    before = passed_on(peer), passed_on(third)
    for server in (peer, third):
        with through(server, table.spectator).stream(0) as events:
            assert list(events)[-1]["type"] == "end"
    assert (passed_on(peer), passed_on(third)) == before


def test_the_callers_address_is_kept_and_cannot_be_forged(trio):
    owner, peer, third = trio.servers
    stream = owner.api.create().path + "/stream"
    with (
        from_address(peer, "127.0.0.2") as first,
        from_address(third, "127.0.0.2") as second,
        from_address(peer, "127.0.0.3") as neighbour,
        from_address(peer, "127.0.0.9") as proxy,
        first.stream("GET", stream) as one,
        second.stream("GET", stream) as two,
    ):
        assert (one.status_code, two.status_code) == (200, 200)
        assert refusal(first.get(stream)) == (429, "rate_limited")
        assert refusal(first.get(stream, headers={"X-Forwarded-For": "127.0.0.3"})) == (429, "rate_limited")
        assert refusal(proxy.get(stream, headers={"X-Forwarded-For": "127.0.0.2"})) == (429, "rate_limited")
        for forged in ("", "x", f"{'0' * 64} 127.0.0.3 {stream.split('/')[3]}"):
            assert refusal(first.get(stream, headers={"Paizhuo-Pass": forged})) == (422, "invalid_request")
        with neighbour.stream("GET", stream) as other:
            assert other.status_code == 200


def test_a_caller_who_leaves_frees_the_stream_or_poll_at_the_owner(trio):
    owner, peer, _ = trio.servers
    table = owner.api.create()

    def listening():
        return "paizhuo_streams 0.0" not in owner.api.get("/metrics").text

    for route in ("stream", "events?after=99&waitSeconds=60"):
        eventually(lambda: not listening())
        with socket.create_connection(("127.0.0.1", peer.port)) as raw:
            raw.sendall(f"GET {table.path}/{route} HTTP/1.1\r\n\r\n".encode())
            eventually(listening)
    eventually(lambda: not listening())


def test_a_passed_request_is_never_passed_again(trio):
    owner, peer, _ = trio.servers
    table, before = owner.api.create(), passed_on(peer)
    key = trio.value("SELECT key FROM servers WHERE url = %s", peer.url)
    assert peer.api.get(table.path, headers={"Paizhuo-Pass": f"{key} 127.0.0.1 {table.id}"}).status_code == 421
    assert passed_on(peer) == before


def test_players_who_ask_different_servers_for_a_rematch_at_once_get_one_table(trio):
    for _ in range(5):
        table = trio.servers[0].api.create()
        seats = [through(server, table.join(ready=False)) for server in trio.servers]
        ok(table.host.request("DELETE"))
        with ThreadPoolExecutor(3) as threads:
            first, *others = threads.map(lambda seat: ok(seat.request("POST", "/rematch")), seats)
        assert others == [first, first]


def test_the_list_spans_all_servers(trio):
    ids = {
        server.api.create("mahjong", listed=True, turnSeconds=30, seed="not for matches").id for server in trio.servers
    }
    for server in trio.servers:
        assert ids <= {table["id"] for table in ok(server.api.get("/v1/tables?game=mahjong"))["tables"]}


@pytest.mark.parametrize(("game", "seats"), [("doudizhu", 3), ("mahjong", 4)])
def test_people_who_arrive_together_at_different_servers_fill_whole_tables(trio, game, seats):
    def match(number):
        return ok(trio.servers[number % 3].api.post("/v1/matches", json={"game": game, "name": f"p{number}"}))

    with ThreadPoolExecutor(seats * 6) as pool:
        matches = list(pool.map(match, range(seats * 6)))
    assert len({(one["tableId"], one["seat"]) for one in matches}) == seats * 6
    assert len({one["tableId"] for one in matches}) == 6


def test_a_balancer_may_choose_only_the_end_of_an_id(trio):
    def create(route):
        return trio.servers[0].api.post("/v1/tables", json={"game": "mahjong"}, headers={"Paizhuo-Route": route})

    assert ok(create("7Av"))["id"].endswith("7av")
    for wrong in ("7a", "7a/", "0" * 32):
        assert refusal(create(wrong)) == (422, "invalid_request")


def test_a_mistaken_address_gives_503_and_a_warning_and_harms_no_server(cluster, start_server):
    peer, stranger = cluster.add().wait_until_up(), start_server()
    twin, astray = cluster.add(advertise_url=peer.url), cluster.add(advertise_url=stranger.url)
    tables = [server.wait_until_up().api.create() for server in (twin, astray)]
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda table: refusal(peer.api.get(table.path)), tables))
    assert answers == [(503, "unavailable")] * 2
    assert peer.log.count("something else answers at its address") == 2
    assert "another server has this server's address" in twin.log
    assert "lease lost" not in peer.log
    assert passed_on(peer) < 150  # Retries, and no loop.


def test_a_broken_link_between_servers_loses_and_repeats_nothing(cluster):
    with Relay(None) as link:
        owner, peer = cluster.add(advertise_url=link.url, heartbeat_seconds=0.2), cluster.add(heartbeat_seconds=0.2)
        link.target_port = owner.port
        table = owner.wait_until_up().api.table()
        seat = through(peer.wait_until_up(), table.seats[0])
        hint, entries = seat.last("hint"), cluster.entries(table)
        link.lose_answer_to(b"hintId")
        ok(seat.act(first_option(hint), hint["id"]))
        assert cluster.entries(table) == entries + 1

        waiting = Table(peer.api, owner.api.create().created)
        link.lose_answer_to(b"guest")
        assert "may have made the change" in waiting.try_join("guest").json()["detail"]
        assert [one["name"] for one in waiting.spectator.view()["seats"]] == ["guest", None, None]
        link.lose_answer_to(b"DELETE")
        assert "may have made the change" in waiting.host.request("DELETE", "/seats/0").json()["detail"]
        assert waiting.spectator.last("seat")["change"] == "left"

        with seat.stream() as events:
            assert next(events)["type"] == "snapshot"
            link.cut()
            assert list(events) == []  # It ends, so that the client can try another server.
