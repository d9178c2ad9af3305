import json
import os
import re
import shutil
from functools import partial
from pathlib import Path

import pytest

from tests.clients.played import GAMES, assert_reports_a_game
from tests.support.node import run

ROOT = Path(__file__).parents[2]
# It needs an older httpx than the server does, so it gets an environment of its own.
GENERATOR = "openapi-python-client==0.29.1"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("python-client")


@pytest.fixture(scope="module")
def beside_generator(folder):
    uv = os.environ.get("UV") or shutil.which("uv") or shutil.which("uv", path=ROOT / ".uv/bin")
    if not uv:
        pytest.skip("uv is not installed")
    return partial(run, uv, "tool", "run", "--quiet", "--from", GENERATOR, cwd=folder)


@pytest.fixture(scope="module")
def generator_output(beside_generator, server):
    source = ("--url", f"{server.url}/openapi.json")
    return beside_generator("openapi-python-client", "generate", *source, "--meta", "none", "--fail-on-warning")


@pytest.fixture
def run_script(beside_generator, generator_output, folder):
    return lambda script, *arguments: beside_generator("python", shutil.copy(ROOT / script, folder), *arguments)


def test_the_generator_gives_no_warning_and_makes_up_no_names(generator_output, folder):
    assert not re.search("warn|error|skip", generator_output, re.IGNORECASE)
    modules = [module.stem for module in (folder / "paizhuo_client/models").glob("*.py")]
    assert "play_kind" in modules
    assert not [name for name in modules if re.search(r"type_\d|_item|response|body", name)]


@pytest.mark.parametrize("game", GAMES)
def test_the_example_plays_a_whole_game_on_the_long_poll(run_script, server, api, game):
    assert_reports_a_game(api, game, run_script("examples/generated.py", server.url, game))


def test_every_operation_but_the_stream_gives_fully_typed_replies(run_script, start_server):
    assert json.loads(run_script("tests/clients/tour.py", start_server().url)) == ["stream_events"]
