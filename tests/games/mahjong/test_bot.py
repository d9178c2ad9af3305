import pytest

from app.games.mahjong import GAME
from app.games.mahjong.tiles import read_tiles
from app.games.protocol import Dealer
from benchmarks.arena.driver import bot, play_round, score_of
from tests.games.mahjong.staging import staged

either_level = pytest.mark.parametrize("level", ["easy", "strong"])


def choice(play, seat, level="strong"):
    option = GAME.bot(play.round.view(seat), play.hints[seat], level)
    return f"discard {option.tile}" if option.type == "discard" else option.type


def on_drawing(hand, tile, level="strong", seen=""):
    play = staged([hand, None, None, None], tile)
    play.round.players[2].discards += read_tiles(seen)
    return choice(play, 0, level)


def on_a_discard(hand, tile, level="strong"):
    return choice(staged([None, None, hand, None], tile).do(f"0 discard {tile}"), 2, level)


@either_level
def test_it_takes_its_wins(level):
    assert on_drawing("45p 234m 678m 456s 11z", "3p", level) == "hu"
    assert on_a_discard("33p 123m 567m 789s 66z", "3p", level) == "hu"


@either_level
def test_it_gets_ready(level):
    assert on_drawing("45p 234m 678m 45s 11z 7z", "6s", level) == "discard 7z"


@either_level
def test_it_melds_only_when_that_helps(level):
    assert on_a_discard("55z 99p 123m 456m 78s 1z", "5z", level) == "peng"
    assert on_a_discard("223344m 567p 78s 11z", "3m", level) == "pass"
    assert on_a_discard("1199m 2288p 33s 567z", "9m", level) == "pass"
    assert on_a_discard("555z 99p 123m 46m 78s 1z", "5z", level) == "gang"


def test_it_takes_the_wait_with_more_unseen_tiles():
    hand = "13p 234m 678m 456s 11z"
    assert on_drawing(hand, "4p") == "discard 1p"
    assert on_drawing(hand.replace("13p", "35p"), "7p", seen="444p") == "discard 3p"
    assert on_drawing(hand.replace("13p", "35p"), "7p", seen="666p") == "discard 7p"


def test_it_keeps_the_loose_tile_that_can_grow():
    assert on_drawing("123m 789m 55s 1z 5p 9s 2z 9p", "5m") in ("discard 1z", "discard 2z")


def test_it_gives_up_a_poor_ready_hand_for_a_flush_that_is_near():
    assert on_drawing("11234456789m 13p", "7m", level="easy") == "discard 7m"
    assert on_drawing("11234456789m 13p", "7m") in ("discard 1p", "discard 3p")


def test_but_not_for_one_that_is_far():
    assert on_drawing("123456m 9m 13p 789s 1z", "1z") == "discard 9m"


def test_seven_pairs_wait_on_a_tile_that_is_still_to_be_had():
    assert on_drawing("1122m 5588m 99s 11z 5z", "6z", seen="55z") == "discard 5z"
    assert on_drawing("1122m 5588m 99s 11z 5z", "6z", seen="66z") == "discard 6z"


def test_it_goes_for_thirteen_orphans_when_dealt_most_of_them():
    assert on_drawing("19m 19p 19s 12345z 45m", "6m") in ("discard 4m", "discard 5m", "discard 6m")


def test_the_strong_bot_beats_three_easy_ones():
    wins, all_wins, score = 0, 0, 0
    for number in range(120):
        seat = number % 4
        players = [bot(GAME, "strong" if other == seat else "easy") for other in range(4)]
        settled = play_round(GAME, Dealer(f"test:{number}"), players)
        wins, all_wins, score = (
            wins + (seat in settled.winners),
            all_wins + len(settled.winners),
            score + score_of(settled, seat),
        )
    assert wins / all_wins >= 0.32
    assert score > 0
