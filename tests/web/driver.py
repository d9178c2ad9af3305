"""What a player does on the page."""

import re
from pathlib import Path

from playwright.sync_api import expect

import app
from tests.games.mahjong.staging import stack

WEB = Path(app.__file__).with_name("web")
DEALER_WINS = stack(["123m 456m 789m 123p 1z", None, None, None], "1z")
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=30_000)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def table_id(page):
    page.wait_for_url(re.compile("#/table/"))
    return page.url.split("#/table/")[1].split("/")[0]


def sit(page, table):
    """Follows the invitation to a table made through the API, and takes its first free seat."""
    page.goto(f"#/table/{table.id}")
    page.locator(".seats .primary").first.click()


def hand(page):
    return page.locator(".hand img").evaluate_all("images => images.map(image => image.alt)")


def next_hint(page, answered=None):
    """Waits for a hint other than the one just answered, and gives its id. Gives None once the round is settled."""
    found = page.locator(f".controls[data-hint]:not([data-hint='{answered}']), .settlement")
    return found.get_attribute("data-hint")


def play(page, move, moves=200):
    """Makes a move for each hint, and tells whether the round is over."""
    hint = next_hint(page)
    while hint and moves:
        move(page)
        hint, moves = next_hint(page, hint), moves - 1
    return hint is None


def keys_offered(page):
    return page.locator(".controls button").evaluate_all("buttons => buttons.map(one => one.ariaKeyShortcuts)")


def click_a_move(page):
    """Plays what the hint button picks, or else presses the last of the other choices."""
    controls = page.locator(".controls")
    if "H" in keys_offered(page):
        controls.locator("[aria-keyshortcuts=H]").click()
        controls.locator("[aria-keyshortcuts=Enter]").click()
    else:
        controls.locator("button:not(.quiet)").last.click()


def type_a_move(page):
    keys = keys_offered(page)
    if "W" in keys or "H" not in keys:
        page.keyboard.press(keys[0].lower())
    else:
        # Mahjong discards the tile that the arrow comes to. Doudizhu plays what the hint picks.
        page.keyboard.press("ArrowLeft" if page.locator(".mahjong").count() else "h")
        page.keyboard.press("Enter")


def raised(page):
    return page.locator(".hand [aria-pressed=true] img")


def numbers(locator):
    return [int(text.replace("−", "-")) for text in locator.all_text_contents()]


def assert_shows_settlement(page, record):
    assert numbers(page.locator(".scores b")) == record["scores"]
    assert numbers(page.locator(".payments b")) == [payment["amount"] for payment in record["payments"]]
