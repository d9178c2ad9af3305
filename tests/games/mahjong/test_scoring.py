import pytest

from app.games.mahjong.messages import Meld
from app.games.mahjong.scoring import appraise
from app.games.mahjong.tiles import read_tiles
from tests.games.mahjong.staging import staged

# Each of these waits on 3p.
PLAIN, ALSO_PLAIN, BIG = "12p 234m 678m 456s 11z", "24p 345m 999m 123s 22z", "12p 456p 777p 888p 55p"
either_value = pytest.mark.parametrize(("hand", "value"), [(PLAIN, 1), (BIG, 2)])


def paid(play):
    return [(payment.payer, payment.payee, payment.amount, payment.reason) for payment in play.settled.payments]


def from_each(payee, amount, reason):
    return [(payer, payee, amount, reason) for payer in range(4) if payer != payee]


def after_a_peng(konger, others, draws, replacements=""):
    """Seat 0 pengs seat 1's 3p, which the others let go. Then all draw and discard 9s, and seat 0 draws `draws`."""
    play = staged([konger, None, *others], f"9s 3p 9s 9s 9s {draws}", replacements).do("0 discard 9s", "1 discard 3p")
    play.do(*(f"{seat} pass" for seat in play.hints if seat), "0 peng", "0 discard 7z")
    return play.do("1 discard 9s", "2 discard 9s", "3 discard 9s")


@either_value
def test_on_a_discard_the_discarder_pays_v(hand, value):
    play = staged([None, None, None, hand], "9s 3p").do("0 discard 9s", "1 discard 3p", "3 hu")
    assert paid(play) == [(1, 3, value, "discard")]
    assert play.settled.next_first_seat == 3


def test_the_discarder_pays_each_winner_and_deals_next():
    play = staged([PLAIN, None, None, BIG], "9s 3p").do("0 discard 9s", "1 discard 3p", "3 hu", "0 hu")
    assert paid(play) == [(1, 0, 1, "discard"), (1, 3, 2, "discard")]
    assert (play.settled.winners, play.settled.next_first_seat) == ([0, 3], 1)


@either_value
def test_on_a_self_draw_each_other_seat_pays_2v(hand, value):
    play = staged([None, hand, None, None], "9s 3p").do("0 discard 9s", "1 hu")
    assert paid(play) == from_each(1, 2 * value, "selfDraw")
    assert play.settled.next_first_seat == 1


def test_the_dealers_first_fourteen_tiles_are_a_heavenly_hand():
    play = staged([None, None, PLAIN, None], "3p", dealer=2).do("2 hu")
    assert paid(play) == from_each(2, 4, "heavenly")
    assert play.settled.details.wins[0].patterns == ["heavenly"]


def test_a_win_on_the_dealers_first_discard_is_an_earthly_hand():
    play = staged([PLAIN, None, None, None], "3p", dealer=2).do("2 discard 3p", "0 hu")
    assert paid(play) == [(2, 0, 2, "discard")]
    assert play.settled.details.wins[0].patterns == ["earthly"]


@pytest.mark.parametrize(("hand", "value"), [("12p 888p 678m 456s 11z", 1), (BIG, 2)])
def test_a_concealed_kong_and_a_win_on_its_replacement_are_paid_by_all(hand, value):
    play = staged([hand, None, None, None], "8p", replacements="3p").do("0 gang 8p", "0 hu")
    assert paid(play) == from_each(0, 2, "concealedKong") + from_each(0, 2 * value, "kongBloom")


@pytest.mark.parametrize(("hand", "value"), [("12p 888p 678m 456s 11z", 1), (BIG, 2)])
def test_an_exposed_kong_and_a_win_on_its_replacement_are_paid_by_the_discarder(hand, value):
    play = staged([None, None, hand, None], "8p", replacements="3p").do("0 discard 8p", "2 gang", "2 hu")
    assert paid(play) == [(0, 2, 3, "exposedKong"), (0, 2, 6 * value, "kongBloom")]


def test_the_discarder_does_not_pay_alone_after_a_second_kong():
    play = staged([None, None, "12p 888p 666m 456s 11z", None], "8p", replacements="6m 3p")
    play.do("0 discard 8p", "2 gang", "2 gang 6m", "2 hu")
    assert paid(play) == [(0, 2, 3, "exposedKong"), *from_each(2, 2, "concealedKong"), *from_each(2, 2, "kongBloom")]


def test_nor_for_a_later_self_draw():
    play = staged([None, None, "12p 888p 678m 456s 11z", None], "8p 9s 9s 9s 3p", replacements="9s")
    play.do("0 discard 8p", "2 gang", *(f"{seat} discard 9s" for seat in (2, 3, 0, 1)), "2 hu")
    assert paid(play) == [(0, 2, 3, "exposedKong"), *from_each(2, 2, "selfDraw")]


def test_an_added_kong_and_a_win_on_its_replacement_are_paid_by_all():
    play = after_a_peng("33p 123m 456m 45s 557z", [None, None], "3p", replacements="6s").do("0 gang", "0 hu")
    assert paid(play) == from_each(0, 1, "addedKong") + from_each(0, 2, "kongBloom")


def test_an_added_kong_earns_nothing_if_the_tile_was_held_back():
    play = after_a_peng("333p 123m 456m 8s 557z", [None, None], "7s", replacements="6s").do("0 gang", "0 hu")
    assert paid(play) == from_each(0, 2, "kongBloom")


def test_a_robbed_konger_pays_each_winner_6v_and_keeps_a_pung():
    play = after_a_peng("33p 158m 158s 34567z", [ALSO_PLAIN, BIG], "3p").do("0 gang", "3 hu", "2 hu")
    assert paid(play) == [(0, 2, 6, "robKong"), (0, 3, 12, "robKong")]
    assert play.settled.details.melds[0] == [Meld(kind="peng", tile="3p", from_seat=1)]
    assert "3p" not in play.settled.hands[0]
    assert play.settled.next_first_seat == 0


def test_a_tile_that_was_held_back_can_be_robbed_too():
    play = after_a_peng("333p 123m 456m 8s 557z", [ALSO_PLAIN, None], "7s").do("0 gang", "2 hu")
    assert paid(play) == [(0, 2, 6, "robKong")]
    assert play.round.view(0).waits == ["6s", "9s"]


def test_a_kong_is_paid_when_another_seat_wins():
    play = staged(["7777z 158m 158s 345z", PLAIN, None, None], "9s 3p", replacements="9s")
    play.do("0 gang", "0 discard 9s", "1 hu")
    assert play.scores == [4, 4, -4, -4]


def test_kongs_are_void_in_a_drawn_round_and_the_dealer_stays():
    play = staged([None, None, "7777z 158m 158s 345z", None], dealer=2).do("2 gang 7z")
    while not play.settled:
        seat = next(iter(play.hints))
        play.apply(seat, play.hints[seat].options[-1])
    assert (play.round.wall, play.settled.winners, paid(play), play.settled.next_first_seat) == ([], [], [], 2)


def win(held, tile, from_seat=None, **melds):
    melded = [Meld(kind=kind, tile=each, from_seat=None) for kind, text in melds.items() for each in read_tiles(text)]
    return appraise(0, read_tiles(held), melded, tile, "selfDraw" if from_seat is None else "discard", from_seat)


@pytest.mark.parametrize(
    ("hand", "patterns"),
    [
        (win("123m 456m 789m 234m 99m", "9m"), ["fullFlush"]),
        (win("123m 456m 99m", "9m", peng="8m", added="7m"), ["fullFlush"]),
        (win("123m 456m 789m 99m", "9m", peng="8p"), []),
        (win("123m 456m 789m 234m 11z", "1z"), []),
        (win("111z 222z 555z 77z", "7z", peng="6z"), ["allHonors"]),
        (win("111m 444p 777s 222z 99m", "1m"), ["fourConcealedPungs"]),
        (win("111m 444p 777s 222z 99m", "9m", from_seat=1), ["fourConcealedPungs"]),
        (win("111m 444p 777s 222z 99m", "1m", from_seat=1), []),
        (win("111222333m 777s 99p", "1m"), ["fourConcealedPungs"]),
        (win("111m 444p 777s 99m", "1m", exposed="2z"), []),
        (win("99m", "9m", exposed="1m 2p", added="3s 4z"), ["fourKongs"]),
        (win("99m", "9m", exposed="1m 2p", added="3s", peng="4z"), []),
        (win("555z 666z 123m 99p", "1m", peng="7z"), ["bigThreeDragons"]),
        (win("555z 666z 77z 123m 789p", "1m"), []),
        (win("111z 222z 99p", "1z", peng="3z", added="4z"), ["bigFourWinds"]),
        (win("111z 222z 333z 44z 123m", "1m"), ["littleFourWinds"]),
        (win("111z 222z 333z 55z 123m", "1m"), []),
        (win("1199m 2288p 3377s 55z", "5z"), ["sevenPairs"]),
        (win("1111m 2288p 3377s 55z", "1m", from_seat=1), ["sevenPairs"]),
        (win("112233m 445566p 77s", "7s"), ["sevenPairs"]),
        (win("19m 19p 19s 12345677z", "7z"), ["thirteenOrphans"]),
        (win("11223344556677z", "7z"), ["allHonors", "sevenPairs"]),
        (win("111222333444z 55z", "5z"), ["allHonors", "fourConcealedPungs", "bigFourWinds"]),
    ],
)
def test_big_hands_and_their_near_misses(hand, patterns):
    assert (hand.patterns, hand.value) == (patterns, 2 if patterns else 1)


def test_a_concealed_kong_is_a_concealed_pung():
    assert win("111m 444p 777s 99m", "1m", concealed="2z").patterns == ["fourConcealedPungs"]


def test_a_winning_hand_is_split_into_its_sets():
    hand = win("234m 777s 99p", "3m", from_seat=2, peng="1z", concealed="5p")
    assert [(part.kind, "".join(part.tiles), part.concealed) for part in hand.sets] == [
        ("pung", "1z1z1z", False),
        ("kong", "5p5p5p5p", True),
        ("run", "2m3m4m", False),
        ("pung", "7s7s7s", True),
        ("pair", "9p9p", True),
    ]
