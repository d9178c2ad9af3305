"""Claim windows under races, clocks, restarts and decoys, and the analysis route."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.games.mahjong.diagrams import fast_forward, follows, heard, in_words, staged_table
from tests.support.client import eventually, ok, refusal

CAN_PENG, CAN_WIN, CAN_WIN_TOO = "33p 159m 158s 24567z", "12p 234m 678m 456s 11z", "24p 345m 999m 123s 22z"
"""Each wants 3p, the dealer's first draw."""


def at_once(answers):
    """Posts each seat's action from a thread of its own, and gives the responses."""
    ready = Barrier(len(answers))

    def post(seat, kind):
        hint_id = seat.last("hint")["id"]
        ready.wait()
        return seat.act({"type": kind}, hint_id)

    with ThreadPoolExecutor(len(answers)) as threads:
        return list(threads.map(post, answers, answers.values()))


def test_answers_that_arrive_at_once_end_the_same_way(api):
    for _ in range(10):
        table = fast_forward(staged_table(api, [None, CAN_PENG, CAN_WIN, CAN_WIN_TOO], "3p"), "0 discard 3p")
        heard(table)
        peng, *wins = at_once(dict(zip(table.seats[1:], ["peng", "hu", "hu"], strict=True)))
        assert [response.status_code for response in wins] == [204, 204]
        assert peng.status_code == 204 or refusal(peng) == (409, "hint_closed")
        events, ending = heard(table), ["multiUse 2 hu 3 hu", "settle -4 0 2 2", "end"]
        assert events["0"] == events["S"] == ending
        assert events["1"] == ["wait claim isKeep"] * (peng.status_code == 204) + ending
        assert sorted([events["2"], events["3"]]) == [ending, ["wait claim isKeep", *ending]]


def test_the_clock_runs_out_on_half_answered_windows(api):
    def half_answered(others, answer):
        return fast_forward(staged_table(api, [None, *others], "3p 9s", turnSeconds=1.5), "0 discard 3p", answer)

    def since_the_discard(table):
        table.spectator.catch_up()
        words = [in_words(event) for event in table.spectator.events]
        return words[words.index("use 0 discard 3p") + 2 :]

    silent_winner = half_answered([CAN_PENG, CAN_WIN, None], "1 peng")
    silent_second_winner = half_answered([None, CAN_WIN, CAN_WIN_TOO], "3 hu")
    silent_penger = half_answered([CAN_PENG, CAN_WIN, None], "2 pass")

    assert eventually(lambda: since_the_discard(silent_penger))[0] == "wait turn 1"
    assert eventually(lambda: since_the_discard(silent_winner)) == ["use 2 hu 3p discard", "settle -2 0 2 0", "end"]
    assert silent_winner.spectator.last("use")["auto"]
    assert eventually(lambda: since_the_discard(silent_second_winner))[0] == "multiUse 2 hu 3 hu"
    assert [use["auto"] for use in silent_second_winner.spectator.last("multiUse")["uses"]] == [True, False]


def test_a_half_answered_window_survives_a_crash(start_server):
    server = start_server()
    table = staged_table(server.api, [None, CAN_PENG, CAN_WIN, CAN_WIN_TOO], "3p")
    fast_forward(table, "0 discard 3p", "1 peng", "3 pass")
    before = [viewer.view() for viewer in (*table.seats, table.spectator)]
    server.crash_and_restart()
    assert [viewer.view() for viewer in (*table.seats, table.spectator)] == before
    follows(
        table,
        """
        1 -> peng
        3 -> hu : hint_closed
        2 -> pass
            all     <- use 1 peng 3p
            1       <- hint discard
            0 2 3 S <- wait turn 1
        """,
    )


def paused_tables(api, hands):
    """Discards at new tables of human pace, and yields each with the spectator's view if it is still in the window."""
    for _ in range(60):
        table = fast_forward(staged_table(api, hands, "3p 9s", pace="human"), "0 discard 3p")
        view = table.spectator.view()["round"]
        yield table, view if view["phase"] == "claim" else None


def test_some_empty_windows_pause_and_look_like_real_ones(api):
    real, real_view = next(paused_tables(api, ["147m 147p 147s 1357z", None, CAN_WIN, None]))
    tables = paused_tables(api, ["147m 147p 147s 1357z", None, None, None])
    prompt = next(table for table, view in tables if not view)
    decoy, decoy_view = next((table, view) for table, view in tables if view)
    assert decoy_view == real_view
    fast_forward(real, "2 pass")
    eventually(lambda: decoy.spectator.view()["round"]["phase"] == "turn")
    told = [heard(table) for table in (real, prompt, decoy)]
    for bystander in ("0", "1", "3", "S"):
        assert told[0][bystander] == told[1][bystander] == told[2][bystander]


def test_a_decoy_pause_ends_by_itself_after_a_crash(start_server):
    server = start_server()
    decoy = next(table for table, view in paused_tables(server.api, [None] * 4) if view)
    server.crash_and_restart()
    assert decoy.seats[1].wait_for("hint")["drawn"] == "9s"


def test_analysis(api):
    answer = ok(api.post("/v1/mahjong/analysis", json={"tiles": "23456万 111筒 789条 中中"}))
    assert (answer["shanten"], answer["waits"], answer["usefulCount"]) == (0, ["1m", "4m", "7m"], 11)
    refused = api.post("/v1/mahjong/analysis", json={"tiles": ["5t"]})
    assert refusal(refused) == (422, "invalid_request")
    assert "so write p or s" in refused.json()["detail"]
