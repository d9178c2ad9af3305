"""The claim window's eleven sequences over HTTP. `tests.games.mahjong.diagrams` explains the notation."""

# fmt: off
import pytest

from tests.games.mahjong.diagrams import fast_forward, follows, staged_table

HOLDS_THREE = "333p 159m 158s 2467z"
WAITS_EDGE = "12p 234m 678m 456s 11z"
WAITS_INSIDE = "24p 345m 999m 123s 22z"
WAITS_BOTH_SIDES = "45p 111m 777s 789p 33z"


def contested(api, *others):
    """Seat 0 has just drawn 3p, on its second turn."""
    table = staged_table(api, [None, *others], draws="9s 9s 9s 9s 3p 6p", replacements="1p")
    return fast_forward(table, *(f"{seat} discard 9s" for seat in range(4)))


@pytest.fixture
def one_can_win(api):
    table = contested(api, HOLDS_THREE, WAITS_EDGE, None)
    follows(table, """
        0 -> discard 3p
            all   <- use 0 discard 3p
            1     <- hint gang peng pass
            2     <- hint hu pass
            0 3 S <- wait claim
    """)
    return table


@pytest.fixture
def two_can_win(api):
    table = contested(api, HOLDS_THREE, WAITS_EDGE, WAITS_INSIDE)
    follows(table, """
        0 -> discard 3p
            all <- use 0 discard 3p
            1   <- hint gang peng pass
            2 3 <- hint hu pass
            0 S <- wait claim
    """)
    return table


@pytest.fixture
def added_kong(api):
    table = staged_table(api, ["33p 158m 158s 34567z", WAITS_EDGE, None, None], "9s 9s 9s 3p 9p 9p 9p 3p", "2s")
    fast_forward(table, "0 discard 9s", "1 discard 9s", "2 discard 9s", "3 discard 3p", "1 pass", "0 peng")
    fast_forward(table, "0 discard 7z", "1 discard 9p", "2 discard 9p", "3 discard 9p")
    follows(table, """
        0 -> gang 3p
            1       <- hint hu pass
            0 2 3 S <- wait claim
    """)
    return table


either_meld = pytest.mark.parametrize("meld", ["peng", "gang"])


@either_meld
def test_1_a_meld_answers_first_and_a_hu_overrules_it(one_can_win, meld):
    follows(one_can_win, f"""
        1 -> {meld}
            1   <- wait claim isKeep
        2 -> hu
            all <- use 2 hu 3p discard
            all <- settle -1 0 1 0
            all <- end
    """)


@pytest.mark.parametrize(("meld", "used", "drawn"), [("peng", "peng 3p", ""), ("gang", "gang 3p exposed", "drawn 1p")])
def test_2_a_meld_answers_first_and_the_hu_passes(one_can_win, meld, used, drawn):
    follows(one_can_win, f"""
        1 -> {meld}
            1       <- wait claim isKeep
        2 -> pass
            all     <- use 1 {used}
            1       <- hint discard {drawn}
            0 2 3 S <- wait turn 1
    """)


def test_3_everyone_passes(one_can_win):
    follows(one_can_win, """
        1 -> pass
            1       <- wait claim isKeep
        2 -> pass
            1       <- hint discard drawn 6p
            0 2 3 S <- wait turn 1
    """)


@either_meld
def test_4_the_hu_answers_first_and_the_meld_is_late(one_can_win, meld):
    follows(one_can_win, f"""
        2 -> hu
            all <- use 2 hu 3p discard
            all <- settle -1 0 1 0
            all <- end
        1 -> {meld} : hint_closed
    """)


def test_5_hu_then_meld_then_hu(two_can_win):
    follows(two_can_win, """
        3 -> hu
            3   <- wait claim isKeep
        1 -> peng
            1   <- wait claim isKeep
        2 -> hu
            all <- multiUse 2 hu 3 hu
            all <- settle -2 0 1 1
            all <- end
    """)


def test_6_hu_then_hu_and_the_meld_is_late(two_can_win):
    follows(two_can_win, """
        3 -> hu
            3   <- wait claim isKeep
        2 -> hu
            all <- multiUse 2 hu 3 hu
            all <- settle -2 0 1 1
            all <- end
        1 -> peng : hint_closed
    """)


def test_7_meld_then_hu_then_hu(two_can_win):
    follows(two_can_win, """
        1 -> gang
            1   <- wait claim isKeep
        3 -> hu
            3   <- wait claim isKeep
        2 -> hu
            all <- multiUse 2 hu 3 hu
            all <- settle -2 0 1 1
            all <- end
    """)


def test_8_an_added_kong_stands(added_kong):
    follows(added_kong, """
        1 -> pass
            all     <- use 0 gang 3p added
            0       <- hint discard drawn 2s
            1 2 3 S <- wait turn 0
    """)


def test_9_an_added_kong_is_robbed(added_kong):
    follows(added_kong, """
        1 -> hu
            all <- use 1 hu 3p robKong
            all <- settle -6 6 0 0
            all <- end
    """)


def test_10_a_win_on_the_kongs_replacement(api):
    follows(staged_table(api, [WAITS_INSIDE, None, None, None], draws="9m", replacements="3p"), """
        0 -> gang 9m
            0       <- use 0 gang 9m concealed
            1 2 3 S <- use 0 gang concealed
            0       <- hint hu discard drawn 3p
            1 2 3 S <- wait turn 0
        0 -> hu
            all     <- use 0 hu 3p kongBloom
            all     <- settle 12 -4 -4 -4
            all     <- end
    """)


def test_11_three_seats_win_on_one_tile(api):
    follows(contested(api, WAITS_EDGE, WAITS_INSIDE, WAITS_BOTH_SIDES), """
        0 -> discard 3p
            all   <- use 0 discard 3p
            1 2 3 <- hint hu pass
            0 S   <- wait claim
        3 -> hu
            3     <- wait claim isKeep
        2 -> hu
            2     <- wait claim isKeep
        1 -> hu
            all   <- multiUse 1 hu 2 hu 3 hu
            all   <- settle -3 1 1 1
            all   <- end
    """)


def test_a_discard_that_nobody_can_claim_has_a_window_too(api):
    follows(contested(api, None, None, None), """
        0 -> discard 三筒
            all     <- use 0 discard 3p
            all     <- wait claim
            1       <- hint discard drawn 6p
            0 2 3 S <- wait turn 1
    """)


def test_a_held_answer_can_be_retried_but_not_changed(one_can_win):
    follows(one_can_win, """
        1 -> peng
            1 <- wait claim isKeep
        1 -> peng 3筒
        1 -> gang : hint_closed
    """)
