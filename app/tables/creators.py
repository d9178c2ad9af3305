"""Who created the unfinished tables. One that has left memory still counts, since a request brings it back."""

from collections import Counter, OrderedDict


class Creators:
    def __init__(self, remembered: int) -> None:
        self._remembered = remembered
        self._by_table: OrderedDict[str, str] = OrderedDict()
        self._counts: Counter[str] = Counter()

    def count(self, creator: str) -> int:
        return self._counts[creator]

    def add(self, table_id: str, creator: str) -> None:
        self._by_table[table_id] = creator
        self._counts[creator] += 1
        if len(self._by_table) > self._remembered:
            self.release(next(iter(self._by_table)))

    def release(self, table_id: str) -> None:
        if (creator := self._by_table.pop(table_id, None)) is not None:
            self._counts[creator] -= 1
            if not self._counts[creator]:
                del self._counts[creator]

    def clear(self) -> None:
        self._by_table.clear()
        self._counts.clear()
