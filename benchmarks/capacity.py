"""How many live tables one process holds, how soon it has them back after a crash, and what bots cost people."""

import argparse
import contextlib
import itertools
import resource
import sys
import time
from collections.abc import Iterator

from app.games.registry import GAMES
from benchmarks.rig import processes
from benchmarks.rig.load import Load, Plan, Window, playing
from benchmarks.rig.processes import Running
from benchmarks.rig.report import Row, parser_for, positive, print_table, progress
from tests.support.client import Api

PARTS = ("tables", "bots", "most")
P99_LIMIT_MS = 50
OPEN_FILES = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
_SPARE_FILES = 600
MOST_TABLES = (OPEN_FILES - _SPARE_FILES) // 3


@contextlib.contextmanager
def people(server: Running, tables: int, options: argparse.Namespace) -> Iterator[Load]:
    """Doudizhu with three streams a table, and a connection for its requests if the open-file limit allows."""
    shared = 4 * tables + _SPARE_FILES > OPEN_FILES
    plan = Plan(
        server.port, server.port, tables, interval=options.interval, spread=options.spread, shared_requests=shared
    )
    with playing(plan) as load:
        time.sleep(options.interval)
        yield load


def timings(window: Window) -> Row:
    return {
        "moves/s": window.rate,
        "p50 ms": window.p50_ms,
        "p99 ms": window.p99_ms,
        "server busy %": round(window.percent_busy(window.cpu[0])),
        "load busy %": round(window.percent_busy(window.load_cpu)),
    }


def hold(tables: int, options: argparse.Namespace) -> Row:
    progress(f"{tables:,} tables")
    with processes.sqlite_url() as url:
        with processes.paizhuo(url) as server, people(server, tables, options) as load:
            window = load.measure(options.seconds, [server.pid])
            kept_up = window.rate > 0.95 * tables / options.interval
            row = {
                "tables": tables,
                "streams": round(server.metric("paizhuo_streams")),
                **timings(window),
                "CPU µs/move": window.micros_a_move(window.cpu[0]),
                "RSS MB": server.megabytes(),
                "held": "yes" if kept_up and window.p99_ms < P99_LIMIT_MS else "no",
            }
            load.pause()  # Exactly this many tables are then in play at the crash.
        return {**row, **recover(url, tables)}


def recover(url: str, tables: int) -> Row:
    with processes.paizhuo(url) as server:
        while (awake := server.metric("paizhuo_tables")) < tables:
            if time.perf_counter() > server.launched_at + processes.START_SECONDS:
                sys.exit(f"Only {awake:g} of {tables} tables woke.")
            time.sleep(0.05)
        return {"healthy s": server.seconds_to_start, "all awake s": time.perf_counter() - server.launched_at}


def climb(options: argparse.Namespace) -> Iterator[Row]:
    tables = max(options.tables)
    while tables < MOST_TABLES:
        tables = min(tables + options.step, MOST_TABLES)
        yield (row := hold(tables, options))
        if row["held"] == "no":
            return
    progress(f"The limit of {OPEN_FILES:,} open files allows no more tables. Try a shorter --interval.")


def beside_bots(bot_tables: int, pace: str, options: argparse.Namespace) -> Row:
    """The bots are strong, and their tables take the games in turn."""
    progress(f"people beside {bot_tables} bot tables")
    with (
        processes.sqlite_url() as url,
        processes.paizhuo(url) as server,
        people(server, options.people, options) as load,
        Api(server.url) as api,
    ):
        for game in itertools.islice(itertools.cycle(GAMES.values()), bot_tables):
            api.create(game.name, bots=game.seats, rounds=1000, pace=pace, turnSeconds=30)
        time.sleep(options.interval)
        before = server.metric("paizhuo_actions_total")
        window = load.measure(options.seconds, [server.pid])
        bot_moves = server.metric("paizhuo_actions_total") - before - window.moves
    return {
        "beside": f"{bot_tables} bot tables, {pace} pace" if bot_tables else "no bots",
        "bots' moves/s": bot_moves / window.seconds if bot_tables else None,
        **timings(window),
    }


def read_options() -> argparse.Namespace:
    parser = parser_for("capacity", __doc__)
    count, seconds = positive(int), positive(float)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS[:2], help="most: go upward from --tables")
    parser.add_argument("--tables", nargs="+", type=count, default=[50, 500, 4000], help="each on a new server")
    parser.add_argument("--step", type=count, default=1200, help="tables more in each run of `most`")
    parser.add_argument("--interval", type=seconds, default=2, help="seconds between a table's moves")
    parser.add_argument("--seconds", type=seconds, default=10, help="measured in each run")
    parser.add_argument("--spread", type=count, default=Plan.spread, help="tables first make under this many moves")
    parser.add_argument("--people", type=count, default=200, help="tables of people beside the bots")
    parser.add_argument("--bot-tables", type=count, default=200, help="all-bot tables at human pace")
    parser.add_argument("--instant-tables", type=count, default=20, help="all-bot tables with no pauses")
    options = parser.parse_args()
    if max(*options.tables, options.people) > MOST_TABLES:
        parser.error(f"the limit of {OPEN_FILES:,} open files allows {MOST_TABLES:,} tables; see `ulimit -Hn`")
    return options


def main() -> None:
    options = read_options()
    pace = f"moving every {options.interval:g} s, measured for {options.seconds:g} s"
    rows = [hold(tables, options) for tables in options.tables] if "tables" in options.parts else []
    rows += climb(options) if "most" in options.parts else []
    if rows:
        print_table(
            f"Doudizhu tables, each {pace}. Held: it keeps that pace with p99 under {P99_LIMIT_MS} ms. "
            f"The last two columns are times from a restart after kill -9. {processes.describe_python()}.",
            rows,
        )
    if "bots" in options.parts:
        companies = [(0, "human"), (options.bot_tables, "human"), (options.instant_tables, "instant")]
        rows = [beside_bots(*company, options) for company in companies]
        print_table(f"People at {options.people} tables, each {pace}.", rows)


if __name__ == "__main__":
    processes.run_tidily(main)
