import pytest

from tests.support.client import ok


@pytest.mark.parametrize("game", ["doudizhu", "mahjong"])
def test_a_table_carries_on_after_a_crash_as_if_there_had_been_none(start_server, api, game):
    server = start_server()
    table, twin = server.api.table(game, seed="restart"), api.table(game, seed="restart")
    for moves in (1, 36):
        for _ in range(moves):
            actor = table.step()
        hint, views = actor.last("hint"), [seat.view() for seat in table.seats]
        server.crash_and_restart()
        ok(actor.act(hint["options"][0], hint["id"]))
        assert [seat.view() for seat in table.seats] == views
    table.play_round()
    twin.play_round()
    for seat, other in zip(table.seats, twin.seats, strict=True):
        other.catch_up()
        with seat.stream(0) as events:
            assert list(events) == other.events
