"""What the OpenAPI document needs beyond what FastAPI finds on the routes."""

import copy
from typing import Any

from fastapi import APIRouter
from fastapi.openapi.utils import get_openapi
from starlette.routing import BaseRoute

from app.api.openapi_examples import add_examples
from app.api.openapi_schemas import tidy_schemas
from app.api.problems import Problem
from app.games.registry import GAMES
from app.tables.views import AnyStreamEvent

DESCRIPTION = """\
A table server for Doudizhu (斗地主) and Mahjong (麻将).

1. `POST /v1/tables` creates a table, and `POST /v1/tables/{id}/seats` gives you a seat and its `token`.
2. Read your events from `/stream`, or from `/events` if your client cannot stream.
3. When a `hint` arrives, pick one of its `options`, add the hint's `id` as `hintId`, and post that to `/actions`.
   The option `Play` becomes a `PlayAction`, and so on for each type.
4. Stop at `end`. If the connection ends before that, ask again after the last id that you have.

Every error is an RFC 9457 problem with a stable `code`, and changes nothing. Only after a 503 may the change have been
made, if the database's answer was lost: post it again.
"""
_TAGS = {
    "tables": "Create, find, view and end tables.",
    "seats": "Sit down, get ready and leave.",
    "events": "What a seat or a spectator is told, in order.",
    "play": "Answer hints, and look back at finished rounds.",
    **{game: f"Questions about {game.title()} that need no table." for game in GAMES},
    "operations": "For those who run the server.",
}
_BEARER = {"type": "http", "scheme": "bearer", "description": "A seat's `token`, or the table's `hostToken`."}
_UNROUTED = "/unrouted"

_SAME_TABLE = {"id": "$request.path.id"}
_FOR_ANYONE = ("getTable", "streamEvents", "getEvents")
_FOR_A_SEAT = (*_FOR_ANYONE, "act", "getAdvice", "ready", "setAutoplay", "rematch")
_LINKS: dict[str, dict[str, dict[str, str]]] = {
    "createTable": {name: {"id": "$response.body#/id"} for name in (*_FOR_ANYONE, "joinTable", "addBot", "endTable")},
    "listTables": {"listTables": {"cursor": "$response.body#/nextCursor"}},
    "joinTable": dict.fromkeys(_FOR_A_SEAT, _SAME_TABLE)
    | {"leaveSeat": _SAME_TABLE | {"seat": "$response.body#/seat"}},
    "quickMatch": {name: {"id": "$response.body#/tableId"} for name in _FOR_A_SEAT},
    "rematch": {"joinTable": {"id": "$response.body#/tableId"}},
    "getTable": {
        "getEvents": _SAME_TABLE | {"after": "$response.body#/lastEventId"},
        "getRound": _SAME_TABLE | {"n": "$response.body#/roundNumber"},
        "replayRound": _SAME_TABLE | {"n": "$response.body#/roundNumber"},
    },
    "getAdvice": {"act": _SAME_TABLE},
}
"""From an operation's success to what can follow it, with the parameters that carry over."""


def build_document(routes: list[BaseRoute], version: str) -> dict[str, Any]:
    # Routes refer to these shapes by name only, so a stand-in route brings them into the components.
    stand_in = APIRouter()
    stand_in.add_api_route(_UNROUTED, lambda: None, response_model=AnyStreamEvent, responses={500: {"model": Problem}})
    document = get_openapi(
        title="paizhuo",
        version=version,
        description=DESCRIPTION,
        routes=routes + stand_in.routes,
        tags=[{"name": name, "description": description} for name, description in _TAGS.items()],
    )
    del document["paths"][_UNROUTED]
    # Routes are in the order that finds them quickest. Readers want a resource before its parts.
    document["paths"] = dict(sorted(document["paths"].items(), key=lambda item: item[0].count("/")))
    document["components"]["securitySchemes"] = {"bearer": _BEARER}
    operations = {one["operationId"]: one for path in document["paths"].values() for one in path.values()}
    tidy_schemas(document, operations.values())
    for name, operation in operations.items():
        success = operation["responses"][min(operation["responses"])]
        if success["description"] == "Successful Response":
            success["description"] = _describe(success, document["components"]["schemas"])
        if name in _LINKS:
            success["links"] = {to: {"operationId": to, "parameters": given} for to, given in _LINKS[name].items()}
    # The stream's 204 is a stream of no events. Without this, each event's generated type would be `Event | void`.
    stream = operations["streamEvents"]["responses"]
    stream["204"]["content"] = copy.deepcopy(stream["200"]["content"])
    add_examples(document, operations)
    return document


def _describe(response: dict[str, Any], schemas: dict[str, Any]) -> str:
    if "content" not in response:
        return "Done, and on disk."
    (media,) = response["content"].values()
    name = media["schema"].get("$ref", "").rpartition("/")[2]
    return str(schemas[name]["description"]) if name else "Plain text."
