"""The claim lab, and the check of a deal."""

from playwright.sync_api import expect

from tests.support.client import ok
from tests.web.driver import button, link, numbers, sit

WON = ["settle", "end"]
KEEP, LATE = "wait isKeep", "peng: 409 hint_closed"

# For each situation: its steps, how the lines of seats 1 and 3 end, and the scores.
SITUATIONS = [
    (3, [KEEP, "use seat 2 hu 6p discard", *WON], ["wait claim", "use seat 2 hu 6p discard", *WON], [-2, 0, 2, 0]),
    (3, [KEEP, "use seat 1 peng 6p", "hint discard"], ["use seat 1 peng 6p", "wait turn, seat 1"], []),
    (3, [KEEP, "hint discard"], ["wait claim", "wait turn, seat 1"], []),
    (3, ["use seat 2 hu 6p discard", *WON, LATE], WON, [-2, 0, 2, 0]),
    (4, [KEEP, "multiUse seats 2, 3 hu", *WON], [KEEP, "multiUse seats 2, 3 hu", *WON], [-4, 0, 2, 2]),
    (4, [*WON, LATE], [KEEP, "multiUse seats 2, 3 hu", *WON], [-4, 0, 2, 2]),
    (4, [KEEP, "multiUse seats 2, 3 hu", *WON], [KEEP, "multiUse seats 2, 3 hu", *WON], [-4, 0, 2, 2]),
    (2, ["pass: 204", "use seat 0 gang 6p added", "wait turn, seat 0"], ["wait turn, seat 0"], []),
    (2, ["use seat 1 hu 6p robKong", *WON], ["wait claim", "use seat 1 hu 6p robKong", *WON], [-6, 6, 0, 0]),
    (2, ["use seat 0 gang concealed", "wait turn, seat 0", "use seat 0 hu 6p kongBloom", *WON], WON, [12, -4, -4, -4]),
    (4, ["hu: 204", "multiUse seats 1, 2, 3 hu", *WON], [KEEP, "multiUse seats 1, 2, 3 hu", *WON], [-6, 2, 2, 2]),
]


def bench(page, seat):
    return page.get_by_role("region", name=f"Seat {seat}")


def last_lines(page, seat, count):
    return [line[2:] for line in bench(page, seat).locator(".lines li").all_text_contents()[-count:]]


def test_the_eleven_claim_situations(page):
    for number, (steps, second, fourth, scores) in enumerate(SITUATIONS, 1):
        page.goto(f"#/claims/{number}")
        expect(page.locator(".situations [aria-current=true] b")).to_have_text(str(number))
        for step in range(1, steps + 1):
            page.locator(f".script li:nth-child({step})[aria-current=true]").wait_for()
            page.keyboard.press("n")
        page.locator(".script .primary:disabled").wait_for()
        shown = last_lines(page, 1, len(second)), last_lines(page, 3, len(fourth)), numbers(page.locator(".scores b"))
        assert shown == (second, fourth, scores), f"situation {number}"
    expect(page.locator(".situations li")).to_have_count(len(SITUATIONS))

    page.goto("#/claims/1")
    button(bench(page, 0), "6 dots").click()
    button(bench(page, 1), "Kong 6 dots").click()
    expect(bench(page, 1)).to_contain_text("Waiting for the others…")
    button(bench(page, 2), "Pass").click()
    expect(bench(page, 3)).to_contain_text("use seat 1 gang 6p exposed")


def test_a_record_that_was_tampered_with_fails_the_check(page, api):
    table = api.create("mahjong", bots=3, botLevel="easy")
    sit(page, table)
    button(page, "Autoplay").click()
    link(page, "Verify this deal").click()
    expect(page.locator(".checks [data-holds=true]")).to_have_count(5)

    for tamper, failing in [
        (lambda record: record["deck"].reverse(), ["Shuffling"]),
        (lambda record: record.update(seed="0" + record["seed"]), ["secret", "Shuffling", "hand"]),
        (lambda record: record.update(seed=record["seed"].replace(":", ":0", 1)), ["random", "Shuffling", "hand"]),
        (lambda record: record.update(commitment="0" * 64), ["secret", "commitment"]),
    ]:
        record = ok(api.get(f"{table.path}/rounds/1"))
        tamper(record)
        page.go_back()
        page.route("**/rounds/1", lambda route, _, record=record: route.fulfill(json=record), times=1)
        link(page, "Verify this deal").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("The deal does not check out")
        failed = page.locator(".checks [data-holds=false]").all_text_contents()
        assert all(word in line for word, line in zip(failing, failed, strict=True)), failed


def test_redeals_check_out_and_plain_http_says_why_it_cannot_check(page, api):
    table = api.table("doudizhu", seed="种子")
    table.play_round(lambda hint: next((one for one in hint["options"] if one["type"] == "pass"), hint["options"][-1]))
    assert len(ok(api.get(f"{table.path}/rounds/1"))["redeals"]) == 2
    page.goto(f"#/table/{table.id}/round/1/verify")
    expect(page.get_by_role("heading")).to_have_text("The deal checks out")

    # Loopback counts as secure, so the page is shown what it would see on a LAN address.
    page.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
    page.reload()
    expect(page.locator(".verify")).to_contain_text("only on https and localhost")
