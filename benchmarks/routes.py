"""Each route's time, one request at a time, with next to nothing stored and with many finished tables stored."""

import argparse
import contextlib
import http.client
import itertools
import json
import statistics
import sys
import time
from pathlib import Path

from benchmarks.rig import archive, processes, requests
from benchmarks.rig.processes import Running
from benchmarks.rig.report import Row, parser_for, positive, print_table, progress
from benchmarks.rig.requests import Finished, Request
from tests.support.client import Api


def time_requests(server: Running, batch: list[Request], seconds: float) -> Row:
    """Stops early once the time is up."""
    times, sizes = [], []
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.connect()
        cpu, deadline = processes.cpu_seconds(server.pid), time.perf_counter() + seconds
        for method, path, body, token in batch:
            content = body and json.dumps(body).encode()
            started = time.perf_counter()
            connection.request(method, path, content, {"Authorization": f"Bearer {token}"} if token else {})
            response = connection.getresponse()
            answer = response.read()
            times.append(time.perf_counter() - started)
            sizes.append(len(answer))
            if response.status >= 300:
                sys.exit(f"{method} {path}: {response.status} {answer.decode()}")
            if time.perf_counter() > deadline:
                break
        cpu = processes.cpu_seconds(server.pid) - cpu
    return {
        "kB": statistics.mean(sizes) / 1e3,
        "CPU ms": cpu / len(times) * 1e3,
        "median ms": statistics.median(times) * 1e3,
        "slowest ms": max(times) * 1e3,
    }


def survey(url: str, finished: Finished, options: argparse.Namespace) -> dict[str, Row]:
    waits, cpus = [], []
    with contextlib.ExitStack() as stack:
        for _ in range(options.starts):
            stack.close()
            server = stack.enter_context(processes.paizhuo(url))
            waits.append(server.seconds_to_start * 1e3)
            cpus.append(processes.cpu_seconds(server.pid) * 1e3)
        api = stack.enter_context(Api(server.url))
        cases = itertools.chain(
            requests.reading_finished(finished, options.requests),
            requests.reading_live(api, options.requests),
            requests.playing(api, options.requests),
            requests.lobby(options.requests),
            requests.analysis(options.requests),
        )
        rows = {name: time_requests(server, batch, options.seconds) for name, batch in cases}
    start_up = {"CPU ms": statistics.mean(cpus), "median ms": statistics.median(waits), "slowest ms": max(waits)}
    return {**rows, "start-up, to /healthz": start_up}


def read_options() -> argparse.Namespace:
    parser = parser_for("routes", __doc__)
    count, seconds = positive(int), positive(float)
    parser.add_argument("--stored", type=count, default=100_000, help="finished tables to store")
    parser.add_argument("--log-seconds", type=seconds, default=30, help="spent on copying their logs, gigabytes in all")
    parser.add_argument("--originals", type=count, default=20, help="tables of each game that are played, to be copied")
    parser.add_argument("--rounds", type=count, default=200, help="in the long log")
    parser.add_argument("--requests", type=count, default=200, help="of each kind")
    parser.add_argument("--seconds", type=seconds, default=0.5, help="the most for each kind")
    parser.add_argument("--starts", type=count, default=3, help="start-ups to time")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    with processes.on_core(processes.LOAD_CORE), processes.sqlite_url() as url:
        progress("playing the originals")
        with processes.paizhuo(url) as server, Api(server.url) as api:
            finished = Finished.play(api, options.originals, options.rounds)
        progress("timing with none stored")
        few = survey(url, finished, options)
        progress("copying")
        originals = list(itertools.chain(*finished.short.values()))
        with_logs = archive.copy_tables(url, originals, options.stored, options.log_seconds)
        gigabytes = Path(url.removeprefix("sqlite:///")).stat().st_size / 1e9
        progress(f"timing with {options.stored:,} stored")
        many = survey(url, finished, options)
    print_table(
        f"With {len(originals) + 1} finished tables, and (stored) with {options.stored:,} listed copies of them more, "
        f"half of each game; {with_logs:,} of the copies have their logs. "
        f"The file has {gigabytes:.1f} GB, and was just written, so the system may have it cached. "
        f"{processes.describe_python()}.",
        [
            {"request": name, **row, **{f"stored: {key}": many[name][key] for key in row if key != "kB"}}
            for name, row in few.items()
        ],
    )


if __name__ == "__main__":
    processes.run_tidily(main)
