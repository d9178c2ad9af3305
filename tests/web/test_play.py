"""Playing through the page."""

import math
import re
from collections import Counter
from urllib.parse import unquote

from playwright.sync_api import expect

from app.games.doudizhu import GAME as DOUDIZHU
from app.games.doudizhu.cards import DOUDIZHU_RANKS
from tests.games.mahjong.staging import stack
from tests.support.client import ok
from tests.web.driver import (
    PHONE,
    assert_shows_settlement,
    button,
    click_a_move,
    hand,
    link,
    next_hint,
    numbers,
    play,
    raised,
    sit,
    table_id,
    type_a_move,
)


def doudizhu_deck(first_hand, bottom):
    """Deals these ranks to seat 0 and the bottom."""
    rest = list(DOUDIZHU.cards)
    chosen = [rest.pop([card.split("-")[-1] for card in rest].index(rank)) for rank in f"{first_hand} {bottom}".split()]
    return chosen[:17] + rest + chosen[17:]


def lettering(page, *tiles):
    """What each tile's picture leaves to a font."""
    sources = [page.get_by_alt_text(name, exact=True).first.get_attribute("src") for name in tiles]
    return [re.findall(r">([^<]+)</text>", unquote(source)) for source in sources]


def test_a_whole_game_of_doudizhu_from_the_form_with_a_reload(page, api):
    page.goto("")
    button(page.get_by_role("region", name="Doudizhu"), "Create a table").click()
    for name, label in {"rounds": "1", "bots": "2", "pace": "Instant", "maxMultiplier": "8"}.items():
        page.locator(f"select[name={name}]").select_option(label=label)
    page.get_by_label("Seed").fill("web")
    page.get_by_label("Players may double").check()
    button(page, "Create").click()
    path = f"/v1/tables/{table_id(page)}"
    assert ok(api.get(path))["rules"] == {"bidding": "points", "doubling": True, "maxMultiplier": 8}

    assert not play(page, click_a_move, moves=3)
    before = next_hint(page), hand(page)
    page.reload()
    assert (next_hint(page), hand(page)) == before
    assert 0 < int(page.locator(".controls count-down").get_attribute("data-left")) <= 30

    assert play(page, click_a_move)
    record = ok(api.get(f"{path}/rounds/1"))
    assert_shows_settlement(page, record)
    reasons = page.locator(".payments small").all_text_contents()
    assert [math.prod(map(int, re.findall(r"\d+", why))) for why in reasons] == numbers(page.locator(".payments b"))
    assert not any(action["auto"] for action in record["actions"] if action["seat"] == 0)

    button(page, "Play again").click()
    expect(page.locator(".hand button")).to_have_count(17)
    again = ok(api.get(f"/v1/tables/{table_id(page)}"))
    assert (again["status"], again["dealing"], again["rules"]["doubling"]) == ("playing", "secret", True)


def test_a_whole_game_of_mahjong_by_keyboard_through_a_crash(open_page, start_server):
    server = start_server()
    table = server.api.create("mahjong", bots=3, seed="web", botLevel="easy")
    page = open_page(server.url)
    page.goto(f"#/table/{table.id}")
    button(page, "Sit here").press("Enter")
    assert not play(page, type_a_move, moves=2)

    hint = next_hint(page)
    server.kill()
    expect(page.get_by_text("Reconnecting…")).to_be_visible()
    type_a_move(page)  # Made while the server is down, and delivered once it is back.
    server.start()
    next_hint(page, hint)
    expect(page.get_by_text("Reconnecting…")).to_be_hidden()

    assert play(page, type_a_move)
    record = ok(server.api.get(f"{table.path}/rounds/1"))
    assert_shows_settlement(page, record)
    discards = table.spectator.view()["round"]["discards"]
    assert page.locator(".river").evaluate_all("all => all.map(one => one.children.length)") == list(map(len, discards))


def test_the_stream_is_reopened_after_a_proxy_error(page, api):
    table = api.create("doudizhu")
    page.route("**/stream*", lambda route: route.fulfill(status=502), times=2)
    page.goto(f"#/table/{table.id}")
    button(page, "Events and requests").click()
    expect(page.locator(".traffic")).to_contain_text("snapshot")
    table.join("latecomer")
    expect(page.locator(".traffic")).to_contain_text("latecomer")


def test_doudizhu_offers_only_what_the_hint_does(page, api):
    deck = doudizhu_deck("3 3 4 5 6 7 9 9 9 9 J Q K K A 2 BJ", bottom="4 A SJ")
    table = api.create("doudizhu", deck=deck, rules={"doubling": True}, advice=True)
    sit(page, table)
    expect(button(page, "Leave")).to_be_visible()
    right, left = table.join(), table.join()
    choices = page.locator(".controls button")
    expect(choices).to_contain_text(["Bid 1", "Bid 2", "Bid 3", "Pass", "Advice"])
    button(page, "Bid 3").click()
    for peasant in (right, left):
        ok(peasant.act({"type": "pass"}, peasant.wait_for("hint")["id"]))

    expect(choices).to_have_text([re.compile(f"^{name}") for name in ("Hint", "Play", "Advice")])
    held = Counter(card.split("-")[-1] for card in deck[17:51])
    assert numbers(page.locator(".counter dd")) == [held[rank] for rank in ("BJ", "SJ", *DOUDIZHU_RANKS[::-1])]
    for rank in "345":
        page.keyboard.press("h")
        expect(raised(page)).to_have_attribute("alt", re.compile(f"^{rank} of"))

    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(page.locator(".reading")).to_have_text("Not playable")
    expect(button(page, "Play")).to_be_disabled()
    page.keyboard.press("Enter")
    expect(raised(page)).to_have_count(2)
    button(page, "Hint").click()
    expect(raised(page)).to_have_count(1)
    page.keyboard.press("Escape")
    expect(raised(page)).to_have_count(0)

    nines = page.locator(".hand button:has([alt^='9'])")
    nines.first.hover(position={"x": 9, "y": 40})
    page.mouse.down()
    page.mouse.move(nines.last.bounding_box()["x"] + 9, nines.last.bounding_box()["y"] + 40, steps=6)
    page.mouse.up()
    expect(page.locator(".reading")).to_have_text("Bomb")
    button(page, "Play").click()
    expect(page.locator(".stakes")).to_contain_text("×2")
    expect(choices).to_have_count(0)
    assert table.spectator.last("use")["action"]["kind"] == "bomb"


def test_a_held_double_waits_for_the_others(page, api):
    table = api.create("doudizhu", rules={"doubling": True})
    landlord = table.join()
    sit(page, table)
    expect(button(page, "Leave")).to_be_visible()
    table.join()
    ok(landlord.act({"type": "bid", "points": 3}))
    button(page, "Double").click()
    expect(page.locator(".keep")).to_have_text("Waiting for the others…")


def test_mahjong_claims_and_waits_on_a_phone_in_chinese(open_page, api):
    table = api.create("mahjong", deck=stack([None, "559m 123p 456p 78s 11z", "46m 111s 789p 234s 99s", None], "5m"))
    dealer = table.join()
    page = open_page(locale="zh-CN", **PHONE)
    sit(page, table)
    expect(button(page, "离开")).to_be_visible()
    waiting, _ = table.join(), table.join()
    ok(dealer.act({"type": "discard", "tile": "5m"}))

    expect(page.locator(".controls button")).to_contain_text(["碰", "过"])
    button(page, "碰 五万").tap()
    expect(page.locator(".keep")).to_have_text("等待其他玩家…")
    page.reload()
    expect(page.locator(".keep")).to_have_text("等待其他玩家…")
    ok(waiting.act({"type": "pass"}))
    expect(page.locator(".own .melds").get_by_alt_text("五万")).to_have_count(3)

    expect(page.locator(".hand [data-ready] img")).to_have_attribute("alt", "九万")
    button(page, "九万").tap()
    expect(page.locator(".waits img")).to_have_count(2)
    button(page, "九万").tap()
    expect(page.locator(".river[data-side=bottom] img")).to_have_attribute("alt", "九万")
    assert page.locator(".waits img").evaluate_all("all => all.map(one => one.alt)") == ["六条", "九条"]

    assert lettering(page, "九万", "东") == [[], []]
    button(page, "EN").tap()
    expect(button(page, "Leave")).to_be_visible()
    assert lettering(page, "9 characters", "East") == [["9"], ["E"]]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_autoplay_then_the_next_round_a_replay_and_a_check_of_the_deal(page, api):
    table = api.create("doudizhu", bots=2, rounds=2, botLevel="easy")
    sit(page, table)
    button(page, "Autoplay").click()
    button(page, "Next round").click()
    expect(button(page, "Play again")).to_be_visible()
    assert_shows_settlement(page, ok(api.get(f"{table.path}/rounds/2")))

    link(page, "Verify this deal").click()
    expect(page.get_by_role("heading")).to_have_text("The deal checks out")
    expect(page.locator(".checks [data-holds=true]")).to_have_count(5)

    page.go_back()
    link(page, "Replay").click()
    steps = ok(api.get(f"{table.path}/rounds/2/replay"))["steps"]
    open_cards = page.locator(".opponent img, .own img")
    expect(open_cards).to_have_count(51)
    for _ in range(8):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".transport")).to_contain_text(f"8/{len(steps) - 1}")
    expect(open_cards).to_have_count(sum(map(len, steps[8]["hands"])))
    page.get_by_role("slider").press("End")
    expect(open_cards).to_have_count(sum(map(len, steps[-1]["hands"])))
    expect(button(page, "Forward")).to_be_disabled()
