import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.clients.played import GAMES, assert_played_by_hand, assert_reports_a_game
from tests.support.client import eventually, ok
from tests.support.node import run

EXAMPLES = Path(__file__).parents[2] / "examples"
needs_shell = pytest.mark.skipif(not all(map(shutil.which, ("sh", "curl", "jq"))), reason="needs sh, curl and jq")


@needs_shell
@pytest.mark.parametrize("game", GAMES)
def test_curl_plays_a_whole_game(server, api, game):
    assert_reports_a_game(api, game, run("sh", "play.sh", server.url, game, cwd=EXAMPLES))


@needs_shell
def test_curl_stops_with_the_servers_reason(server):
    done = subprocess.run(["sh", EXAMPLES / "play.sh", server.url, "poker"], capture_output=True, text=True)
    assert done.returncode == 1
    assert '"code":"invalid_request"' in done.stderr


@pytest.fixture
def start_bot():
    bots = []

    def start(url):
        bots.append(subprocess.Popen([sys.executable, EXAMPLES / "bot.py", url], stdout=subprocess.PIPE, text=True))
        return bots[-1]

    yield start
    for bot in bots:
        bot.kill()
        bot.communicate()


def test_the_bot_plays_both_games_through_a_crash_and_a_clean_restart(start_server, start_bot):
    server = start_server()
    # The test holds a seat at each table, so no game can end before the server has gone down.
    tables = [
        server.api.create("doudizhu", bots=1, botLevel="easy", seed="demo", rounds=2),
        server.api.create("mahjong", bots=2, botLevel="easy", seed="demo"),
    ]
    seats = [table.join() for table in tables]
    bots = [start_bot(server.url + table.path) for table in tables]
    for table in tables:
        eventually(lambda table=table: table.spectator.view()["status"] == "playing")
    for go_down in (server.kill, server.stop):
        assert all(table.step() and table.step() for table in tables)
        go_down()
        server.start()
    for table, seat in zip(tables, seats, strict=True):
        ok(seat.autoplay(True))
        eventually(lambda table=table: table.spectator.view()["status"] != "playing")
        seat.ready()
    for table, bot in zip(tables, bots, strict=True):
        totals = json.loads(bot.communicate(timeout=60)[0])
        assert_played_by_hand(server.api, table.id, totals, seat=1)


def test_the_bot_stops_with_the_servers_reason(server, api):
    full = server.url + api.table().path
    done = subprocess.run([sys.executable, EXAMPLES / "bot.py", full], capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert done.stderr.startswith("Every seat is taken.")


@pytest.mark.parametrize("game", GAMES)
def test_the_page_plays_a_whole_game_from_a_file(page, server, api, game):
    with page.expect_response(f"{server.url}/v1/tables") as created:
        page.goto(f"{(EXAMPLES / 'page.html').as_uri()}?server={server.url}&game={game}")
    expect(page.locator("#hand")).to_contain_text("Your hand: ", timeout=30_000)
    # Clicks each hint's first button once, as soon as it shows.
    page.evaluate("""() => {
        const click = () => document.querySelector("button")?.click();
        window.answerTooLate = document.querySelector("button:last-child").onclick;
        new MutationObserver(click).observe(document.getElementById("options"), { childList: true });
        click();
    }""")
    expect(page.locator("#status")).to_contain_text("Scores: ", timeout=60_000)
    page.evaluate("answerTooLate()")
    totals = [int(score) for score in page.inner_text("#status").removeprefix("Scores: ").split(",")]
    assert assert_played_by_hand(api, created.value.json()["id"], totals)["game"] == game
    assert page.locator("#log li").count() > 3


def test_the_docs_page_works_with_no_other_host(page, server):
    page.set_default_timeout(120_000)  # Swagger UI is slow to draw on a busy machine.
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
    page.goto(f"{server.url}/docs")
    page.get_by_text("Create Table", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response(f"{server.url}/v1/tables") as created:
        page.get_by_role("button", name="Execute").click()
    assert created.value.json()["dealing"] == "seeded"
    assert [url for url in asked if not url.startswith((server.url, "data:"))] == []
    assert page.locator(".errors-wrapper").count() == 0
