import pytest

from tests.support.client import eventually, ok, refusal


def test_a_new_table_waits_with_its_bots_in_the_last_seats(api):
    created = ok(api.post("/v1/tables", json={"game": "mahjong", "bots": 2}))
    assert [(seat["name"], seat["bot"]) for seat in created["seats"]] == [
        (None, False),
        (None, False),
        ("Bot 2", True),
        ("Bot 3", True),
    ]
    defaults = {"status": "waiting", "dealing": "secret", "rounds": 1, "turnSeconds": 30, "pace": "human"}
    assert created.items() >= (defaults | {"hint": None, "round": None, "totals": [0] * 4}).items()
    del created["hostToken"]
    assert ok(api.get(f"/v1/tables/{created['id']}")) == created


@pytest.mark.parametrize("setup", [{"bots": 4}, {"rounds": 0}, {"turnSeconds": 0.001}, {"seed": ""}, {"deck": "3 4"}])
def test_a_bad_setup_is_refused_by_field(api, setup):
    response = api.post("/v1/tables", json={"game": "doudizhu", **setup})
    assert refusal(response) == (422, "invalid_request")
    assert next(iter(setup)) in response.json()["detail"]


@pytest.mark.parametrize("table_id", ["nope", "0" * 32])
@pytest.mark.parametrize("route", ["", "/stream", "/events", "/rounds/1"])
def test_an_unknown_table_is_not_found(api, table_id, route):
    assert refusal(api.get(f"/v1/tables/{table_id}{route}")) == (404, "not_found")


def test_the_list_pages_through_listed_tables_newest_first(start_server):
    api = start_server().api
    api.create()
    waiting = [api.create(listed=True).id for _ in range(3)]
    playing = api.table("mahjong", listed=True).id
    ended = api.create(listed=True)
    ok(ended.host.request("DELETE"))

    def listed(**filters):
        ids = []
        while True:
            page = ok(api.get("/v1/tables", params={"limit": 2, **filters}))
            ids += [table["id"] for table in page["tables"]]
            if not page["nextCursor"]:
                return ids
            filters["cursor"] = page["nextCursor"]

    assert listed() == [ended.id, playing, *reversed(waiting)]
    assert listed(status="waiting") == waiting[::-1]
    assert listed(game="麻将") == listed(status="Playing") == [playing]
    assert listed(game="mahjong", status="finished") == []


def test_the_host_ends_a_waiting_table_at_once(api):
    table = api.create()
    seat = table.join()
    assert refusal(table.spectator.request("DELETE")) == (401, "bad_token")
    assert refusal(seat.request("DELETE")) == (403, "forbidden")
    ok(table.host.request("DELETE"))
    ok(table.host.request("DELETE"))
    assert [event["type"] for event in seat.catch_up()] == ["seat", "end"]
    assert seat.events[-1]["reason"] == "closed"
    assert refusal(table.try_join()) == refusal(seat.ready()) == (409, "wrong_status")


def test_ending_a_table_lets_the_round_finish_and_then_shows_the_seed(api):
    table = api.table(seed="close", rounds=5)
    ok(table.host.request("DELETE"))
    assert table.spectator.view().items() >= {"status": "playing", "closing": True}.items()
    assert table.play_round()["seed"] == "close"
    assert table.spectator.last("end")["reason"] == "closed"


def test_only_a_seats_token_shows_its_hand(api):
    table = api.table()
    assert len(table.seats[1].view()["round"]["hand"]) == 17
    assert table.host.view() == table.spectator.view()
    assert table.host.view()["round"]["hand"] is None
    assert table.host.catch_up() == table.spectator.catch_up()
    key = table.seats[1].stream_url.partition("key=")[2]
    for wrong in (f"Bearer {key}", "Bearer", "Basic abc", f"Bearer {api.table().seats[1].token}"):
        for route in ("", "/events", "/stream"):
            assert refusal(api.get(table.path + route, headers={"Authorization": wrong})) == (401, "bad_token")
    assert refusal(api.get(f"{table.path}/events?key={key}")) == (422, "invalid_request")


def test_views_show_who_is_connected_but_the_log_does_not(api):
    table = api.table()

    def connected():
        return [seat["connected"] for seat in table.spectator.view()["seats"]]

    table.spectator.catch_up()
    with table.seats[1].stream():
        assert connected() == [False, True, False]
    eventually(lambda: not any(connected()))
    assert table.spectator.catch_up() == []
