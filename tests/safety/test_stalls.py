"""When exactly a stream counts as stalled."""

import asyncio
import itertools

from app.api.call import Call, Services
from app.api.sse import EventStream
from app.settings import Settings

SCOPE = {"type": "http", "method": "GET", "path": "/", "root_path": "", "query_string": b"", "client": None}


async def no_history():
    yield b""


async def settle():
    for _ in range(10):
        await asyncio.sleep(0)


async def survives(*stalls):
    """For each of `stalls`, the reader leaves an event unread for that many heartbeats, and then reads it all."""
    services = Services(Settings.load(), hall=None, limits=None, forwarder=None)
    stream = EventStream(Call(dict(SCOPE), asyncio.Queue().get, {}, services))
    stream.opening, reading = no_history(), asyncio.Event()
    sending = asyncio.create_task(stream.send_to(lambda _: reading.wait()))
    for heartbeats in stalls:
        reading.clear()
        stream.deliver(b"data: {}\n\n")
        await settle()
        for _ in range(heartbeats):
            stream.beat()
        reading.set()
        await settle()
    if sending.done():
        sending.result()
    return not sending.done()


def test_a_stream_is_dropped_at_the_fifth_heartbeat_of_one_stall():
    assert asyncio.run(survives(0, 4, 4, 4))
    assert not asyncio.run(survives(0, 5))


def test_an_idle_stream_is_not_stalled(start_server):
    api = start_server(heartbeat_seconds=0.02).api
    with api.stream("GET", f"{api.create().path}/stream") as response:
        heartbeats = (line for line in response.iter_lines() if line.startswith(":"))
        assert len(list(itertools.islice(heartbeats, 12))) == 12
