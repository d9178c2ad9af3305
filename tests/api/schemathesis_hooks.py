"""Steers Schemathesis to real tables, tokens and hints, which it could never guess. It runs in that process."""

import os
import random
from functools import cache

import schemathesis

from tests.support.client import Api, Viewer, eventually, ok

api = Api(os.environ["SERVER_URL"])
replies = open(os.environ["REPLY_LOG"], "a", buffering=1)  # noqa: SIM115
chance = random.Random(1)
host_tokens, seat_tokens = {}, {}
succeeded = set()

BOTS = {"doudizhu": 2, "mahjong": 3}
FOR_HOST = ("addBot", "endTable")
NEEDS_WAITING = ("joinTable", "addBot", "ready", "leaveSeat", "endTable")
NEEDS_FINISHED = ("getRound", "replayRound", "streamEvents", "rematch")


def new_table(status):
    game = chance.choice(list(BOTS))
    bots = BOTS[game] - (status == "waiting")
    table = api.create(game, bots=bots, botLevel="easy", advice=True, seed=chance.randrange(1000))
    seat = table.join(ready=status != "waiting")
    host_tokens[table.id], seat_tokens[table.id] = table.host.token, seat.token
    if status == "finished":
        ok(seat.autoplay(True))
        eventually(lambda: seat.view()["status"] == "finished")
    return table.id


@cache
def finished_tables():
    return [new_table("finished") for _ in range(3)]


def helped(operation, odds):
    """Every operation is helped until it has succeeded once, and after that only at times."""
    return operation not in succeeded or chance.random() < odds


def table_for(operation):
    if operation in NEEDS_FINISHED or not helped(operation, 0.9):
        return chance.choice(finished_tables())
    return new_table("waiting" if operation in NEEDS_WAITING else "playing")


@schemathesis.hook
def before_load_schema(context, document):
    """Generators read an event's type from `schema`, and Schemathesis reads it from `itemSchema`."""
    stream = document["paths"]["/v1/tables/{id}/stream"]["get"]["responses"]["200"]["content"]["text/event-stream"]
    data = {"type": "string", "contentMediaType": "application/json", "contentSchema": stream.pop("schema")}
    stream["itemSchema"] = {"type": "object", "properties": {"data": data}}


@schemathesis.hook
def before_call(context, case, kwargs):
    operation, path = case.operation.definition.raw["operationId"], case.path_parameters
    if not path:
        return
    known = path["id"] in host_tokens or path["id"] in seat_tokens
    # Only a finished table's stream ends.
    if operation == "streamEvents" or helped(operation, 0.1 if known else 0.9):
        path["id"] = table_for(operation)
        if helped(operation, 0.5):
            path.update({name: value for name, value in (("n", 1), ("seat", 0)) if name in path})
    if not helped(operation, 0.9):
        return
    as_host = (operation in FOR_HOST) == helped(operation, 0.9)
    if token := (host_tokens if as_host else seat_tokens).get(path["id"]):
        case.headers["Authorization"] = f"Bearer {token}"
        if operation == "act" and isinstance(case.body, dict):
            aim_at_open_hint(case, Viewer(api, f"/v1/tables/{path['id']}", token))


def aim_at_open_hint(case, viewer):
    if hint := viewer.request("GET").json().get("hint"):
        action = chance.choice(hint["options"]) if helped("act", 0.3) else case.body
        case.body = {**action, "hintId": hint["id"]}


@schemathesis.hook
def after_call(context, case, response):
    operation = case.operation.definition.raw["operationId"]
    print(operation, response.status_code, file=replies)
    if response.status_code < 300:
        succeeded.add(operation)
    if response.status_code == 201:
        body = response.json()
        if operation == "createTable":
            host_tokens[body["id"]] = body["hostToken"]
        elif "token" in body:
            seat_tokens[body.get("tableId") or case.path_parameters["id"]] = body["token"]
