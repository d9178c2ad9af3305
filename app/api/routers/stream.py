"""A viewer's events as server-sent events."""

from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated

from fastapi import Query, Response

from app.api.call import Call
from app.api.listening import EventId, listen
from app.api.problems import problems
from app.api.replies import Sendable
from app.api.route import TAKES_TOKEN, TableId, lean_router
from app.api.sse import NO_MORE_EVENTS, EventStream
from app.errors import RefusedError
from app.tables import views
from app.tables.history import History
from app.tables.table import Table
from app.tables.views import ClockEvent, SnapshotEvent
from app.wire import Input, doc

router = lean_router("events")

_EVENT = {"$ref": "#/components/schemas/Event"}
_LAST_EVENT_ID = {
    "name": "Last-Event-ID",
    "in": "header",
    "description": "Like `after`, and wins over it. An `EventSource` sends it when it reconnects.",
    "schema": {"type": "string", "pattern": "^[0-9]{0,18}$"},
}


class StreamQuery(Input):
    after: EventId | None = None
    key: Annotated[str | None, doc("From `streamUrl`. It reads that seat's stream, and does nothing else.")] = None


@router.get(
    "/tables/{id}/stream",
    operation_id="streamEvents",
    response_class=Response,
    response_model=None,
    responses={
        200: {
            "description": "Server-sent events. Each one's `data` is an `Event`.",
            "content": {"text/event-stream": {"schema": _EVENT}},
        },
        204: {"description": "You already have `end`."},
        **problems("bad_token", "not_found"),
    },
    openapi_extra={**TAKES_TOKEN, "parameters": [_LAST_EVENT_ID]},
)
async def stream_events(call: Call, id: TableId, query: Annotated[StreamQuery, Query()]) -> Sendable:
    """Streams a seat's events, or with no token a spectator's.

    A new stream opens with a `snapshot`. A resumed one carries on with nothing missed and nothing twice.
    """
    credentials, after = call.credentials(query.key), _resume_point(call, query)
    stream = EventStream(call)

    def attach(table: Table) -> Sendable:
        viewer = table.viewer(credentials)
        history, clock = History.of(call.hall.store, table, viewer), views.clock(table, viewer)
        if table.state.status != "finished":
            listen(call, table, viewer, stream, stream.cleanup)
        elif after == history.last_id:
            return NO_MORE_EVENTS
        else:
            stream.cleanup.enter_context(call.services.limits.open_stream(call.address))
            stream.finish()
        if after is None or after > history.last_id:
            snapshot = SnapshotEvent(id=history.last_id, table=views.table_view(table, viewer))
            stream.opening = _opening(snapshot.frame(), history, history.last_id, clock)
        else:
            stream.opening = _opening(b"", history, after, clock)
        return stream

    try:
        return await call.hall.table(id).read(attach)
    except BaseException:
        stream.cleanup.close()
        raise


def _resume_point(call: Call, query: StreamQuery) -> int | None:
    header = call.raw_headers.get(b"last-event-id", b"").strip()
    if not header:
        return query.after
    if not header.isdigit() or len(header) > 18:
        raise RefusedError("invalid_request", "Last-Event-ID: it must be the id of an event, a whole number.")
    return int(header)


async def _opening(snapshot: bytes, history: History, after: int, clock: ClockEvent | None) -> AsyncIterator[bytes]:
    async for page in history.pages(after, "sse"):
        yield b"".join(page)
    yield snapshot + (replace(clock, now=datetime.now(UTC)).frame() if clock else b"")
