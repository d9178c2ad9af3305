"""The portable seeded shuffle. Clients repeat it to check a deal, so it never changes."""

import hashlib
import itertools
import secrets
import struct
from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")


class RandomProvider(Protocol):
    def shuffle(self, items: Sequence[T]) -> list[T]: ...


class SeededRandomProvider:
    """Numbers from SHA-256 in counter mode. 42 and "42" are the same seed."""

    def __init__(self, seed: str | int) -> None:
        self._numbers = _numbers(hashlib.sha256(str(seed).encode()).digest())

    def below(self, bound: int) -> int:
        # Numbers from the last, partial run of `bound` would favour the low results.
        limit = 2**32 - 2**32 % bound
        while (number := next(self._numbers)) >= limit:
            pass
        return number % bound

    def shuffle(self, items: Sequence[T]) -> list[T]:
        shuffled = list(items)
        for index in range(len(shuffled) - 1, 0, -1):
            other = self.below(index + 1)
            shuffled[index], shuffled[other] = shuffled[other], shuffled[index]
        return shuffled


def generate_random_seed() -> str:
    """256 random bits, as hex."""
    return secrets.token_hex(32)


def _numbers(key: bytes) -> Iterator[int]:
    for block in itertools.count():
        yield from struct.unpack(">8I", hashlib.sha256(key + block.to_bytes(4)).digest())
