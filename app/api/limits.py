"""What one address may use."""

import ipaddress
import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from app.errors import RefusedError
from app.settings import Settings

_ADDRESSES_TRACKED = 100_000


class Allowance:
    """A token bucket for each address, kept as the time at which it will be full again."""

    def __init__(self, what: str, per_second: float, burst: int) -> None:
        self._what = what
        self._cost = 1 / per_second
        self._depth = burst / per_second
        self._full_at: dict[str, float] = {}
        self._older: dict[str, float] = {}

    def spend(self, address: str) -> None:
        now = time.monotonic()
        full_at = max(self._full_at.get(address) or self._older.get(address, now), now)
        # Two generations bound the memory, and forget only addresses that have been quiet for a whole one.
        if len(self._full_at) >= _ADDRESSES_TRACKED:
            self._older, self._full_at = self._full_at, {}
        if (excess := full_at + self._cost - now - self._depth) > 1e-6:
            self._full_at[address] = full_at
            wait = math.ceil(excess)
            raise RefusedError("rate_limited", f"Too many {self._what} from your address. Wait {wait} s.", wait)
        self._full_at[address] = full_at + self._cost


class Limits:
    def __init__(self, settings: Settings) -> None:
        self._on = settings.rate_limit
        self._requests = Allowance("requests", settings.requests_per_second, settings.request_burst)
        self._tables = Allowance("new tables", settings.tables_per_hour / 3600, settings.tables_per_hour)
        self._max_streams = settings.max_streams_per_address
        self._streams: Counter[str] = Counter()

    def count_request(self, address: str) -> None:
        if self._on:
            self._requests.spend(network_of(address))

    def count_table(self, address: str) -> str | None:
        """Gives the creator that `Hall.create` is to hold to account, if any."""
        if not self._on:
            return None
        self._tables.spend(creator := network_of(address))
        return creator

    @contextmanager
    def open_stream(self, address: str) -> Iterator[None]:
        address = network_of(address)
        if self._on and self._streams[address] >= self._max_streams:
            raise RefusedError("rate_limited", f"Your address has {self._max_streams} streams open. Close one.", 5)
        self._streams[address] += 1
        try:
            yield
        finally:
            self._streams[address] -= 1
            if not self._streams[address]:
                del self._streams[address]


def network_of(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    if ":" not in address:
        return address
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or int(parsed) >> 64)
