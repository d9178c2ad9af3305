"""The claim window: who gets a tile that several seats want, and how soon that is certain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Call = Literal["hu", "gang", "peng", "pass"]

# Peng and gang never compete, since only one seat can hold two more of a tile.
PRIORITY: dict[Call, int] = {"hu": 2, "gang": 1, "peng": 1, "pass": 0}


@dataclass(slots=True)
class Claim:
    """One asked seat's part in a window."""

    seat: int
    offered: list[Call]
    answer: Call | None = None


def decide(claims: Sequence[Claim]) -> list[Claim] | None:
    """The claims that take the tile: every hu, or else a peng or gang, or else none.

    None means that the window stays open, because a seat that has yet to answer could still beat or join the best
    answer so far.
    """
    best = max((PRIORITY[claim.answer] for claim in claims if claim.answer), default=0)
    if any(PRIORITY[call] >= best for claim in claims if claim.answer is None for call in claim.offered):
        return None
    return [claim for claim in claims if claim.answer and PRIORITY[claim.answer] == best > 0]
