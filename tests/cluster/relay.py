"""A network that can fail, between two loopback ports."""

import asyncio
import contextlib
import socket
import threading


class Relay:
    def __init__(self, target_port):
        self.target_port = target_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._loop = asyncio.new_event_loop()
        self._open, self._stopping = asyncio.Event(), asyncio.Event()
        self._open.set()
        self._doomed = None
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def cut(self):
        """Nothing gets through, and neither end is told. What was sent arrives after `heal`."""
        asyncio.run_coroutine_threadsafe(self._cut(), self._loop).result()

    def heal(self):
        self._loop.call_soon_threadsafe(self._open.set)

    def lose_answer_to(self, text):
        """The next message with these bytes is delivered, and its connection then breaks in place of an answer."""
        self._doomed = text

    async def _cut(self):
        self._open.clear()

    def _run(self):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self):
        server = await asyncio.start_server(self._connect, sock=self._listener)
        await self._stopping.wait()
        server.close()

    async def _connect(self, near_reader, near_writer):
        losing = False

        async def carry(reader, writer, answers):
            nonlocal losing
            with contextlib.closing(writer), contextlib.suppress(OSError):
                while (received := await self._read_when_open(reader)) and not (answers and losing):
                    if not answers and self._doomed and self._doomed in received:
                        self._doomed, losing = None, True
                    writer.write(received)

        with contextlib.closing(near_writer), contextlib.suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target_port)
            await asyncio.gather(carry(near_reader, far_writer, False), carry(far_reader, near_writer, True))

    async def _read_when_open(self, reader):
        received = b""
        with contextlib.suppress(OSError):
            received = await reader.read(65_536)
        await self._open.wait()
        return received
