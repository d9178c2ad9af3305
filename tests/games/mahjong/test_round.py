import pytest
from pydantic import ValidationError

from app.errors import RefusedError
from app.games.actions import PASS
from app.games.mahjong.messages import Discard, DiscardAction, Gang, GangAction, Hu, MahjongRules
from app.games.mahjong.tiles import ALL_TILES, in_order
from app.games.protocol import Asked, Dealer, Used
from tests.games.mahjong.staging import STATE, Play, staged

TWO_SIDED = "45p 234m 678m 456s 11z"
TWO_PAIRS = "33p 123m 567m 789s 66z"
THREE_ALIKE = "333p 159m 158s 2467z"


def test_hands_go_out_in_blocks_from_seat_0_and_the_dealer_draws():
    wall, play = Dealer("any").deck(ALL_TILES), Play(seed="any", dealer=2)
    dealt, asked = play.signals
    assert (dealt.first_seat, dealt.hands) == (2, [in_order(wall[start : start + 13]) for start in (0, 13, 26, 39)])
    assert (asked.reason, list(asked.prompts), asked.prompts[2].drawn) == ("turn", [2], wall[52])
    discards = [option.tile for option in asked.prompts[2].options if option.type == "discard"]
    assert discards == in_order({*dealt.hands[2], wall[52]})


def test_a_discard_that_nobody_can_claim_still_opens_a_window():
    play = staged([None] * 4, "9s 8s", resumes=False).do("0 discard 9s")
    assert play.signals == [Used(0, Discard(tile="9s")), Asked("claim", {})]
    assert play.round.resume()[0].prompts[1].drawn == "8s"


def test_a_peng_takes_the_turn_and_offers_only_discards():
    play = staged([None, None, "333p 1111m 158s 246z", None], "3p").do("0 discard 3p", "2 peng")
    assert (play.offered(2), play.hints[2].drawn) == ({"discard"}, None)
    assert (play.round.view(None).discards[0], play.round.view(None).last_discard) == ([], None)
    assert list(play.do("2 discard 3p").hints) == [3]


def test_the_konger_draws_from_the_back():
    play = staged([None, None, THREE_ALIKE, None], "3p 1s", replacements="9p").do("0 discard 3p", "2 gang")
    assert (play.signals[0], play.hints[2].drawn) == (Used(2, Gang(tile="3p", kind="exposed")), "9p")
    assert play.do("2 discard 9p").hints[3].drawn == "1s"


def test_a_concealed_kong_is_masked_and_cannot_be_robbed():
    play = staged([THREE_ALIKE, TWO_SIDED, None, None], "3p").do("0 gang")
    assert play.signals[0] == Used(0, Gang(tile="3p", kind="concealed"), Gang(tile=None, kind="concealed"))
    assert list(play.hints) == [0]


def test_no_kong_with_an_empty_wall_but_the_last_discard_may_be_penged_or_won():
    play = staged([None, "2222p 159m 158s 246z", THREE_ALIKE, TWO_SIDED], "9s 3p")
    del play.round.wall[1:]
    assert play.do("0 discard 9s").offered(1) == {"discard"}
    play.do("1 discard 3p")
    assert (play.offered(2), play.offered(3)) == ({"peng", "pass"}, {"hu", "pass"})
    assert play.do("3 pass", "2 peng", "2 discard 2z").settled.winners == []


def test_a_seat_sees_its_waits_but_not_a_fifth_copy():
    play = staged([None, "333p 234m 678m 456s 1z", None, None], "3p")
    assert play.round.view(1).waits == ["1z"]
    assert play.do("0 discard 3p", "1 peng", "1 discard 1z").round.view(1).waits == []


class TestLettingAWinGo:
    """过胡"""

    def test_a_pass_blocks_every_wait_until_the_seats_next_draw(self):
        play = staged([None, None, None, TWO_SIDED], "9s 3p 6p 9s 6p").do("0 discard 9s", "1 discard 3p", "3 pass")
        assert play.do("2 discard 6p").offered(3) == {"discard"}
        assert play.do("3 discard 9s", "0 discard 6p").offered(3) == {"hu", "pass"}

    def test_a_self_draw_is_never_blocked(self):
        play = staged([None, TWO_SIDED, None, None], "3p 6p").do("0 discard 3p", "1 pass")
        assert play.offered(1) == {"hu", "discard"}

    def test_a_peng_lets_it_go_too(self):
        play = staged([None, None, None, TWO_PAIRS], "9s 3p 1m").do("0 discard 9s", "1 discard 3p", "3 peng")
        assert play.do("3 discard 1m").round.view(3).waits == ["1m", "4m"]
        assert list(play.do("0 discard 1m").hints) == [1]

    def test_a_blocked_seat_may_still_peng(self):
        play = staged([None, None, None, TWO_PAIRS], "9s 3p 6z").do("0 discard 9s", "1 discard 3p", "3 pass")
        assert play.do("2 discard 6z").offered(3) == {"peng", "pass"}

    @pytest.mark.parametrize(("discarded", "then"), [("3p", "6p"), ("2m", "5m")])
    def test_so_does_discarding_from_a_complete_hand(self, discarded, then):
        play = staged([None, TWO_SIDED, None, None], f"9s 3p {then}").do("0 discard 9s", f"1 discard {discarded}")
        assert then in play.round.view(1).waits
        assert list(play.do(f"2 discard {then}").hints) == [3]

    @pytest.mark.parametrize(("first", "second", "offered"), [("1m", "7z", True), ("7z", "1m", False)])
    def test_only_a_higher_value_is_offered(self, first, second, offered):
        play = staged([None, None, None, "11m 456p 55566677z"], f"9s {first} {second}")
        play.do("0 discard 9s", f"1 discard {first}", "3 pass", f"2 discard {second}")
        assert play.offered(3) == {"peng", "pass"} | ({"hu"} if offered else set())

    def test_it_blocks_robbing_a_kong(self):
        play = staged([None, THREE_ALIKE, None, TWO_SIDED], "3p 9s 9s 6p 9s")
        play.do("0 discard 3p", "3 pass", "1 peng", "1 discard 2z", "2 discard 9s", "3 discard 9s")
        play.do("0 discard 6p", "3 pass", "1 gang")
        assert play.signals[:2] == [Asked("claim", {}), Used(1, Gang(tile="3p", kind="added"))]


class TestTheClock:
    def test_takes_a_win(self):
        assert staged([TWO_SIDED, None, None, None], "3p").round.on_timeout(0) == Hu(tile="3p", kind="heavenly")
        play = staged([None, TWO_PAIRS, None, None], "3p").do("0 discard 3p")
        assert play.round.on_timeout(1) == Hu(tile="3p", kind="discard")

    def test_passes_a_claim(self):
        assert staged([None, THREE_ALIKE, None, None], "3p").do("0 discard 3p").round.on_timeout(1) == PASS

    def test_discards_the_drawn_tile_even_with_a_kong(self):
        assert staged([THREE_ALIKE, None, None, None], "3p").round.on_timeout(0) == Discard(tile="3p")

    def test_discards_the_last_tile_after_a_peng(self):
        play = staged([None, THREE_ALIKE, None, None], "3p").do("0 discard 3p", "1 peng")
        assert play.round.on_timeout(1) == Discard(tile="7z")


@pytest.mark.parametrize(
    ("before", "move", "code", "cause"),
    [
        ([], "0 discard 9m", "not_in_hand", "You hold no 9m"),
        ([], "0 discard", "invalid_request", "tile: the hint offers more than one discard"),
        ([], "0 gang", "invalid_request", "tile: the hint offers more than one gang"),
        ([], "0 gang 3p", "not_offered", "no such gang"),
        ([], "0 hu", "not_offered", "It offers: gang, discard"),
        ([], "0 pass", "not_offered", "does not offer pass"),
        (["0 discard 3p"], "1 discard 4p", "not_offered", "It offers: hu, pass"),
        (["0 discard 3p"], "1 hu 6p", "not_offered", "no such hu"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(before, move, code, cause):
    play = staged(["1111m 9999s 23456z", TWO_SIDED, None, None], "3p").do(*before)
    stored = STATE.dump_json(play.round)
    with pytest.raises(RefusedError, match=cause) as refusal:
        play.do(move)
    assert (refusal.value.code, STATE.dump_json(play.round)) == (code, stored)


def test_an_action_is_normalised_so_that_a_retry_is_recognised():
    assert DiscardAction(hintId=1, type="discard", tile="五萬").describes(Discard(tile="5m"))
    assert not DiscardAction(hintId=1, type="discard", tile="五筒").describes(Discard(tile="5m"))
    assert GangAction(hintId=1, type="gang", tile="中", kind="暗杠").describes(Gang(tile="7z", kind="concealed"))


def test_the_only_ruleset_is_tuidaohu():
    assert MahjongRules(ruleset="推倒胡") == MahjongRules(ruleset="Tui Dao Hu") == MahjongRules()
    with pytest.raises(ValidationError, match="tuidaohu"):
        MahjongRules(ruleset="riichi")


def test_a_window_stored_by_the_first_release_plays_on():
    play = Play()
    play.round = STATE.validate_json("""{
        "dealer": 0, "turn": 0, "wall": ["9s"], "discard_count": 9, "last_discarder": 0,
        "drawn": null, "after_kong": null, "wins": null,
        "players": [
            {"hand": ["1m"], "waits": ["1m"], "discards": ["3p"], "passed_value": 0,
             "melds": [{"kind": "exposed", "tile": "5z", "fromSeat": 3}]},
            {"hand": ["3p", "3p", "1z", "2z"], "waits": []},
            {"hand": ["1p", "2p", "7z", "7z"], "waits": ["3p"]},
            {"hand": ["2m"], "waits": ["2m"]}
        ],
        "window": {"tile": "3p", "on": "discard", "claims": [
            {"seat": 1, "offered": ["peng", "pass"], "answer": "peng"},
            {"seat": 2, "offered": ["hu", "pass"], "answer": null}
        ]},
        "kong_payments": [{"payer": 3, "payee": 0, "amount": 3, "reason": "exposedKong"}]
    }""")
    play.hints = {2: play.round.prompt(2)}
    assert play.do("2 hu").scores == [2, 0, 1, -3]
