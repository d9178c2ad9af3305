"""Whole rounds on rigged walls, with random answers in random order."""

import random
from collections import Counter
from copy import deepcopy

from pydantic import TypeAdapter

from app.games.mahjong import GAME, hands
from app.games.mahjong.tiles import ALL_TILES, count, in_order
from app.games.protocol import Kept
from app.wire import one_of
from tests.games.mahjong.staging import ACTIONS, STATE, Play, eager_choice, rigged_wall

OPTION = TypeAdapter(one_of("AnyOption", "type", GAME.option_types))
VIEW = TypeAdapter(GAME.view_type)
EVERY_TILE = sorted(ALL_TILES)


def moves(seed):
    """Yields a round before each of its moves, with that move, and last with None."""
    rng = random.Random(seed)
    play = Play(rigged_wall(rng), dealer=seed % 4)
    for _ in range(400):
        if play.settled:
            yield play, None, None
            return
        assert play.hints, "nobody has a hint"
        seat = rng.choice(list(play.hints))
        option = eager_choice(rng, play.hints[seat], wins=(0.1, 0.4, 0.8)[seed % 3])
        yield play, seat, option
        play.apply(seat, option)
    raise AssertionError("the round does not end")


def melded(player):
    return [meld.tile for meld in player.melds for _ in range(3 if meld.kind == "peng" else 4)]


def all_tiles(state):
    return sorted(sum((player.hand + player.discards + melded(player) for player in state.players), state.wall))


def test_tiles_are_conserved_and_every_round_ends_with_sound_wins():
    seen = Counter()
    for seed in range(3000):
        for play, _, _ in moves(seed):
            assert all_tiles(play.round) == EVERY_TILE, seed
            seen["held answers"] += isinstance(play.signals[0], Kept)
        settled = play.settled
        assert sum(play.scores) == 0
        assert all(payment.amount > 0 and payment.payer != payment.payee for payment in settled.payments)
        assert settled.winners or not (play.round.wall or settled.payments)
        for win in settled.details.wins:
            concealed = settled.hands[win.seat] + [win.tile] * (win.from_seat is not None)
            assert hands.shanten(count(concealed)) == hands.WON
            shown = [tile for part in win.sets for tile in part.tiles]
            assert sorted(shown) == sorted(concealed + melded(play.round.players[win.seat]))
        seen.update({payment.reason for payment in settled.payments} | {f"{len(settled.winners)} winners"})
    common = ["exposedKong", "addedKong", "concealedKong", "2 winners", "0 winners", "held answers", "selfDraw"]
    assert min(seen[what] for what in common) >= 40, seen
    assert min(seen[what] for what in ("robKong", "kongBloom", "heavenly", "3 winners")) >= 10, seen


def test_a_win_is_offered_exactly_when_the_hand_is_complete():
    for seed in range(200):
        for play, seat, _ in moves(seed):
            if seat is None or not (play.hints[seat].drawn or play.round.window):
                continue
            window = play.round.window
            for other, player in enumerate(play.round.players):
                if window and other != play.round.turn and not player.passed_value:
                    claim = window.claim_of(other)
                    complete = hands.shanten(count([*player.hand, window.tile])) == hands.WON
                    assert complete == bool(claim and "hu" in claim.offered), seed
                elif not window and other == seat:
                    assert (hands.shanten(count(player.hand)) == hands.WON) == ("hu" in play.offered(seat)), seed


def test_a_round_and_its_moves_survive_json_at_every_step():
    for seed in range(100):
        restored = None
        for play, seat, option in moves(seed):
            assert restored is None or restored == play.round
            restored = STATE.validate_json(STATE.dump_json(play.round, warnings="error"))
            assert restored == play.round
            if option:
                assert {asked: restored.prompt(asked) for asked in play.hints} == play.hints
                posted = ACTIONS[option.type].model_validate({**OPTION.dump_python(option), "hintId": 1})
                assert restored.resolve(seat, posted) == option
                assert restored.on_timeout(seat) in play.hints[seat].options
                restored.apply(seat, OPTION.validate_json(OPTION.dump_json(option)))
                if restored.window and not restored.window.claims:
                    restored.resume()


def with_other_secrets(state, viewer, rng):
    """The same round for `viewer`, with all that it may not know dealt anew."""
    other = deepcopy(state)
    others = [player for seat, player in enumerate(other.players) if seat != viewer]
    hidden = sum((player.hand for player in others), other.wall)
    rng.shuffle(hidden)
    for player in others:
        player.hand = in_order(hidden.pop() for _ in player.hand)
        player.waits, player.passed_value = rng.sample(ALL_TILES, 2), rng.randrange(3)
        for meld in player.melds:
            meld.tile = rng.choice(ALL_TILES) if meld.kind == "concealed" else meld.tile
    other.wall = hidden
    if other.turn != viewer and other.drawn:
        other.drawn = other.players[other.turn].hand[0]
    if other.window:
        other.window.claims = [claim for claim in other.window.claims if claim.seat == viewer]
    return other


def test_views_and_bots_do_not_depend_on_hidden_tiles():
    rng = random.Random(0)
    for seed in range(12):
        for play, seat, _ in moves(seed):
            if seat is None:
                continue
            for viewer in (seat, rng.choice([0, 1, 2, 3, None])):
                view, other = play.round.view(viewer), with_other_secrets(play.round, viewer, rng)
                assert VIEW.dump_json(other.view(viewer)) == VIEW.dump_json(view)
                for level in ("easy", "strong") if viewer == seat else ():
                    choice = GAME.bot(view, play.hints[seat], level)
                    assert choice in play.hints[seat].options
                    assert GAME.bot(other.view(seat), other.prompt(seat), level) == choice
