"""Validation errors in plain words. What a field takes is read from its JSON Schema, as the OpenAPI document has it."""

import difflib
import json
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from app.wire import fold

Schema = dict[str, Any]

_FIELDS_SHOWN = 5
_LONGEST_ECHO = 40
_NOUNS = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "a JSON object",
    "string": "a string",
}
_JSON_FAULTS = {
    "hex escape": "A \\u escape is half of a surrogate pair. Send whole characters.",
    "recursion limit": "It is nested too deeply.",
    "number out of range": "A number has too many digits.",
    "control character": "Take it out of the string.",
}
_JSON_ADVICE = "Send one JSON object, with names and strings in straight double quotes."


def explain(error: ValidationError, shape: TypeAdapter[Any], where: str) -> str:
    """One remark for each of the first few fields at fault. `where` names the value as a whole."""
    remarks: dict[str, str] = {}
    for fault in error.errors(include_url=False):
        path, remark = _remark(fault, _schema(shape), where)
        # Each member of a union finds a fault of its own. A reader's own words say the most.
        if path not in remarks or fault["type"] == "value_error":
            remarks[path] = remark
        if len(remarks) == _FIELDS_SHOWN:
            break
    return " ".join(f"{path}: {remark}" for path, remark in remarks.items())


def field_name(name: str) -> str:
    return name if name.isidentifier() and len(name) <= _LONGEST_ECHO else _echo(name)


def _remark(fault: ErrorDetails, root: Schema, where: str) -> tuple[str, str]:
    path, schema = _locate(fault["loc"], root)
    context, given = fault.get("ctx", {}), fault["input"]
    match fault["type"]:
        case "json_invalid":
            advice = next((said for sign, said in _JSON_FAULTS.items() if sign in context["error"]), _JSON_ADVICE)
            remark = f"it is not valid JSON ({context['error']}). {advice}"
        case "extra_forbidden":
            name = str(fault["loc"][-1])
            _, owner = _locate(fault["loc"][:-1], root)
            path.append(field_name(name))
            remark = f"the {where} has no such field. {_suggestion(name, owner)}"
        case "union_tag_not_found" | "union_tag_invalid":
            tag = schema["discriminator"]["propertyName"]
            path.append(tag)
            tags = _expected({"enum": list(schema["discriminator"]["mapping"])})
            remark = f"expected {tags}, not {_echo(given[tag])}." if tag in given else f"it is missing. Give {tags}."
        case "missing":
            remark = f"it is missing. Give {_expected(schema)}."
        case "value_error":
            remark = f"{str(context['error']).rstrip('.')}."
        case "string_too_long" | "too_long":
            remark = f"the limit is {context['max_length']} {'characters' if isinstance(given, str) else 'items'}."
        case "string_too_short":
            remark = "it is empty. Give at least one character."
        case "int_parsing_size":
            remark = "the number is too large."
        case _:
            remark = f"expected {_expected(schema)}, not {_echo(given)}."
    return ".".join(path) or where, remark


def _locate(location: tuple[int | str, ...], schema: Schema) -> tuple[list[str], Schema]:
    """The field that an error is in. Pydantic's location also has union members and list indexes."""
    path = []
    for part in location:
        if "discriminator" in schema:
            tag = schema["discriminator"]["propertyName"]
            schema = next(member for member in schema["oneOf"] if member["properties"][tag]["const"] == part)
        elif part in schema.get("properties", ()):
            path.append(str(part))
            schema = schema["properties"][part]
        else:
            break
    return path, schema


def _suggestion(name: str, owner: Schema) -> str:
    fields = owner.get("properties", {})
    known = {fold(inner): f"{outer}.{inner}" for outer in fields for inner in fields[outer].get("properties", ())}
    known |= {fold(field): field for field in fields}
    if close := difflib.get_close_matches(fold(name[:_LONGEST_ECHO]), known, n=1, cutoff=0.7):
        return f"Did you mean {known[close[0]]}?"
    return f"It takes {', '.join(fields) or 'none'}."


def _expected(schema: Schema) -> str:
    if "anyOf" in schema:
        # Null is worth naming only where it differs from leaving the field out.
        members = [member for member in schema["anyOf"] if member.get("type") != "null" or schema.get("default")]
        return _either([_expected(member) for member in members])
    if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return _either([_echo(value) for value in values])
    noun = _NOUNS[schema.get("type", "object")]
    if "items" in schema:
        return f"{noun} (each item {_expected(schema['items'])})"
    if "pattern" in schema:
        return f"{noun} that matches {schema['pattern']}"
    if "minimum" not in schema:
        return noun
    highest = schema["exclusiveMaximum"] - 1 if "exclusiveMaximum" in schema else schema.get("maximum")
    return f"{noun} from {schema['minimum']}" + ("" if highest is None else f" to {highest}")


def _either(choices: list[str]) -> str:
    return f"{', '.join(choices[:-1])} or {choices[-1]}" if choices[1:] else choices[0]


def _echo(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    shown = text if len(text) <= _LONGEST_ECHO else f"{text[:_LONGEST_ECHO]}…"
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in shown)


@cache
def _schema(shape: TypeAdapter[Any]) -> Schema:
    """With every reference followed. No input refers to itself."""
    whole = shape.json_schema()
    definitions = whole.pop("$defs", {})

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return [inline(child) for child in node]
        if isinstance(node, dict) and "$ref" in node:
            return inline(definitions[node["$ref"].rpartition("/")[2]])
        return {key: inline(child) for key, child in node.items()} if isinstance(node, dict) else node

    schema: Schema = inline(whole)
    return schema
