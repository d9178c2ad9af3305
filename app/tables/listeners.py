"""Who is listening to a table: streams, and long polls that wait."""

from collections.abc import Collection, Iterator
from typing import Protocol

from app import metrics
from app.errors import RefusedError
from app.tables.log import Entry


class Listener(Protocol):
    def deliver(self, frames: bytes) -> None:
        """Takes committed events, as SSE frames. Never blocks."""

    def finish(self) -> None:
        """Ends after what was delivered."""

    def revoke(self) -> None:
        """Ends at once: its player may read nothing more."""


class Listeners:
    def __init__(self) -> None:
        self._by_viewer: dict[int, list[Listener]] = {}

    def __iter__(self) -> Iterator[tuple[int, Listener]]:
        return iter([(viewer, one) for viewer, listeners in self._by_viewer.items() for one in listeners])

    @property
    def viewers(self) -> Collection[int]:
        return self._by_viewer.keys()

    def add(self, viewer: int, listener: Listener, limit: int) -> None:
        listeners = self._by_viewer.setdefault(viewer, [])
        if len(listeners) >= limit:
            raise RefusedError("rate_limited", f"This viewer already has {limit} streams open. Close one first.", 5)
        listeners.append(listener)
        metrics.STREAMS.inc()

    def discard(self, viewer: int, listener: Listener) -> None:
        listeners = self._by_viewer.get(viewer, [])
        if listener in listeners:
            listeners.remove(listener)
            metrics.STREAMS.dec()
            if not listeners:
                del self._by_viewer[viewer]

    def publish(self, entry: Entry) -> None:
        for viewer, listeners in self._by_viewer.items():
            if frames := b"".join(entry.render(viewer, "sse")):
                for listener in listeners:
                    listener.deliver(frames)

    def revoke(self, viewer: int) -> None:
        for listener in list(self._by_viewer.get(viewer, ())):
            self.discard(viewer, listener)
            listener.revoke()

    def finish(self) -> None:
        for viewer, listener in self:
            self.discard(viewer, listener)
            listener.finish()
