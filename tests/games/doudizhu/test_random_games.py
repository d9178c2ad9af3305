"""What holds at every step of any game, under every option."""

import copy
import itertools
import random
from collections import Counter

import pytest
from rlcard.games.doudizhu.utils import ACTION_2_ID

from app.games.doudizhu.cards import CARD_IDS, POINTS, RANKS
from app.games.doudizhu.plays import Play
from app.games.protocol import Used
from app.wire import encode
from benchmarks.arena.rlcard_agent import letters_of
from tests.games.doudizhu.driver import OPTIONS, STATES, Driver, action

VIEWERS = (0, 1, 2, None)

pytestmark = pytest.mark.parametrize(
    "rules",
    [
        {"bidding": bidding, "doubling": doubling, "maxMultiplier": cap}
        for bidding, doubling, cap in itertools.product(["points", "rob"], [False, True], [None, 2])
    ],
    ids=lambda rules: "-".join(map(str, rules.values())),
)


def games(rules, number):
    for index in range(number):
        seed = f"{rules}{index}"
        yield Driver(seed=seed, first_seat=index % 3, **rules), random.Random(seed)


def steps(game, rng):
    """Yields each move before it is made. Bidders often pass, so that there are redeals."""
    while not game.settled:
        seat = rng.choice(sorted(game.asked))
        options = game.asked[seat].options
        option = options[-1] if game.state.phase == "bidding" and rng.random() < 0.5 else rng.choice(options)
        yield seat, option
        game.apply(seat, option)


def test_cards_are_conserved_and_scores_follow_from_the_moves(rules):
    for game, rng in games(rules, 30):
        for _ in steps(game, rng):
            pass
        view = game.state.view(None)
        plays = [move for move in view.history if isinstance(move.action, Play)]
        held = [card for hand in game.settled.hands for card in hand]
        assert sorted(held + [card for move in plays for card in move.action.cards]) == sorted(CARD_IDS)
        assert [not hand for hand in game.settled.hands] == [seat == plays[-1].seat for seat in range(3)]

        won, by_landlord = plays[-1].seat == view.landlord, sum(move.seat == view.landlord for move in plays)
        doublings = sum(move.action.kind in ("bomb", "rocket") for move in plays)
        doublings += by_landlord == (len(plays) if won else 1)
        assert view.multiplier == min(2**doublings, rules["maxMultiplier"] or 2**doublings)
        scores = game.scores()
        for seat in {0, 1, 2} - {view.landlord}:
            doubled = (4 if view.doubles[view.landlord] else 2) if view.doubles[seat] else 1
            assert scores[seat] == view.bid * view.multiplier * doubled * (-1 if won else 1)
        assert sum(scores) == 0
        assert game.settled.winners == [seat for seat in range(3) if scores[seat] > 0]
        assert view.result == game.settled.details


def test_every_option_is_accepted_as_it_was_sent(rules):
    for game, rng in games(rules, 6):
        for seat, _ in steps(game, rng):
            options = game.asked[seat].options
            assert game.state.prompt(seat).options == options
            assert game.state.on_timeout(seat) in options
            for option in options:
                assert game.state.resolve(seat, action(OPTIONS.dump_python(option))) == option


def expected_code(names, hand, options):
    named = Counter(name for name in names if name in CARD_IDS)
    if named - Counter(hand) or Counter(map(POINTS.get, names)) - Counter(map(POINTS.get, hand)):
        return "not_in_hand"
    if letters_of(names) not in ACTION_2_ID:
        return "invalid_combination"
    offered = {letters_of(option.cards) for option in options if option.type == "play"}
    return None if letters_of(names) in offered else "does_not_beat"


def test_anything_else_is_refused_with_the_right_code(rules):
    codes = Counter()
    for game, rng in games(rules, 4):
        for _ in steps(game, rng):
            hand, options = game.state.view(game.seat).hand, game.asked[game.seat].options
            for move in (1, 2, 3, "call", "rob", "double", "pass", "3"):
                if not any(action(move).describes(option) for option in options) and (
                    move != "3" or game.state.phase != "playing"
                ):
                    assert game.refusal(move).code == "not_offered"
            for _ in range(3 if game.state.phase == "playing" else 0):
                start = rng.randrange(len(hand))
                cards = hand[start : start + rng.randint(1, 6)] + rng.sample(CARD_IDS, rng.random() < 0.2)
                names = [rng.choice([card, RANKS[POINTS[card]]]) for card in cards]
                move, code = {"type": "play", "cards": names}, expected_code(names, hand, options)
                codes[code] += 1
                if code:
                    assert game.refusal(move).code == code
                else:
                    state = STATES.validate_json(STATES.dump_json(game.state))
                    recorded, _ = state.apply(game.seat, state.resolve(game.seat, action(move)))
                    assert action(move).describes(recorded)
                    assert sorted(state.hands[game.seat] + recorded.cards) == sorted(hand)
    assert len(codes) == 4


def test_recorded_moves_replay_from_any_stored_state(rules):
    for game, rng in games(rules, 6):
        while not game.settled:
            seat, option = next(steps(game, rng))
            loaded = STATES.validate_json(STATES.dump_json(game.state, warnings="error"))
            assert loaded == game.state
            recorded = game.apply(seat, option)
            assert loaded.apply(seat, OPTIONS.validate_json(OPTIONS.dump_json(recorded))) == (recorded, game.signals)
            assert loaded == game.state


def test_the_view_agrees_with_the_signals(rules):
    for game, rng in games(rules, 4):
        latest, earlier = [None] * 3, []
        for _ in steps(game, rng):
            for signal in game.signals:
                if isinstance(signal, Used):
                    latest[signal.seat] = signal.action
                elif hasattr(signal, "first_seat"):
                    latest = [None] * 3
            view = game.state.view(None)
            assert view.last_actions == latest
            assert view.turn == (game.seat if game.signals[-1].reason == "turn" else None)
            assert view.hand_sizes == [len(hand) for hand in game.state.open_hands()]
            if view.phase == "playing":
                assert (view.to_beat is None) == (game.asked[game.seat].options[-1].type == "play")
            view = game.state.view(game.seat)
            earlier.append((view, encode(view)))
        assert all(encode(view) == sent for view, sent in earlier), "a later move changed a view"


def test_the_view_is_the_same_wherever_the_hidden_cards_are(rules):
    for game, rng in games(rules, 3):
        for _ in steps(game, rng):
            viewer, other = rng.choice(VIEWERS), copy.deepcopy(game.state)
            piles = [hand for seat, hand in enumerate(other.hands) if seat != viewer]
            piles += [other.bottom] if other.phase == "bidding" else []
            hidden = [card for pile in piles for card in pile]
            rng.shuffle(hidden)
            for pile in piles:
                pile[:] = [hidden.pop() for _ in pile]
            other.seed = "another"
            other.__post_init__()
            assert encode(other.view(viewer)) == encode(game.state.view(viewer))
