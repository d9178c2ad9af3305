"""Garbage collection in steps too short for a player to notice.

Python collects when allocations outnumber frees. In steady play they balance, so young objects pile up for seconds
and are then walked in one long pause. Nearly all garbage here is freed by reference counts alone.
"""

import asyncio
import gc
import itertools
import sys
from collections.abc import Callable

_STEP_SECONDS = 0.05
_STEPS_BETWEEN_COUNTS = 200
_TABLES_LIKE_THE_PROGRAM = 700
"""About as many objects as the server has with no table."""


async def collect_garbage(count_tables: Callable[[], int]) -> None:
    def heap_for_each_table() -> float:
        return sys.getallocatedblocks() / (count_tables() + _TABLES_LIKE_THE_PROGRAM)

    gc.freeze()
    gc.disable()
    usual = heap_for_each_table()
    try:
        for step in itertools.count(1):
            await asyncio.sleep(_STEP_SECONDS)
            gc.collect(1)
            # A full collection walks every live table, so it waits for growth that the tables do not explain.
            if step % _STEPS_BETWEEN_COUNTS == 0 and heap_for_each_table() > 2 * usual:
                gc.collect()
                usual = heap_for_each_table()
    finally:
        gc.enable()
