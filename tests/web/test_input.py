"""Keys and clicks do what the player meant, and small screens keep everything in reach."""

from playwright.sync_api import expect

from tests.games.mahjong.staging import stack
from tests.support.client import ok
from tests.web.driver import DEALER_WINS, button, next_hint, raised, sit

ON_ITS_SIDE = {"width": 800, "height": 360}
UPRIGHT = {"width": 375, "height": 667}


def test_mahjong_keys_after_the_mouse_and_no_wait_on_a_fifth_copy(page, api):
    table = api.create("mahjong", deck=stack([None, "555m 123p 456p 789s 1z", None, None], "5m"))
    dealer = table.join()
    sit(page, table)
    expect(button(page, "Leave")).to_be_visible()
    table.join(), table.join()
    ok(dealer.act({"type": "discard", "tile": "5m"}))
    button(page, "Pung 5 characters").click()

    # Discarding East would leave the last 5 waiting for a fifth.
    expect(page.locator(".hand [data-ready] img")).to_have_attribute("alt", "5 characters")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(raised(page)).to_have_attribute("alt", "5 characters")
    page.keyboard.press("Escape")
    expect(raised(page)).to_have_count(0)

    button(page, "Hint").press("Enter")
    expect(raised(page)).to_have_count(1)
    button(page, "Hint").click()
    chosen = raised(page).get_attribute("alt")
    page.keyboard.press("Enter")
    expect(page.locator(".river[data-side=bottom] img")).to_have_attribute("alt", chosen)


def test_a_double_click_answers_once_and_the_stakes_fit_beside_the_panel(page, api):
    table = api.create("doudizhu", bots=2, seed="web")
    sit(page, table)
    first = next_hint(page)
    button(page, "Pass").click()
    second = next_hint(page, first)
    button(page, "Pass").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.locator(".controls").get_attribute("data-hint") == second

    button(page, "Events and requests").click()
    for size in (UPRIGHT, ON_ITS_SIDE):
        page.set_viewport_size(size)
        for part in (".stakes", ".counter"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_settlement_takes_nothing_until_it_shows_and_then_its_button_is_in_sight(page, api):
    table = api.create("mahjong", rounds=2, deck=DEALER_WINS)
    page.set_viewport_size(ON_ITS_SIDE)
    sit(page, table)
    expect(button(page, "Leave")).to_be_visible()
    table.join(), table.join(), table.join()
    expect(button(page, "Win East")).to_be_visible()
    page.emulate_media(reduced_motion="no-preference")
    page.evaluate("""() => {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(".settlement { animation-play-state: paused }");
        document.adoptedStyleSheets = [sheet];
    }""")
    page.keyboard.press("w")

    sheet = page.locator(".settlement")
    sheet.wait_for(state="attached")
    assert page.evaluate("document.elementFromPoint(400, 200).closest('.settlement') === null")
    page.keyboard.press("n")
    sheet.evaluate("sheet => sheet.getAnimations().forEach(one => one.finish())")
    assert not table.spectator.view()["seats"][0]["ready"]
    expect(button(page, "Next round")).to_be_in_viewport(ratio=0.99)
