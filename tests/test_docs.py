import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")]


def commands(readme):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / readme).read_text(encoding="utf-8"), re.DOTALL)
    return [re.sub(r" *# .*", "", block) for block in blocks]


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="needs curl and jq")
@pytest.mark.parametrize(("game", "bots"), [("doudizhu", 2), ("mahjong", 3)])
def test_the_readmes_curl_game_plays_to_the_end(server, game, bots):
    script = commands("README.md")[1].replace("http://127.0.0.1:8000", server.url)
    script = script.replace("doudizhu", game).replace('"bots": 2', f'"bots": {bots}')
    played = subprocess.run(["sh", "-c", script], capture_output=True, check=True, timeout=120)
    events = [json.loads(line) for line in played.stdout.splitlines()]
    assert [event["type"] for event in events[-2:]] == ["settle", "end"]
    assert {event["auto"] for event in events if event["type"] == "use" and event["seat"] == 0} == {False}


def test_the_chinese_readme_has_the_same_commands():
    assert commands("README.zh.md") == commands("README.md")


@pytest.mark.parametrize("page", [page for page in PAGES if not page.parent.name.startswith(".")], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]+)', page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
