"""Between rounds, and after the last."""

from playwright.sync_api import expect

from tests.support.client import Viewer, ok
from tests.web.driver import DEALER_WINS, PHONE, button, link, sit, table_id


def test_a_replay_calls_the_player_back_and_a_phone_reaches_every_round(open_page, api):
    table = api.create("doudizhu", bots=2, rounds=3, botLevel="easy", turnSeconds=600)
    page = open_page(**PHONE)
    sit(page, table)
    button(page, "Autoplay").tap()
    button(page, "Next round").tap()
    expect(page.locator(".progress")).to_contain_text("2/3")
    link(page, "Replay").tap()
    summons = page.locator(".summons a")
    expect(summons).to_contain_text("Next round soon")

    link(page, "Round before").tap()
    link(page, "Verify").tap()
    expect(page.locator(".checks [data-holds=true]")).to_have_count(5)
    assert page.url.endswith("/round/1/verify")

    token = page.evaluate("import('./js/api/memory.js').then(memory => memory.rememberedTables()[0][1].seated.token)")
    player = Viewer(api, table.path, token)
    ok(player.request("PUT", "/autoplay", json={"on": False}))
    ok(player.request("POST", "/ready"))
    expect(summons).to_contain_text("Your turn")
    assert page.title().startswith("Your turn")
    summons.tap()
    expect(page.locator(".controls[data-hint]")).to_be_visible()


def test_a_leaver_keeps_the_credit_and_any_player_fills_the_seat(page, api):
    table = api.create("mahjong", rounds=2, deck=DEALER_WINS)
    leaver = table.join("leaver")
    sit(page, table)
    expect(button(page, "Leave")).to_be_visible()
    table.join(), table.join()
    ok(leaver.act({"type": "hu"}))
    ok(leaver.leave())
    expect(page.locator(".plate[data-side=left] .state")).to_have_text("Left")
    expect(page.locator(".scores .name").first).to_have_text("leaver")

    button(page, "Next round").click()
    totals = [f"{total:+} pts".replace("-", "−") for total in table.spectator.view()["totals"]]
    expect(page.locator(".seats .total")).to_have_text(totals)
    button(page, "Add a bot").click()
    expect(page.locator(".scores .name").first).to_have_text("leaver")
    assert table.spectator.view()["seats"][0]["bot"]

    link(page, "Replay").click()
    expect(page.locator(".plate[data-side=left] .name")).to_have_text("leaver")
    link(page, "Verify").click()
    expect(page.locator(".verify .name").first).to_have_text("leaver")


def test_play_again_keeps_friends_together(page, api):
    table = api.create("mahjong", bots=2, deck=DEALER_WINS)
    friend = table.join()
    sit(page, table)
    friend.wait_for("hint")
    ok(friend.act({"type": "hu"}))
    for _ in range(2):  # Coming back to press it again takes no second seat.
        page.goto(f"#/table/{table.id}")
        button(page, "Play again").click()
        expect(button(page, "Add a bot")).to_have_count(1)
    shared = ok(friend.request("POST", "/rematch"))
    assert table_id(page) == shared["tableId"]

    ok(Viewer(api, f"/v1/tables/{shared['tableId']}", shared["hostToken"]).request("DELETE"))
    page.goto(f"#/table/{table.id}")
    button(page, "Play again").click()
    expect(button(page, "Add a bot")).to_have_count(1)
    assert table_id(page) not in (table.id, shared["tableId"])


def test_a_spectator_of_bots_sees_the_settlement(page, api):
    table = api.create("mahjong", bots=4, rounds=2, pace="human", deck=DEALER_WINS)
    page.goto(f"#/table/{table.id}")
    expect(page.locator(".settlement")).to_contain_text("Next round soon")
