"""What the OpenAPI document needs beyond what FastAPI finds on the routes."""

from collections.abc import Iterator
from typing import Any

from fastapi import APIRouter
from fastapi.openapi.utils import get_openapi
from starlette.routing import BaseRoute

from app.api.problems import Problem
from app.tables.views import AnyStreamEvent

DESCRIPTION = """\
A table server for Doudizhu (斗地主) and Mahjong (麻将).

Create a table, take a seat, and open its `streamUrl`. When a `hint` event arrives, pick one of its `options`,
add the hint's `id` as `hintId`, and post that to `/actions`. Every error is an RFC 9457 problem with a stable `code`.
"""
_BEARER = {"type": "http", "scheme": "bearer", "description": "A seat's `token`, or the table's `hostToken`."}
_UNROUTED = "/unrouted"


def build_document(routes: list[BaseRoute], version: str) -> dict[str, Any]:
    # Routes refer to these shapes by name only, so a stand-in route brings them into the components.
    stand_in = APIRouter()
    stand_in.add_api_route(_UNROUTED, lambda: None, response_model=AnyStreamEvent, responses={500: {"model": Problem}})
    document = get_openapi(title="paizhuo", version=version, description=DESCRIPTION, routes=routes + stand_in.routes)
    del document["paths"][_UNROUTED]
    document["components"]["securitySchemes"] = {"bearer": _BEARER}
    for schema in document["components"]["schemas"].values():
        _require_tag(schema)
    for operation in (operation for path in document["paths"].values() for operation in path.values()):
        for parameter in operation.get("parameters", ()):
            _drop_null(parameter["schema"])
    # Generators name a type after each title, and pydantic's titles only repeat the field names.
    for node in _objects(
        [document["paths"], [s.get("properties") for s in document["components"]["schemas"].values()]]
    ):
        if isinstance(node.get("title"), str):
            del node["title"]
    return document


def _require_tag(schema: dict[str, Any]) -> None:
    """A field with a default is optional to pydantic, but the server always sends these."""
    for name, field in schema.get("properties", {}).items():
        always_sent = "const" in field and "default" in field
        if always_sent and name not in schema.setdefault("required", []):
            schema["required"].append(name)


def _drop_null(schema: dict[str, Any]) -> None:
    """A query string has no null: a parameter is there or not."""
    if members := schema.pop("anyOf", None):
        schema.update({**members[0], **schema})


def _objects(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
    if isinstance(node, dict | list):
        for child in list(node.values() if isinstance(node, dict) else node):
            yield from _objects(child)
