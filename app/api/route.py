"""Routes that FastAPI documents, but that take their arguments with far less work than its dependency solver."""

import codecs
from collections.abc import Callable
from typing import Annotated, Any, get_type_hints
from urllib.parse import parse_qsl

from fastapi import APIRouter, Path
from fastapi.routing import APIRoute
from pydantic import ValidationError

from app.api.call import Call
from app.api.problems import invalid
from app.api.replies import Reply, Sendable
from app.errors import RefusedError
from app.wire import Input, Shape, adapter, encode

TableId = Annotated[str, Path(description="The table's `id`.")]
NEEDS_TOKEN: dict[str, Any] = {"security": [{"bearer": []}]}
TAKES_TOKEN: dict[str, Any] = {"security": [{"bearer": []}, {}]}

_NO_CONTENT = Reply(204)


class LeanRoute(APIRoute):
    """The endpoint's parameters are `call`, and as needed `body`, `query`, `id` and numbers from the path.

    It returns a `Shape`, None for 204, or something `Sendable`.
    """

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        super().__init__(path, endpoint, **options)
        hints = get_type_hints(endpoint, include_extras=True)
        self._read_body = adapter(hints["body"]).validator.validate_json if "body" in hints else None
        self._takes_query = "query" in hints
        self._read_query = adapter(hints["query"].__origin__ if self._takes_query else Input).validate_python
        self._numbers = {name: adapter(hints[name]) for name in self.param_convertors if name != "id"}

    async def respond(self, call: Call, path_values: dict[str, Any]) -> Sendable:
        arguments = path_values.copy()
        where = "path"
        try:
            for where, number in self._numbers.items():
                arguments[where] = number.validate_python(arguments[where])
            if self._takes_query:
                where = "query"
                arguments["query"] = self._read_query(_query_values(call.query))
            elif call.query:
                where = "query"
                self._read_query(_query_values(call.query))
            if self._read_body:
                # The body is JSON whatever its content type, so that plain `curl -d` works.
                where = "body"
                arguments["body"] = self._read_body(call.content.removeprefix(codecs.BOM_UTF8) or b"{}")
        except ValidationError as error:
            raise invalid(error, where) from None
        result: Shape | Sendable | None = await self.endpoint(call=call, **arguments)
        if result is None:
            return _NO_CONTENT
        return Reply(self.status_code or 200, encode(result)) if isinstance(result, Shape) else result


def _query_values(query: bytes) -> dict[str, str]:
    try:
        return dict(parse_qsl(query.decode(), keep_blank_values=True, errors="strict"))
    except UnicodeError:
        raise RefusedError("invalid_request", "The query string is not valid UTF-8.") from None


def lean_router(tag: str, prefix: str = "/v1") -> APIRouter:
    return APIRouter(prefix=prefix, tags=[tag], route_class=LeanRoute)
