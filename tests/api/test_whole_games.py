import random

import pytest

from tests.support.client import ok

GAMES = {"doudizhu": 3, "mahjong": 4}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("level", ["easy", "strong"])
def test_one_player_finishes_a_game_against_bots_from_the_stream_alone(api, game, level):
    table = api.table(game, seed="whole", bots=GAMES[game] - 1, botLevel=level)
    (seat,), rng, heard = table.seats, random.Random(1), []
    with seat.stream(0) as events:
        for event in events:
            heard.append(event)
            if event["type"] == "hint":
                ok(seat.act(rng.choice(event["options"]), event["id"]))
    assert [event["id"] for event in heard] == list(range(1, len(heard) + 1))
    assert [event["type"] for event in heard[-2:]] == ["settle", "end"]
    assert sum(heard[-1]["totals"]) == 0
    assert all(event["auto"] == (event["seat"] != 0) for event in heard if event["type"] == "use")
    assert seat.catch_up() == heard


@pytest.mark.parametrize("game", GAMES)
def test_a_seeded_table_of_bots_plays_out_the_same_every_time(api, game):
    def play():
        table = api.table(game, seed=42, bots=GAMES[game], rounds=2)
        table.spectator.wait_for("end")
        return table.spectator.events

    assert play() == play()
