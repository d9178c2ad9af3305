"""The server benchmarks still run against today's server. Nothing timed is asserted."""

import shutil
import sys

import pytest

from tests.support.client import eventually

if sys.platform != "linux" or not shutil.which("node"):
    pytest.skip("the benchmarks need Linux and Node", allow_module_level=True)

from benchmarks import capacity, moves, routes
from benchmarks.rig.load import Plan, playing
from benchmarks.rig.processes import CHECKOUT, Running


@pytest.fixture
def run(monkeypatch, capfd):
    def first_table(command, arguments):
        """The rows that a command prints, by their first cell."""
        monkeypatch.setattr(sys, "argv", [command.__name__, *arguments.split()])
        command.main()
        lines = capfd.readouterr().out.split("\n\n")[1].splitlines()
        names, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
        return {row[0]: dict(zip(names, row, strict=True)) for row in rows}

    return first_table


@pytest.mark.parametrize(
    ("workload", "feed"), [("lowest", "stream"), ("random", "stream"), ("mahjong", "stream"), ("lowest", "poll")]
)
def test_the_load_plays_rounds_to_their_end_and_counts_only_moves_that_were_committed(server, workload, feed):
    running = Running(server.port, server.pid)
    before = running.metric("paizhuo_actions_total")
    with playing(Plan(server.port, server.port, tables=1, workload=workload, feed=feed)) as load:
        tallies = []
        eventually(lambda: tallies.append(load.tally()) or tallies[-1]["rounds"], seconds=60)
    assert 0 < sum(tally["moves"] for tally in tallies) <= running.metric("paizhuo_actions_total") - before


def test_moves(run, server):
    short = "--tables 2 --runs 1 --warm-up 0.01 --seconds 0.1"
    assert list(run(moves, f"floor {short}")) == ["an empty uvicorn handler"]
    assert len(run(moves, f"paizhuo poll {short} --running {server.port} {server.pid}")) == 2


def test_capacity(run):
    rows = run(capacity, "--parts tables --tables 3 --interval 0.1 --seconds 0.2")
    assert rows["3"]["all awake s"]


def test_routes(run):
    rows = run(routes, "--stored 100 --originals 1 --rounds 2 --requests 2 --starts 1")
    assert all(row["stored: median ms"] for row in rows.values())


def test_the_readme_names_every_command():
    folder = CHECKOUT / "benchmarks"
    commands = [path.stem for path in folder.glob("*.py")] + [path.parent.name for path in folder.glob("*/__main__.py")]
    readme = (folder / "README.md").read_text()
    assert [name for name in commands if f"`python -m benchmarks.{name}" not in readme] == []
