"""A log entry: one change to a table, with what each viewer was told of it.

Viewers are numbered like the seats, and the spectator comes last. An audience has one bit for each viewer.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from app.games.protocol import Event
from app.games.registry import AnyOption
from app.store.queries import AnyRow
from app.wire import Shape, encode

Chooser = Literal["player", "clock", "bot"]

_UNNUMBERED = len(b'{"id":0,')


class Move(Shape):
    """An answer to a hint."""

    seat: int
    hint_id: int
    action: AnyOption
    by: Chooser
    at: float


class Told(NamedTuple):
    audience: int
    type: bytes
    fields: bytes
    """The event's JSON after its id, which differs from viewer to viewer."""

    @classmethod
    def of(cls, audience: int, event: Event) -> "Told":
        return cls(audience, event.type.encode(), encode(event)[_UNNUMBERED:])  # type: ignore[attr-defined]


class Numbered(NamedTuple):
    id: int
    type: bytes
    fields: bytes

    def json(self) -> bytes:
        return b'{"id":%d,%b' % (self.id, self.fields)

    def frame(self) -> bytes:
        return b'id: %d\nevent: %b\ndata: {"id":%d,%b\n\n' % (self.id, self.type, self.id, self.fields)


@dataclass(slots=True)
class Entry:
    seq: int
    last_ids: tuple[int, ...]
    """Each viewer's latest event id before this entry."""
    told: list[Told]
    move: bytes | None

    def events(self, viewer: int) -> list[Numbered]:
        heard, number = [], self.last_ids[viewer]
        for audience, kind, fields in self.told:
            if audience >> viewer & 1:
                number += 1
                heard.append(Numbered(number, kind, fields))
        return heard

    def pack(self) -> bytes:
        """A line of ids, then a line for each event: its audience, its type and its JSON."""
        ids = b"%d " * len(self.last_ids) % self.last_ids
        return b"\n".join([ids, *[b"%d %b {%b" % told for told in self.told]])

    @classmethod
    def unpack(cls, row: AnyRow) -> "Entry":
        ids, *lines = row.events.split(b"\n")
        parts = (line.split(b" ", 2) for line in lines)
        told = [Told(int(audience), kind, json[1:]) for audience, kind, json in parts]
        return cls(row.seq, tuple(map(int, ids.split())), told, row.move)
