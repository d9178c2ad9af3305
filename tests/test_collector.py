import asyncio
import gc
import weakref

import pytest

from app import collector


class Knot:
    def __init__(self):
        self.itself = self


@pytest.mark.parametrize("lives_long", [False, True])
def test_cycles_are_collected_though_automatic_collection_is_off(monkeypatch, lives_long):
    monkeypatch.setattr(collector, "_STEP_SECONDS", 0)
    tables = 10**6

    async def play():
        nonlocal tables
        collecting = asyncio.create_task(collector.collect_garbage(lambda: tables))
        for _ in range(1000):
            await asyncio.sleep(0)
            knot = Knot()
            latest = weakref.ref(knot)
            if lives_long:
                await asyncio.sleep(0)
                tables = 0  # The heap is now far more than the tables explain.
            del knot
            watched.append(latest)
        assert not gc.isenabled()
        assert any(reference() is None for reference in watched)
        collecting.cancel()

    watched = []
    asyncio.run(play())
    assert gc.isenabled()
