"""Pydantic's schemas, reworded so that generators make well-named and exact types of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

Schema = dict[str, Any]

_COMPONENT = "#/components/schemas/"
_ENUM_NAMES = {
    "botLevel": "BotLevel",
    "dealing": "Dealing",
    "game": "Game",
    "pace": "Pace",
    "patterns": "HandPattern",
    "status": "TableStatus",
}
"""By field. Any other enum is named after a schema and field that have it, as `PlayKind` is."""


def tidy_schemas(document: dict[str, Any], operations: Iterable[dict[str, Any]]) -> None:
    schemas: dict[str, Schema] = document["components"]["schemas"]
    _name_both_directions(document)
    parameters = [parameter for operation in operations for parameter in operation.get("parameters", ())]
    for parameter in parameters:
        _drop_null(parameter["schema"])
    for name, schema in schemas.items():
        schema["title"] = name
        _settle_defaults(schema)
    fields = [(owner, name, field) for owner in schemas for name, field in schemas[owner].get("properties", {}).items()]
    fields += [("", parameter["name"], parameter["schema"]) for parameter in parameters]
    for node in _objects([document["paths"], [schema for _, _, schema in fields]]):
        # Generators name a type after each title, and pydantic's titles only repeat the field names.
        node.pop("title", None)
        if node.get("type") == "integer":
            _make_bounds_whole(node)
    document["components"]["schemas"] = dict(sorted((schemas | _share_enums(fields)).items()))


def _name_both_directions(document: dict[str, Any]) -> None:
    """Rules are sent in part and shown in full, so there are two schemas: `XInput` and `X`."""

    def rename(name: str) -> str:
        return name.replace("-Input", "Input").removesuffix("-Output")

    schemas = document["components"]["schemas"]
    for name in list(schemas):
        if name.endswith("-Output"):
            del schemas[name]["additionalProperties"]  # Replies may gain fields.
        schemas[rename(name)] = schemas.pop(name)
    for node in _objects(document):
        if "$ref" in node:
            node["$ref"] = rename(node["$ref"])


def _settle_defaults(schema: Schema) -> None:
    for name, field in schema.get("properties", {}).items():
        if name not in schema.get("required", ()):
            continue
        if "const" in field:
            field["default"] = field["const"]  # A generated class then fills in its own tag.
        else:
            field.pop("default", None)  # The server always sends this, so the default is no concern of a client's.


def _share_enums(fields: list[tuple[str, str, Schema]]) -> dict[str, Schema]:
    """One named type for each set of values, so that a value from a reply fits into a request."""
    uses: defaultdict[tuple[str, ...], list[tuple[str, str, Schema]]] = defaultdict(list)
    for owner, name, field in fields:
        for node in _objects(field):
            if "enum" in node:
                uses[tuple(node["enum"])].append((owner, name, node))
    shared = {}
    for values, places in uses.items():
        owner, name, _ = min(places, key=lambda place: (len(place[0]), place[0]))
        title = _ENUM_NAMES.get(name) or owner + name[0].upper() + name[1:]
        shared[title] = {"type": "string", "enum": list(values), "title": title}
        for _, _, node in places:
            del node["enum"], node["type"]
            node["$ref"] = _COMPONENT + title
    return shared


def _make_bounds_whole(integer: Schema) -> None:
    """FastAPI writes 1.0 for 1, and an exclusive bound of 2**31 does not fit the integer that it describes."""
    if "exclusiveMaximum" in integer:
        integer["maximum"] = integer.pop("exclusiveMaximum") - 1
    integer.update({bound: int(integer[bound]) for bound in ("minimum", "maximum") if bound in integer})


def _drop_null(schema: Schema) -> None:
    """A query string has no null: a parameter is there or not."""
    if members := schema.pop("anyOf", None):
        schema.update({**members[0], **schema})


def _objects(node: Any) -> Iterator[Schema]:
    if isinstance(node, dict):
        yield node
    if isinstance(node, dict | list):
        for child in list(node.values() if isinstance(node, dict) else node):
            yield from _objects(child)
