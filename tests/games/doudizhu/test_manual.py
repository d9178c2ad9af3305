"""The examples on the rules page are true."""

import doctest
import re
from pathlib import Path

from app.games.doudizhu.messages import KIND_NAMES
from app.games.doudizhu.plays import PATTERNS
from app.games.doudizhu.view import DoudizhuRound
from app.wire import adapter
from tests.games.doudizhu.driver import play

PAGE = Path(__file__).parents[3] / "docs" / "doudizhu.md"
TEXT = PAGE.read_text(encoding="utf-8")


def test_the_python_examples_run():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed


def test_each_kind_has_its_name_and_an_example():
    rows = re.findall(r"^\| `(\w+)` \| (\S+) \| .+ \| `(.+)` \| [\d,]+ \|$", TEXT, re.MULTILINE)
    assert [(kind, name) for kind, name, _ in rows] == list(KIND_NAMES.items())
    assert [play(example).kind for _, _, example in rows] == list(PATTERNS)


def test_every_field_of_the_view_is_explained():
    section = TEXT.partition("## The view")[2].partition("\n## ")[0]
    explained = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|(.+?)\|", section, re.MULTILINE)))
    assert sorted(explained) == sorted(adapter(DoudizhuRound).json_schema(mode="serialization")["properties"])
