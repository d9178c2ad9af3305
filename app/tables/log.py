"""A log entry: one change to a table, with what each viewer was told of it.

Viewers are numbered like the seats, and the spectator comes last. An audience has one bit for each viewer.
"""

from dataclasses import dataclass
from typing import Literal

from app.games.protocol import Event
from app.games.registry import AnyOption
from app.store.queries import AnyRow
from app.tables.events import HintEvent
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


Told = tuple[int, bytes, bytes]
"""An event's audience, its type, and its JSON after the id, which differs from viewer to viewer."""


def told(audience: int, event: Event) -> Told:
    return audience, event.type.encode(), encode(event)[_UNNUMBERED:]


def told_hint(seat: int, hint: HintEvent) -> Told:
    """Options are most of a hint, and each keeps its JSON. The hint is used up."""
    options, hint.options = b",".join([option.json for option in hint.options]), []
    return 1 << seat, b"hint", encode(hint)[_UNNUMBERED:].replace(b'"options":[', b'"options":[' + options, 1)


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
