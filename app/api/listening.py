"""What the stream and the long poll share."""

import contextlib
from typing import Annotated

from app.api.call import Call
from app.tables.listeners import Listener
from app.tables.table import Table
from app.wire import NUMERIC, doc

EventId = Annotated[int, doc("The id of the last event that you have. 0 is the start.", ge=0), NUMERIC]


def listen(call: Call, table: Table, viewer: int, listener: Listener, cleanup: contextlib.ExitStack) -> None:
    settings = call.services.settings
    limit = settings.max_spectators_per_table if viewer == table.spectator else settings.max_streams_per_seat
    cleanup.enter_context(call.services.limits.open_stream(call.address))
    table.listeners.add(viewer, listener, limit)
    cleanup.callback(table.listeners.discard, viewer, listener)
