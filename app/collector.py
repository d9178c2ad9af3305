"""Garbage collection in steps too short for a player to notice.

Python collects when allocations outnumber frees. In steady play they balance, so young objects pile up for seconds
and are then walked in one long pause, which finds nothing: play leaves no cycles behind.
"""

import asyncio
import gc
import itertools
import sys
from collections.abc import Callable

_STEP_SECONDS = 0.05
_STEPS_BETWEEN_SAMPLES = 20
_STEPS_BETWEEN_COUNTS = 200
_WORTH_COLLECTING = 100
_TABLES_LIKE_THE_PROGRAM = 700
"""About as many objects as the server has with no table."""


async def collect_garbage(count_tables: Callable[[], int]) -> None:
    def heap_for_each_table() -> float:
        return sys.getallocatedblocks() / (count_tables() + _TABLES_LIKE_THE_PROGRAM)

    gc.disable()
    usual, found = heap_for_each_table(), 0
    try:
        for step in itertools.count(1):
            gc.freeze()  # Sets the objects so far aside without walking them.
            await asyncio.sleep(_STEP_SECONDS)
            if found >= _WORTH_COLLECTING or step % _STEPS_BETWEEN_SAMPLES == 0:
                found = gc.collect()
            # Walking every live table waits for growth that the tables do not explain.
            if step % _STEPS_BETWEEN_COUNTS == 0 and heap_for_each_table() > 2 * usual:
                gc.unfreeze()
                gc.collect()
                usual = heap_for_each_table()
    finally:
        gc.unfreeze()
        gc.enable()
