"""The tables behind `hands`, built at import.

A suit's tiles matter to the rest of a hand only through their *profile*: for 0 to 4 sets, with and without a pair,
how many tiles they lack. Two million ways to hold a suit have under 200 profiles, so profiles are numbered, and
joining suits is a look-up too. A suit's *key* is its counts read as a number in base 5.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from app.games.mahjong.tiles import COPIES

_SETS = 5
_OUT_OF_REACH = 15
_Costs = NDArray[np.uint8]


def _distinct(rows: _Costs) -> tuple[_Costs, NDArray[np.intp]]:
    """The different rows, and each row's number among them."""
    flat = np.ascontiguousarray(rows).reshape(len(rows), -1)
    numbers: dict[bytes, int] = {}
    found = [numbers.setdefault(row, len(numbers)) for row in flat.view(f"V{flat.shape[1]}").ravel().tolist()]
    return np.frombuffer(b"".join(numbers), np.uint8).reshape(-1, *rows.shape[1:]), np.array(found)


def _walk(ranks: int, runs: bool) -> tuple[_Costs, list[NDArray[np.intp]]]:
    """Goes through a suit rank by rank, keeping one state for all holdings so far that have the same costs.

    A state gives the fewest tiles lacking by [runs that end here, runs that go on, sets, pairs].
    Returns the last states' profiles, and for each rank the next state by [state, copies held].
    """
    states = np.full((1, 3, 3, _SETS, 2), _OUT_OF_REACH, np.uint8)
    states[0, 0, 0, 0, 0] = 0
    steps = []
    for rank in range(ranks):
        # States go on the last axis, where NumPy is quick.
        before = np.ascontiguousarray(np.moveaxis(states, 0, -1))[..., None, :]
        after = np.full((3, 3, _SETS, 2, COPIES + 1, len(states)), _OUT_OF_REACH, np.uint8)
        # Three runs alike are also three pungs, so two will do.
        new_runs = range(3 if runs and rank < ranks - 2 else 1)
        for ending, going_on, starting, pung, pair in product(range(3), range(3), new_runs, (0, 1), (0, 1)):
            needed, sets = ending + going_on + starting + 3 * pung + 2 * pair, starting + pung
            if needed <= COPIES:
                lacking = np.array([[max(0, needed - held)] for held in range(COPIES + 1)], np.uint8)
                best = after[going_on, starting, sets:, pair:]
                np.minimum(best, before[ending, going_on, : _SETS - sets, : 2 - pair] + lacking, out=best)
        states, numbers = _distinct(np.moveaxis(after.reshape(3, 3, _SETS, 2, -1), -1, 0))
        steps.append(numbers.reshape(COPIES + 1, -1).T)
    return states[:, 0, 0], steps


def _by_key(steps: list[NDArray[np.intp]], numbers: NDArray[np.intp]) -> bytes:
    """Unrolls a walk, last rank first, into each key's profile number."""
    table = numbers.astype(np.uint8)
    for step in reversed(steps):
        table = table[step].reshape(len(step), -1)
    return table.tobytes()


def _join(profiles: _Costs) -> _Costs:
    """The profile of every two profiles together, by [sets, pairs, first, second]."""
    joined = np.full((_SETS, 2, len(profiles), len(profiles)), _OUT_OF_REACH, np.uint8)
    costs = np.ascontiguousarray(np.moveaxis(profiles, 0, -1))
    for sets, pair in product(range(_SETS), (0, 1)):
        best = joined[sets:, pair:]
        np.minimum(best, costs[sets, pair, :, None] + costs[: _SETS - sets, : 2 - pair, None, :], out=best)
    return joined


def _build() -> tuple[bytes, bytes, list[list[int]], list[list[bytes]]]:
    suits, suit_steps = _walk(9, runs=True)
    honors, honor_steps = _walk(7, runs=False)
    profiles, numbers = _distinct(np.concatenate([suits, honors]))
    halves, half_numbers = _distinct(np.moveaxis(_join(profiles).reshape(_SETS, 2, -1), -1, 0))
    return (
        _by_key(suit_steps, numbers[: len(suits)]),
        _by_key(honor_steps, numbers[len(suits) :]),
        half_numbers.reshape(len(profiles), -1).tolist(),
        [[row.tobytes() for row in with_pair] for with_pair in _join(halves)[:, 1]],
    )


SUIT, HONORS, HALF, LACKING = _build()
"""`SUIT[key]` and `HONORS[key]` number a profile. `HALF[a][b]` joins two suits into half a hand.
`LACKING[sets][half][other half]` is how many tiles the hand lacks of that many sets and a pair."""
