"""What the server recorded of a game that an example says it played."""

import json

from tests.support.client import ok

GAMES = ["doudizhu", "mahjong"]


def assert_played_by_hand(api, table_id, totals, seat=0):
    """The table is over with these totals, and neither a bot nor the clock stood in for the seat."""
    table = ok(api.get(f"/v1/tables/{table_id}"))
    assert (table["status"], table["totals"]) == ("finished", totals)
    for number in range(1, table["rounds"] + 1):
        actions = ok(api.get(f"/v1/tables/{table_id}/rounds/{number}"))["actions"]
        assert {action["auto"] for action in actions if action["seat"] == seat} == {False}
    return table


def assert_reports_a_game(api, game, output):
    report = json.loads(output.splitlines()[-1])
    assert assert_played_by_hand(api, report["id"], report["totals"])["game"] == game
