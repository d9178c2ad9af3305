"""Moves a second on one core, beside boardgame.io. Tables play with no think time, and their set-up is included."""

import argparse
import contextlib
import shlex
import statistics
import subprocess
import time
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.rig import processes
from benchmarks.rig.load import Plan, Window, playing
from benchmarks.rig.processes import Running
from benchmarks.rig.report import Row, cell, parser_for, positive, print_table, progress
from tests.support.postgres import Postgres


@dataclass(frozen=True)
class Contender:
    title: str
    program: str = "paizhuo"
    postgres: bool = False
    hop: bool = False
    """Tables are created at one server and played through a second, on the same core."""
    workload: str = "lowest"
    feed: str = "stream"
    checkout: Path = processes.CHECKOUT
    running: Running | None = None


CONTENDERS = {
    "paizhuo": Contender("paizhuo, SQLite"),
    "bgio": Contender("boardgame.io, in memory", "boardgame"),
    "bgio-postgres": Contender("boardgame.io, PostgreSQL", "boardgame", postgres=True),
    "floor": Contender("an empty uvicorn handler", "floor"),
    "postgres": Contender("paizhuo, PostgreSQL", postgres=True),
    "hop": Contender("paizhuo, PostgreSQL, extra hop", postgres=True, hop=True),
    "random": Contender("paizhuo, random legal Doudizhu", workload="random"),
    "mahjong": Contender("paizhuo, random legal Mahjong", workload="mahjong"),
    "poll": Contender("paizhuo, long poll", feed="poll"),
}


def start(contender: Contender, database: Postgres | None, stack: contextlib.ExitStack) -> list[Running]:
    """New servers on an empty database. The first owns the tables, and the last is played through."""
    if contender.running:
        return [contender.running]
    if contender.program == "floor":
        return [stack.enter_context(processes.floor())]
    urls = [database.new_database()] if database and contender.postgres else []
    if contender.program == "boardgame":
        return [stack.enter_context(processes.boardgame(*urls))]
    url = urls[0] if urls else stack.enter_context(processes.sqlite_url())
    return [stack.enter_context(processes.paizhuo(url, contender.checkout)) for _ in range(1 + contender.hop)]


def run(contender: Contender, database: Postgres | None, database_pid: int, options: argparse.Namespace) -> Row:
    with contextlib.ExitStack() as stack:
        servers = start(contender, database, stack)
        plan = Plan(
            port=servers[-1].port,
            lobby_port=servers[0].port,
            tables=options.tables,
            protocol="boardgame" if contender.program == "boardgame" else "paizhuo",
            workload=contender.workload,
            feed=contender.feed,
            reconnect=options.reconnect,
        )
        load = stack.enter_context(playing(plan))
        time.sleep(options.peer_warm_up if contender.program == "boardgame" else options.warm_up)
        if options.profile:
            command = options.profile.replace("{pid}", str(servers[-1].pid))
            stack.enter_context(subprocess.Popen(shlex.split(command)))
        pids = [server.pid for server in servers] + [database_pid] * contender.postgres
        return figures(contender, load.measure(options.seconds, pids))


def figures(contender: Contender, window: Window) -> Row:
    server_cpu = sum(window.cpu[: 1 + contender.hop])
    return {
        "moves/s": window.rate,
        "CPU µs/move": window.micros_a_move(server_cpu),
        "of it, the hop": window.micros_a_move(window.cpu[1]) if contender.hop else None,
        "database µs/move": window.micros_a_move(window.cpu[-1]) if contender.postgres else None,
        "p50 ms": window.p50_ms,
        "p99 ms": window.p99_ms,
        "moves/round": round(window.moves / window.rounds) if window.rounds else None,
        "server busy %": round(window.percent_busy(server_cpu)),
        "load busy %": round(window.percent_busy(window.load_cpu)),
    }


def medians(runs: list[Row]) -> Row:
    values = {name: [run[name] for run in runs if run[name] is not None] for name in runs[0]}
    row = {name: type(found[0])(statistics.median(found)) if found else None for name, found in values.items()}
    return {"moves/s": row["moves/s"], "range": f"{min(values['moves/s']):,.0f}–{max(values['moves/s']):,.0f}", **row}


def runtime(contender: Contender) -> str | None:
    if contender.program == "boardgame":
        return processes.describe_node()
    return None if contender.running else processes.describe_python(contender.checkout)


def report(runs: dict[Contender, list[Row]], options: argparse.Namespace) -> None:
    rows = [{"server": each.title, **medians(found), "runs on": runtime(each)} for each, found in runs.items()]
    print_table(f"{options.tables} tables; medians of {options.runs} alternating runs of {options.seconds:g} s.", rows)
    first, *others = rows
    ratios = [
        {
            "against": row["server"],
            "times its moves/s": first["moves/s"] / row["moves/s"],
            "times its moves per CPU second": row["CPU µs/move"] / first["CPU µs/move"],
        }
        for row in others
    ]
    if ratios:
        print_table(f"Ratios for {first['server']}:", ratios)


def read_contender(text: str) -> Contender:
    name, _, place = text.partition("@")
    if name not in CONTENDERS:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(CONTENDERS)}")
    contender = CONTENDERS[name]
    if not place:
        return contender
    if contender.program != "paizhuo" or not Path(place, "app").is_dir():
        raise argparse.ArgumentTypeError(f"{text}: @ takes a contender of ours and a checkout of paizhuo")
    return replace(contender, title=f"{contender.title} ({place})", checkout=Path(place))


def read_options() -> argparse.Namespace:
    parser = parser_for("moves", __doc__)
    parser.add_argument(
        "contenders",
        nargs="*",
        type=read_contender,
        default=argparse.SUPPRESS,
        help=f"any of {', '.join(CONTENDERS)}; by default the first three. NAME@FOLDER runs another checkout",
    )
    parser.add_argument("--tables", type=positive(int), default=50, help="tables at once")
    parser.add_argument("--runs", type=positive(int), default=3, help="runs of each contender, on a new server each")
    parser.add_argument("--seconds", type=positive(float), default=6, help="measured in each run")
    parser.add_argument("--warm-up", type=positive(float), default=2, help="seconds of play before that")
    parser.add_argument("--peer-warm-up", type=positive(float), default=15, help="the same for boardgame.io's JIT")
    parser.add_argument("--reconnect", action="store_true", help="open new streams and WebSockets for every table")
    parser.add_argument("--profile", metavar="COMMAND", help="run beside each measurement; {pid} is the server's")
    parser.add_argument("--running", nargs=2, type=int, metavar=("PORT", "PID"), help="use your own local paizhuo")
    options = parser.parse_args()
    options.contenders = vars(options).get("contenders") or list(CONTENDERS.values())[: 1 if options.running else 3]
    if options.running:
        if any(contender.program != "paizhuo" or contender.postgres for contender in options.contenders):
            parser.error("--running goes with paizhuo, random, mahjong and poll")
        options.contenders = [replace(each, running=Running(*options.running)) for each in options.contenders]
    return options


def main() -> None:
    options = read_options()
    runs: dict[Contender, list[Row]] = {contender: [] for contender in options.contenders}
    needs_database = any(contender.postgres for contender in runs)
    with processes.postgres() if needs_database else contextlib.nullcontext((None, 0)) as (database, database_pid):
        for _ in range(options.runs):
            for contender, found in runs.items():
                found.append(last := run(contender, database, database_pid, options))
                progress(f"{contender.title}: {cell(last['moves/s'])} moves/s, {cell(last['CPU µs/move'])} µs")
    report(runs, options)


if __name__ == "__main__":
    processes.run_tidily(main)
