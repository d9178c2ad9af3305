"""Reading one viewer's log: the latest entries from memory, and older ones from the store."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from app.errors import DamagedError, unreadable_is_damaged
from app.store import queries
from app.store.store import Store
from app.tables.log import Entry, Form, Move
from app.tables.table import Table
from app.wire import adapter

PAGE_ENTRIES = 128


@dataclass(slots=True)
class History:
    """A viewer's log up to a committed entry. It stays valid while the table plays on."""

    store: Store
    table_id: str
    viewer: int
    spectator: int
    since: int
    last_seq: int
    last_id: int
    recent: list[Entry]

    @classmethod
    def of(cls, store: Store, table: Table, viewer: int) -> "History":
        since = 0 if viewer == table.spectator else table.seats[viewer].since
        last_id = table.state.last_ids[viewer]
        return cls(store, table.id, viewer, table.spectator, since, table.seq, last_id, list(table.recent))

    async def pages(self, after: int, form: Form) -> AsyncIterator[list[bytes]]:
        """The events after this id, some at a time. No page is empty."""
        with unreadable_is_damaged():
            async for entries in self._entries(after):
                page: list[bytes] = []
                for entry in entries:
                    role = self._role(entry)
                    if entry.last_ids[role] > after + len(page):
                        raise DamagedError
                    page += entry.render(role, form, after)
                after += len(page)
                if page:
                    yield page
        if after < self.last_id:
            raise DamagedError

    async def answer_to(self, hint_id: int) -> Move | None:
        """The move that this viewer's seat made on a hint."""
        with unreadable_is_damaged():
            async for entries in self._entries(hint_id - 1):
                for entry in entries:
                    if entry.move and entry.seq >= self.since and entry.last_ids[self.viewer] >= hint_id:
                        move: Move = adapter(Move).validate_json(entry.move)
                        if move.seat == self.viewer:
                            return move if move.hint_id == hint_id else None
        return None

    def _role(self, entry: Entry) -> int:
        return self.viewer if entry.seq >= self.since else self.spectator

    async def _entries(self, after: int) -> AsyncIterator[list[Entry]]:
        """Every entry with an event after this id, and perhaps a few before them."""
        if after >= self.last_id:
            return
        for start in reversed(range(len(self.recent))):
            if self.recent[start].last_ids[self._role(self.recent[start])] <= after:
                yield self.recent[start:]
                return

        def is_early(row: queries.AnyRow) -> bool:
            entry = Entry.unpack(row)
            role = self._role(entry)
            return entry.last_ids[role] <= after and not entry.render(role, "json", after)

        rows = await self.store.read(queries.entries_near, self.table_id, self.last_seq, PAGE_ENTRIES // 2, is_early)
        yield [Entry.unpack(row) for row in rows]
        for first in range(rows[-1].seq + 1, self.last_seq + 1, PAGE_ENTRIES):
            last = min(first + PAGE_ENTRIES - 1, self.last_seq)
            yield [Entry.unpack(row) for row in await self.store.read(queries.entries, self.table_id, first, last)]
