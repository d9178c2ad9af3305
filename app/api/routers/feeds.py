"""A viewer's events: the stream, and the long poll."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated

from fastapi import Query, Response

from app.api.call import Call
from app.api.problems import problems
from app.api.replies import Reply, Sendable
from app.api.route import TAKES_TOKEN, TableId, lean_router
from app.api.sse import EventStream
from app.errors import RefusedError
from app.tables import views
from app.tables.history import History
from app.tables.listeners import Listener
from app.tables.setup import check_limit
from app.tables.table import Table
from app.tables.views import AnyLoggedEvent, ClockEvent, SnapshotEvent
from app.wire import NUMERIC, Input, Shape, doc

router = lean_router("events")

PAGE_EVENTS = 500
_UNWATCHED_SECONDS = 0.25
"""A poll that is answered sooner needs no task to notice that its client has gone."""

EventId = Annotated[int, doc("The id of the last event that you have. 0 is the start.", ge=0), NUMERIC]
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


class EventsQuery(Input):
    after: EventId = 0
    wait_seconds: Annotated[
        float, doc("How long to wait if there is no event yet. By default the limit is 60.", ge=0), NUMERIC
    ] = 0


class EventPage(Shape):
    """Events in order. Ask again after the last one's id, until you get `end`."""

    events: list[AnyLoggedEvent]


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
async def stream_events(call: Call, id: TableId, query: Annotated[StreamQuery, Query()]) -> Sendable | None:
    """Streams a seat's events, or with no token a spectator's.

    A new stream opens with a `snapshot`. A resumed one carries on with nothing missed and nothing twice.
    """
    credentials, after = call.credentials(query.key), _resume_point(call, query)
    stream = EventStream(call)

    def attach(table: Table) -> Sendable | None:
        viewer = table.viewer(credentials)
        history, clock = History.of(call.hall.store, table, viewer), views.clock(table, viewer)
        if table.state.status != "finished":
            _listen(call, table, viewer, stream, stream.cleanup)
        elif after == history.last_id:
            return None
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


@router.get(
    "/tables/{id}/events",
    operation_id="getEvents",
    response_model=EventPage,
    responses=problems("bad_token", "not_found"),
    openapi_extra=TAKES_TOKEN,
)
async def get_events(call: Call, id: TableId, query: Annotated[EventsQuery, Query()]) -> Reply:
    """Gives the stream's logged events a page at a time, and can wait for the next."""
    check_limit("waitSeconds", query.wait_seconds, call.services.settings.max_wait_seconds, "seconds")
    credentials, news = call.credentials(), _News()
    patient = query.wait_seconds > 0

    def look(table: Table) -> History | None:
        viewer = table.viewer(credentials)
        history = History.of(call.hall.store, table, viewer)
        if patient and history.last_id <= query.after and table.state.status != "finished":
            _listen(call, table, viewer, news, cleanup)
            return None
        return history

    live = call.hall.table(id)
    with contextlib.ExitStack() as cleanup:
        while (history := await live.read(look)) is None:
            await news.wait(call, query.wait_seconds)
            patient = False
            if call.hall.closing:
                return Reply(200, b'{"events":[]}')
    events: list[bytes] = []
    async for page in history.pages(query.after, "json"):
        events += page
        if len(events) >= PAGE_EVENTS:
            break
    return Reply(200, b'{"events":[%b]}' % b",".join(events[:PAGE_EVENTS]))


class _News:
    """Wakes a long poll."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._arrived = self._loop.create_future()

    def deliver(self, frames: bytes) -> None:
        self.finish()

    def finish(self) -> None:
        if not self._arrived.done():
            self._arrived.set_result(None)

    revoke = finish

    async def wait(self, call: Call, seconds: float) -> None:
        pending: asyncio.TimerHandle | asyncio.Task[None]

        async def watch() -> None:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds - _UNWATCHED_SECONDS):
                    await call.disconnected()
            self.finish()

        def start_watching() -> None:
            nonlocal pending
            pending = asyncio.create_task(watch())

        pending = self._loop.call_later(min(seconds, _UNWATCHED_SECONDS), start_watching)
        try:
            await self._arrived
        finally:
            pending.cancel()


def _listen(call: Call, table: Table, viewer: int, listener: Listener, cleanup: contextlib.ExitStack) -> None:
    settings = call.services.settings
    limit = settings.max_spectators_per_table if viewer == table.spectator else settings.max_streams_per_seat
    cleanup.enter_context(call.services.limits.open_stream(call.address))
    table.listeners.add(viewer, listener, limit)
    cleanup.callback(table.listeners.discard, viewer, listener)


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
