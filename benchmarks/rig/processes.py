"""Servers as real processes, pinned to one core. Everything else runs on another. Linux only."""

import contextlib
import http.client
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.support.postgres import Postgres

CHECKOUT = Path(__file__).parents[2]
PEER = CHECKOUT / "benchmarks" / "peer"

_CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, LOAD_CORE = _CORES[0], _CORES[-1]
DATABASE_CORE = _CORES[len(_CORES) // 2]
"""The load's core, unless there is a third."""

START_SECONDS = 120
PYTHON = os.environ.get("BENCHMARK_PYTHON", sys.executable)
"""What our servers run under."""

_DESCRIBE_PYTHON = """
import platform, sysconfig
optimised = "--enable-optimizations" in sysconfig.get_config_var("CONFIG_ARGS")
print("Python", platform.python_version(), "with PGO" if optimised else "without PGO")
"""


def run_tidily(main: Callable[[], None]) -> None:
    """Ctrl-C and SIGTERM leave no server running and no database behind."""
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda caught, _: sys.exit(128 + caught))
    main()


@contextlib.contextmanager
def on_core(core: int) -> Iterator[None]:
    """Pins this thread, and so the processes that it starts."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def _cpu_clock(pid: int) -> int:
    """As `clock_getcpuclockid` gives it. It counts nanoseconds, where /proc counts hundredths of a second."""
    return ~pid << 3 | 2


def cpu_seconds(pid: int) -> float:
    """User and system time of all of a process's threads and children."""
    process, total = psutil.Process(pid), 0.0
    for member in [process, *process.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess, OSError):
            reaped = member.cpu_times()
            total += time.clock_gettime(_cpu_clock(member.pid)) + reaped.children_user + reaped.children_system
    return total


@dataclass(eq=False)
class Running:
    port: int
    pid: int
    launched_at: float = 0
    seconds_to_start: float = 0

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def get(self, path: str) -> bytes:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            if response.status != 200:
                raise ConnectionError(f"GET {path}: {response.status}")
            return response.read()

    def answers(self, path: str) -> bool:
        try:
            self.get(path)
        except ConnectionError:
            return False
        return True

    def metric(self, name: str) -> float:
        lines = self.get("/metrics").decode().splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(f"{name} "))

    def megabytes(self) -> float:
        return psutil.Process(self.pid).memory_info().rss / 1e6


@contextlib.contextmanager
def _reserved_port() -> Iterator[int]:
    """A server can listen on it, but the system hands it to nobody else while that server is starting."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@contextlib.contextmanager
def _serve(command: Sequence[str], health: str, folder: Path, **variables: str) -> Iterator[Running]:
    """The command gets its port as the last argument, and ends by SIGKILL."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PAIZHUO_")} | variables
    with _reserved_port() as port:
        launched_at = time.perf_counter()
        with on_core(SERVER_CORE):
            process = subprocess.Popen([*command, str(port)], cwd=folder, env=environment, stdout=sys.stderr)
        try:
            running = Running(port, process.pid, launched_at)
            while not running.answers(health):
                if process.poll() is not None or time.perf_counter() > launched_at + START_SECONDS:
                    sys.exit(f"This server did not start: {' '.join(command)}")
                time.sleep(0.01)
            running.seconds_to_start = time.perf_counter() - launched_at
            yield running
        finally:
            process.kill()
            process.wait()


def _python_of(checkout: Path) -> str:
    own = checkout.absolute() / ".venv" / "bin" / "python"
    return str(own) if checkout != CHECKOUT and own.exists() else PYTHON


def describe_python(checkout: Path = CHECKOUT) -> str:
    return subprocess.check_output([_python_of(checkout), "-c", _DESCRIBE_PYTHON], text=True).strip()


def describe_node() -> str:
    return "Node " + subprocess.check_output(["node", "--version"], text=True).strip().removeprefix("v")


def paizhuo(database_url: str, checkout: Path = CHECKOUT) -> contextlib.AbstractContextManager[Running]:
    """Default settings, apart from rate limits and the line that it logs at start."""
    command = [_python_of(checkout), "-m", "app", "serve", "--database", database_url, "--port"]
    return _serve(command, "/healthz", checkout, PAIZHUO_RATE_LIMIT="off", PAIZHUO_LOG_LEVEL="warning")


def floor() -> contextlib.AbstractContextManager[Running]:
    return _serve([PYTHON, "-m", "benchmarks.rig.floor"], "/healthz", CHECKOUT)


def boardgame(*database_url: str) -> contextlib.AbstractContextManager[Running]:
    if not (PEER / "node_modules").is_dir():
        subprocess.run(["npm", "ci", "--ignore-scripts"], cwd=PEER, stdout=sys.stderr, check=True)
    return _serve(["node", "server.js", *database_url], "/games", PEER, NODE_ENV="production")


@contextlib.contextmanager
def sqlite_url() -> Iterator[str]:
    """In the checkout, since the system's temporary folder may be in memory, where a sync costs nothing."""
    with tempfile.TemporaryDirectory(prefix=".run-", dir=CHECKOUT / "benchmarks") as folder:
        yield f"sqlite:///{folder}/paizhuo.db"


@contextlib.contextmanager
def postgres() -> Iterator[tuple[Postgres, int]]:
    """A server with default settings, and its process id."""
    with on_core(DATABASE_CORE):
        server = Postgres()
    try:
        yield server, int((server.folder / "data" / "postmaster.pid").read_text().split()[0])
    finally:
        server.remove()
