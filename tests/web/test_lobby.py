"""Getting to a table, and what a link or a name cannot do."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.client import ok
from tests.web.driver import WEB, assert_shows_settlement, button, next_hint, play, sit, table_id, type_a_move

HOSTILE = "<img src=x onerror=alert(1)>&amp;\"'"


@pytest.fixture
def other_origin(server, tmp_path):
    """A copy of the page on a plain file server, with the two edits that the guide describes."""
    index = shutil.copytree(WEB, tmp_path / "web") / "index.html"
    text = index.read_text("utf-8").replace('"paizhuo-api" content=""', f'"paizhuo-api" content="{server.url}"')
    index.write_text(text.replace("connect-src 'self'", f"connect-src {server.url}"), "utf-8")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=index.parent)) as files:
        threading.Thread(target=files.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{files.server_port}"
        files.shutdown()


def test_one_click_starts_a_game_and_nothing_comes_from_another_host(page, server):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.goto("?api=http://127.0.0.1:1#/")
    button(page.get_by_role("region", name="Mahjong"), "Play against bots").click()
    expect(page.locator(".hand button")).to_have_count(14)
    button(page, "Advice").click()
    expect(page.locator(".hand [aria-pressed=true], .toast")).to_have_count(1)
    assert [url for url in urls if not url.startswith((f"{server.url}/", "data:"))] == []

    page.locator(".brand").click()
    page.get_by_text("Back to your Mahjong table").click()
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Leave").click()
    expect(page.locator(".lobby")).to_be_visible()
    expect(page.locator(".resume")).to_have_count(0)


def test_a_host_invites_a_guest_whose_name_stays_text(open_page, api):
    host, guest = open_page(), open_page(locale="en-GB")
    host.goto("")
    button(host, "Create a table").first.click()
    host.get_by_label("List it in the lobby").check()
    button(host, "Create").click()
    invitation = host.get_by_label("Invitation link").input_value()
    assert invitation == f"{api.base_url}/#/table/{table_id(host)}"

    guest.goto("")
    guest.get_by_label("Your name").fill(HOSTILE)
    guest.locator(f".tables a[href$='{table_id(host)}']").click()
    button(guest, "Sit here").first.click()
    expect(host.locator(".seats .name").nth(1)).to_have_text(HOSTILE)

    button(host, "Remove").click()
    expect(guest.get_by_role("alert")).to_have_text("That seat is no longer yours.")
    button(guest, "Sit here").first.click()
    expect(button(host, "Add a bot")).to_have_count(1)
    button(host, "Add a bot").click()
    expect(host.locator(".plate[data-side=right] .name")).to_have_text(HOSTILE)
    expect(guest.locator(".plate[data-side=bottom] .name")).to_have_text(HOSTILE)

    button(host, "Events and requests").click()
    expect(host.locator(".traffic")).to_contain_text("deal")
    host.locator("details", has_text="/seats").last.click()
    expect(host.locator(".traffic pre")).to_contain_text('"token": "…"')
    assert host.locator("img[src=x]").count() == guest.locator("img[src=x]").count() == 0

    guest.close()
    button(host, "Pass").click()
    expect(host.locator(".plate[data-side=right] .state")).to_have_text("Offline")


def test_a_spectator_sees_play_and_no_hand(page, api):
    table = api.table("mahjong")
    page.goto(f"#/table/{table.id}")
    expect(page.locator(".tile.back")).to_have_count(53)
    table.step(lambda hint: next(option for option in hint["options"] if option["type"] == "discard"))
    expect(page.locator(".board img")).to_have_count(1)

    page.goto("#/table/nowhere")
    expect(page.get_by_role("heading")).to_contain_text("There is no such table")


def test_quick_match_fills_with_bots(open_page, start_server):
    page = open_page(start_server(match_wait_seconds=0.3).url)
    page.goto("")
    button(page, "Quick match").first.click()
    assert next_hint(page)
    expect(page.locator(".opponent .name")).to_have_text([re.compile("^Bot")] * 2)


def test_a_whole_game_from_another_origin(open_page, other_origin, api):
    table = api.create("doudizhu", bots=2, seed="elsewhere")
    page = open_page(other_origin)
    sit(page, table)
    assert play(page, type_a_move)
    assert_shows_settlement(page, ok(api.get(f"{table.path}/rounds/1")))
    assert page.url.startswith(other_origin)


def test_the_loop_in_the_guide_plays_a_round(page):
    guide = (WEB.parents[1] / "docs/frontend.md").read_text("utf-8")
    script = re.search(r"```js\n(.*?)```", guide, re.DOTALL)[1]
    page.goto("")
    with page.expect_console_message(lambda message: message.text.startswith("totals")) as logged:
        page.evaluate(f"async () => {{ {script} }}")
    totals = [int(total) for total in logged.value.text.split()[1:]]
    assert (len(totals), sum(totals), all(totals)) == (3, 0, True)
