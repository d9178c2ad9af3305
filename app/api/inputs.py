"""A request's body, query and path values, read into their types or refused."""

import codecs
import json
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, get_args
from urllib.parse import parse_qsl

from pydantic import TypeAdapter, ValidationError

from app.api.remarks import explain, field_name
from app.errors import RefusedError
from app.wire import adapter

RECURRING = object()
"""Marks a body that is much the same from table to table, holds no secret, and is never changed once read."""
_RECURRING_BYTES = 128


def body_reader(annotation: Any) -> Callable[[bytes], Any]:
    read = partial(read_body, adapter(annotation))
    if RECURRING not in get_args(annotation):
        return read
    remembered = lru_cache(maxsize=8192)(read)
    return lambda content: remembered(content) if len(content) <= _RECURRING_BYTES else read(content)


def read_body(shape: TypeAdapter[Any], content: bytes) -> Any:
    """The body is JSON whatever its content type, so that plain `curl -d` works. No body is an empty object."""
    try:
        text = content.removeprefix(codecs.BOM_UTF8).decode().rstrip() or "{}"
        body = shape.validator.validate_json(text)
    except UnicodeDecodeError as error:
        raise _invalid(f"The body is not UTF-8 text, at byte {error.start + 1}. Send it as UTF-8.") from None
    except ValidationError as error:
        raise _invalid(explain(error, shape, "body")) from None
    # Pydantic keeps the last of two equal names. Every name has a colon, so most bodies need no second look.
    if text.count(":") > len(body.model_fields_set):
        json.loads(text, object_pairs_hook=_each_once, parse_int=str)
    return body


def read_query(shape: TypeAdapter[Any], query: bytes) -> Any:
    try:
        pairs = parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise _invalid("The query string is not UTF-8 text. Percent-encode it as UTF-8.") from None
    return read_value(shape, _each_once(pairs), "query")


def read_value(shape: TypeAdapter[Any], value: object, name: str) -> Any:
    try:
        return shape.validate_python(value)
    except ValidationError as error:
        raise _invalid(explain(error, shape, name)) from None


def _each_once(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in pairs:
        if name in values:
            raise _invalid(f"{field_name(name)}: it is given twice. Give it once.")
        values[name] = value
    return values


def _invalid(detail: str) -> RefusedError:
    return RefusedError("invalid_request", detail)
