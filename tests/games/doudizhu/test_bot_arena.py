import numpy as np
import pytest
import rlcard

from app.games.actions import PASS
from app.games.doudizhu import GAME
from app.games.protocol import Dealer
from benchmarks.arena import rlcard_agent
from benchmarks.arena.doudizhu import player_named, wins_by_deal
from benchmarks.arena.driver import estimate, play_round
from tests.games.doudizhu.driver import Driver, stack


def spaced(letters):
    return " ".join({"B": "SJ", "R": "BJ"}.get(letter, letter) for letter in letters)


def test_rlcards_agent_is_told_what_its_own_environment_tells_it():
    rng = np.random.default_rng(5)
    for seed in range(6):
        theirs = rlcard.make("doudizhu", config={"seed": seed}).game
        expected, _ = theirs.init_game()
        landlord, *peasants = (player.initial_hand for player in theirs.players)
        ours = Driver(stack(*map(spaced, (landlord[:17], *peasants, landlord[17:])))).act(3)
        while not ours.settled:
            view, prompt = ours.state.view(ours.seat), ours.asked[ours.seat]
            observed = rlcard_agent.observe(view, prompt)
            if not view.to_beat:
                # RLCard keeps leads in a set.
                observed["actions"], expected["actions"] = sorted(observed["actions"]), sorted(expected["actions"])
            assert observed == {field: expected[field] for field in observed}
            option = (
                rlcard_agent.choose(view, prompt) if ours.seat else prompt.options[rng.integers(len(prompt.options))]
            )
            ours.apply(ours.seat, option)
            expected, _ = theirs.step(rlcard_agent.action_of(option))
        assert theirs.winner_id in ours.settled.winners


def test_a_player_against_itself_wins_one_side_of_each_deal():
    wins = wins_by_deal(player_named("easy"), player_named("easy"), "test", 10)
    assert set(wins) == {(True, False), (False, True)}


def test_the_interval_is_by_deal():
    assert estimate([0, 1] * 50) == "0.500 ± 0.098"


def test_a_move_that_was_not_offered_stops_the_arena():
    with pytest.raises(ValueError, match="not offered"):
        play_round(GAME, Dealer("test"), [lambda view, prompt: PASS] * 3)
