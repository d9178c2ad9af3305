"""Driving the load generator in benchmarks/load, and reading the servers' CPU time over the same window."""

import contextlib
import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from pydantic.alias_generators import to_camel

from benchmarks.rig.floor import MOVES_A_ROUND
from benchmarks.rig.processes import CHECKOUT, LOAD_CORE, cpu_seconds, on_core


@dataclass(frozen=True)
class Plan:
    port: int
    lobby_port: int
    """Where tables are created."""
    tables: int
    protocol: str = "paizhuo"
    workload: str = "lowest"
    feed: str = "stream"
    reconnect: bool = False
    interval: float = 0
    """Seconds between a table's moves; 0 for no think time."""
    spread: int = MOVES_A_ROUND
    """Tables are first spread over this many moves, as on a server that has been up for a while."""
    shared_requests: bool = False
    """Tables share their connections for requests, as behind a proxy."""
    limit_seconds: float = 1200


@dataclass(frozen=True)
class Window:
    seconds: float
    moves: int
    rounds: int
    p50_ms: float
    p99_ms: float
    load_cpu: float
    cpu: list[float]
    """Seconds, for each process watched."""

    @property
    def rate(self) -> float:
        return self.moves / self.seconds

    def micros_a_move(self, cpu: float) -> float:
        return cpu / self.moves * 1e6

    def percent_busy(self, cpu: float) -> float:
        return cpu / self.seconds * 100


class Load:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process
        self._read()

    def measure(self, seconds: float, pids: Sequence[int]) -> Window:
        """A window too short to hold an answered move is taken again, twice as long."""
        self.tally()
        before = [cpu_seconds(pid) for pid in pids]
        time.sleep(seconds)
        after = [cpu_seconds(pid) for pid in pids]
        window = Window(**self.tally(), cpu=[end - start for start, end in zip(before, after, strict=True)])
        return window if window.moves and window.p50_ms else self.measure(2 * seconds, pids)

    def tally(self) -> dict[str, Any]:
        """The load's own figures since it was last asked."""
        return self._ask("tally")

    def pause(self) -> None:
        """Paced tables stop moving, each in the middle of a round."""
        self._ask("pause")

    def _ask(self, line: str) -> dict[str, Any]:
        with contextlib.suppress(BrokenPipeError):
            print(line, file=self._process.stdin, flush=True)
        return self._read()

    def _read(self) -> dict[str, Any]:
        return json.loads(self._process.stdout.readline() or sys.exit("The load generator stopped."))


@contextlib.contextmanager
def playing(plan: Plan) -> Iterator[Load]:
    """Yields once every table is in play. Any refusal or broken connection ends the benchmark."""
    fields = {to_camel(name): value for name, value in asdict(plan).items()}
    command = ["node", CHECKOUT / "benchmarks" / "load" / "main.js", json.dumps(fields)]
    with on_core(LOAD_CORE):
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        try:
            yield Load(process)
        finally:
            process.kill()
            process.communicate()
