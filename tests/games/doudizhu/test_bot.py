import copy
import random
import subprocess
import sys

import pytest

from app.games.doudizhu import GAME
from app.games.doudizhu.bot import evaluator, strong
from app.games.doudizhu.cards import CARD_IDS, POINTS
from app.games.doudizhu.counts import count_cards
from app.games.protocol import Dealer
from benchmarks.arena.doudizhu import wins_by_deal
from benchmarks.arena.driver import bot, play_round
from tests.games.doudizhu.driver import OPTIONS, Driver, stack

GREAT = "BJ SJ 2 2 2 2 A A A K K K 9 10 J Q 8"
AWFUL = "3 3 4 4 6 6 7 8 8 9 9 J J Q Q K 3"


def choice(game, level="strong", state=None):
    return GAME.bot((state or game.state).view(game.seat), game.asked[game.seat], level)


def with_hidden_cards_shuffled(state, seat, rng):
    other = copy.deepcopy(state)
    bidding = state.phase == "bidding"
    piles = [hand for holder, hand in enumerate(other.hands) if holder != seat] + [other.bottom] * bidding
    places = [(pile, at) for pile in piles for at, card in enumerate(pile) if bidding or card not in state.bottom]
    cards = [pile[at] for pile, at in places]
    for (pile, at), card in zip(places, rng.sample(cards, len(cards)), strict=True):
        pile[at] = card
    for hand in other.hands:
        hand.sort(key=POINTS.get)
    other.counts = [count_cards(hand) for hand in other.hands]
    other.seed = "another"
    return other


@pytest.mark.parametrize("level", ["easy", "strong"])
@pytest.mark.parametrize("bidding", ["points", "rob"])
def test_the_choice_is_offered_and_stays_when_hidden_cards_change(level, bidding):
    rng, changed = random.Random(1), 0
    for seed in range(5):
        game = Driver(seed=str(seed), bidding=bidding, doubling=True)
        while not game.settled:
            chosen = choice(game, level)
            other = with_hidden_cards_shuffled(game.state, game.seat, rng)
            changed += other.counts != game.state.counts
            assert chosen in game.asked[game.seat].options
            assert choice(game, level, other) == chosen
            game.apply(game.seat, chosen)
    assert changed > 100


def test_another_process_with_other_blas_kernels_plays_the_same():
    script = (
        "from app.games.doudizhu import GAME\n"
        "from app.games.protocol import Dealer\n"
        "from benchmarks.arena.driver import bot, play_round\n"
        "print([play_round(GAME, Dealer(seed), [bot(GAME, 'strong')] * 3).hands for seed in 'abcd'])"
    )
    environment = {"OPENBLAS_CORETYPE": "Nehalem", "PYTHONHASHSEED": "7"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.strip() == str([play_round(GAME, Dealer(seed), [bot(GAME, "strong")] * 3).hands for seed in "abcd"])


def test_it_beats_the_easy_bot():
    wins = wins_by_deal(bot(GAME, "strong"), bot(GAME, "easy"), "test", 40)
    assert sum(map(sum, wins)) / 80 > 0.68


@pytest.mark.parametrize(
    ("hand", "bidding", "before", "expected"),
    [
        (GREAT, "points", [], {"type": "bid", "points": 3}),
        (GREAT, "points", [2], {"type": "bid", "points": 3}),
        (GREAT, "rob", [], {"type": "call"}),
        (GREAT, "rob", ["call", "rob"], {"type": "rob"}),
        (GREAT, "points", [3], {"type": "double"}),
        (AWFUL, "points", [], {"type": "pass"}),
        (AWFUL, "rob", [], {"type": "pass"}),
        (AWFUL, "rob", ["call"], {"type": "pass"}),
        (AWFUL, "points", [3], {"type": "pass"}),
    ],
)
def test_stakes_follow_the_hand(hand, bidding, before, expected):
    game = Driver(stack(*[""] * len(before), hand), bidding=bidding, doubling=True).act(*before)
    assert game.seat == len(before)
    assert OPTIONS.dump_python(choice(game)) == expected


@pytest.mark.parametrize(("hand", "expected"), [(GREAT, "double"), (AWFUL, "pass")])
def test_the_landlord_doubles_back_by_its_hand(hand, expected):
    assert choice(Driver(stack(hand, "", "", "5 5 7"), doubling=True).act(3, "double", "pass")).type == expected


def test_it_lets_its_partners_high_play_stand():
    game = Driver(stack("3 3", "A A", "2 2 3 4 4 5 6 6 8 8 9 10 10 Q Q K 5")).act(3, "3 3", "A A")
    assert len(game.asked[2].options) > 1
    assert choice(game).type == "pass"


def test_it_feeds_a_partner_who_has_one_card():
    landlord, feeder = "3 3 4 5 6 6 6 7 7 8 9 9 9 10 10 J BJ", "SJ 3 4 4 4 5 5 5 6 7 7 8 8 8 9 10 10"
    game = Driver(stack(landlord, feeder, "J J J Q Q Q K K K A A A 3 Q K A 2", "2 2 2"))
    game.act(3, "3", "pass", "2", "pass", "pass")
    game.act("J J J Q Q Q K K K", "pass", "pass", "A A A 3", "pass", "pass", "Q", "pass", "pass", "K", "pass", "SJ")
    game.act("pass", "pass")
    assert (game.seat, game.state.view(1).hand_sizes[2]) == (1, 1)
    chosen = choice(game)
    assert chosen.kind == "single"
    assert POINTS[chosen.cards[0]] < POINTS["A"]


def test_hundreds_of_options_are_cut_down(monkeypatch):
    game = Driver(stack("3 3 3 4 4 4 5 5 5 6 6 6 7 8 9 10 J", "", "", "Q K K")).act(3)
    sizes, ranked = [], strong.ranked
    monkeypatch.setattr(strong, "ranked", lambda *args: sizes.append(len(args[-1])) or ranked(*args))
    assert choice(game) in game.asked[0].options
    assert len(game.asked[0].options) > 300
    assert sizes[0] <= strong.MAX_OPTIONS


def test_a_sorted_deck_plays_out():
    assert play_round(GAME, Dealer("", list(CARD_IDS)), [bot(GAME, "strong")] * 3).winners


def test_the_learned_files_are_small():
    assert 0 < sum(path.stat().st_size for path in evaluator.FOLDER.glob("*.npz")) < 2_000_000
