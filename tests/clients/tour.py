"""Calls each operation but the stream through the generated Python client. Runs where that client is importable."""

import json
import pkgutil
import sys
from datetime import datetime
from importlib import import_module

import attrs
from paizhuo_client import AuthenticatedClient, Client, api, models

URL = sys.argv[1]
guest = Client(URL)
MODULES = {
    found.name.rpartition(".")[2]: import_module(found.name)
    for found in pkgutil.walk_packages(api.__path__, f"{api.__name__}.")
    if not found.ispkg
}
uncalled = set(MODULES)


def assert_fully_typed(value):
    """The generated reader keeps a raw dict when no member of a union fits, and puts unknown fields aside."""
    assert not isinstance(value, dict), value
    if isinstance(value, list):
        for item in value:
            assert_fully_typed(item)
    elif attrs.has(type(value)):
        fields = attrs.asdict(value, recurse=False)
        assert not fields.pop("additional_properties", None), value
        assert_fully_typed(list(fields.values()))


def call(name, *path, client=guest, **request):
    uncalled.discard(name)
    reply = MODULES[name].sync_detailed(*path, client=client, **request)
    assert reply.status_code < 300, (name, reply.content)
    assert_fully_typed(reply.parsed)
    return reply.parsed


def tour(setup, rules_type):
    table = call("create_table", body=setup)
    assert isinstance(table.rules, rules_type), table.rules
    host = AuthenticatedClient(URL, table.host_token)
    seated = call("join_table", table.id, body=models.Join(name="tour", ready=False))
    me = AuthenticatedClient(URL, seated.token)
    call("add_bot", table.id, client=host)
    call("ready", table.id, client=me)
    assert isinstance(call("get_table", table.id, client=me).hint.deadline, datetime)
    advice = call("get_advice", table.id, client=me)
    action_type = getattr(models, f"{type(advice.action).__name__}Action")
    call("act", table.id, client=me, body=action_type.from_dict({**advice.action.to_dict(), "hintId": advice.hint_id}))
    call("set_autoplay", table.id, client=me, body=models.Autoplay(on=True))
    events = []
    while not any(isinstance(event, models.SettleEvent) for event in events):
        events += call("get_events", table.id, client=me, after=len(events), wait_seconds=10).events
    call("get_round", table.id, 1)
    call("replay_round", table.id, 1)
    call("list_tables", game=table.game, status=models.TableStatus.WAITING)
    call("end_table", table.id, client=host)
    next_id = call("rematch", table.id, client=me).table_id
    seated = call("join_table", next_id, body=models.Join(name="tour", ready=False))
    me = AuthenticatedClient(URL, seated.token)
    call("leave_seat", next_id, seated.seat, client=me)
    assert MODULES["get_table"].sync(next_id, client=me).code == models.ProblemCode.BAD_TOKEN


shared = {"seed": "demo", "rounds": 2, "advice": True, "listed": True, "pace": models.Pace.INSTANT}
tour(models.DoudizhuSetup(bots=1, rules=models.DoudizhuRulesInput(doubling=True), **shared), models.DoudizhuRules)
tour(models.MahjongSetup(bots=2, **shared), models.MahjongRules)
call("quick_match", body=models.FindMatch(game=models.Game.MAHJONG, name="tour"))
call("list_cards")
call("shuffle_deck", seed="demo")
call("list_plays", body=models.PlaysQuestion(hand="3 3 4"))
call("analyze_hand", body=models.HandQuestion(tiles="123m 456p 789s 11z 46m"))
call("get_health")
call("get_metrics")
print(json.dumps(sorted(uncalled)))
