"""A log entry: one change to a table, with what each viewer was told of it.

Viewers are numbered like the seats, and the spectator comes last. An audience has one bit for each viewer.
"""

from dataclasses import dataclass
from typing import Literal

from app.games.actions import Option
from app.games.protocol import Event
from app.games.registry import AnyOption
from app.store.queries import AnyRow
from app.wire import Shape, encode

Chooser = Literal["player", "clock", "bot"]
Form = Literal["sse", "json"]

_UNNUMBERED = len(b'{"id":0,')
_JSON = b'{"id":%d,%b'
_FRAME = b"id: %d\nevent: %b\ndata: " + _JSON + b"\n\n"


class Move(Shape):
    """An answer to a hint."""

    seat: int
    hint_id: int
    action: AnyOption
    by: Chooser
    at: float


def move_json(seat: int, hint_id: int, action: Option, by: Chooser, at: float) -> bytes:
    """A `Move`, as stored."""
    return b'{"seat":%d,"hintId":%d,"action":%b,"by":"%b","at":%de-3}' % (
        seat,
        hint_id,
        action.json,
        by.encode(),
        at * 1e3,
    )


Told = tuple[int, bytes, bytes]
"""An event's audience, its type, and its JSON after the id, which differs from viewer to viewer."""


def told(audience: int, event: Event) -> Told:
    return audience, event.type.encode(), encode(event)[_UNNUMBERED:]


@dataclass(slots=True)
class Entry:
    seq: int
    last_ids: tuple[int, ...]
    """Each viewer's latest event id before this entry."""
    told: list[Told]
    move: bytes | None

    def render(self, viewer: int, form: Form, after: int = 0) -> list[bytes]:
        """The viewer's events with an id above `after`."""
        rendered, number = [], self.last_ids[viewer]
        for audience, kind, fields in self.told:
            if audience >> viewer & 1 and (number := number + 1) > after:
                rendered.append(_FRAME % (number, kind, number, fields) if form == "sse" else _JSON % (number, fields))
        return rendered

    def pack(self) -> bytes:
        """A line of ids, then a line for each event: its audience, its type and its JSON."""
        ids = b"%d " * len(self.last_ids) % self.last_ids
        return b"\n".join([ids, *[b"%d %b {%b" % event for event in self.told]])

    @classmethod
    def unpack(cls, row: AnyRow) -> "Entry":
        ids, *lines = row.events.split(b"\n")
        parts = (line.split(b" ", 2) for line in lines)
        events = [(int(audience), kind, json[1:]) for audience, kind, json in parts]
        return cls(row.seq, tuple(map(int, ids.split())), events, row.move)
