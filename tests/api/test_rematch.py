from concurrent.futures import ThreadPoolExecutor

from tests.support.client import Table, ok, refusal

KEPT = ("game", "rules", "rounds", "turnSeconds", "pace", "botLevel", "advice")


def ask(viewer):
    return viewer.request("POST", "/rematch")


def test_players_who_ask_at_once_meet_at_one_table_like_the_last(api):
    table = api.create(seed="again", rules={"bidding": "rob"}, botLevel="easy", advice=True, listed=True)
    ok(table.host.request("POST", "/bots"))
    players = [table.join(name) for name in "ab"]
    assert refusal(ask(players[0])) == (409, "wrong_status")
    table.play_round()
    assert refusal(ask(table.spectator)) == (401, "bad_token")
    assert refusal(ask(table.host)) == (403, "forbidden")

    with ThreadPoolExecutor(8) as threads:
        answers = [ok(reply) for reply in threads.map(ask, players * 4)]
    (next_id,) = {answer["tableId"] for answer in answers}
    (host_token,) = {answer["hostToken"] for answer in answers}
    again = Table(api, {"id": next_id, "hostToken": host_token})
    view = again.host.view()
    assert [view[name] for name in KEPT] == [table.created[name] for name in KEPT]
    assert (view["dealing"], [seat["bot"] for seat in view["seats"]]) == ("secret", [False, False, True])
    assert not view["listed"]

    players = [again.join(name) for name in "ab"]
    again.play_round()
    assert ok(ask(players[1]))["tableId"] not in (table.id, next_id)


def test_a_restart_does_not_split_the_players(start_server):
    server = start_server()
    table = server.api.table("mahjong", bots=2, botLevel="easy")
    table.play_round()
    first = ok(ask(table.seats[0]))
    server.crash_and_restart()
    assert ok(ask(table.seats[1])) == first
