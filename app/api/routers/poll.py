"""A viewer's events a page at a time, for clients that cannot stream."""

import asyncio
import contextlib
from typing import Annotated

from fastapi import Query

from app.api.call import Call
from app.api.listening import EventId, listen
from app.api.problems import problems
from app.api.replies import Reply
from app.api.route import TAKES_TOKEN, TableId, lean_router
from app.tables.history import History
from app.tables.setup import check_limit
from app.tables.table import Table
from app.tables.views import AnyLoggedEvent
from app.wire import NUMERIC, Input, Shape, doc

router = lean_router("events")

PAGE_EVENTS = 500
_UNWATCHED_SECONDS = 0.25
"""A poll that is answered sooner needs no task to notice that its client has gone."""


class EventsQuery(Input):
    after: EventId = 0
    wait_seconds: Annotated[
        float, doc("How long to wait if there is no event yet. By default the limit is 60.", ge=0), NUMERIC
    ] = 0


class EventPage(Shape):
    """Events in order. Ask again after the last one's id, until you get `end`."""

    events: list[AnyLoggedEvent]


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
            listen(call, table, viewer, news, cleanup)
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
