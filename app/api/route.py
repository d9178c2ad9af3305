"""Routes that FastAPI documents, but that take their arguments with far less work than its dependency solver."""

from collections.abc import Callable
from typing import Annotated, Any, get_type_hints

from fastapi import APIRouter, Path
from fastapi.routing import APIRoute

from app.api.call import Call
from app.api.inputs import body_reader, read_query, read_value
from app.api.replies import NO_CONTENT, Reply, Sendable
from app.wire import Input, Shape, adapter, encode

TableId = Annotated[str, Path(description="The table's `id`.")]
NEEDS_TOKEN: dict[str, Any] = {"security": [{"bearer": []}]}
TAKES_TOKEN: dict[str, Any] = {"security": [{"bearer": []}, {}]}


class LeanRoute(APIRoute):
    """The endpoint's parameters are `call`, and as needed `body`, `query`, `id` and numbers from the path.

    It returns a `Shape`, None for 204, or something `Sendable`.
    """

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        super().__init__(path, endpoint, **options)
        hints = get_type_hints(endpoint, include_extras=True)
        self._read_body = body_reader(hints["body"]) if "body" in hints else None
        self._takes_query = "query" in hints
        self._query = adapter(hints["query"].__origin__ if self._takes_query else Input)
        self._numbers = [(name, adapter(hints[name])) for name in self.param_convertors if name != "id"]

    async def respond(self, call: Call, path_values: dict[str, Any]) -> Sendable:
        arguments = {**path_values, "call": call}
        for name, number in self._numbers:
            arguments[name] = read_value(number, arguments[name], name)
        if self._takes_query:
            arguments["query"] = read_query(self._query, call.query)
        elif call.query:
            read_query(self._query, call.query)
        if self._read_body:
            arguments["body"] = self._read_body(call.content)
        result: Shape | Sendable | None = await self.endpoint(**arguments)
        if result is None:
            return NO_CONTENT
        return Reply(self.status_code or 200, encode(result)) if isinstance(result, Shape) else result


def lean_router(tag: str, prefix: str = "/v1") -> APIRouter:
    return APIRouter(prefix=prefix, tags=[tag], route_class=LeanRoute)
