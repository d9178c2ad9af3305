"""Staged and rigged walls, and a round driven the way a table drives it."""

import random
from collections import Counter

from pydantic import TypeAdapter

from app.games.mahjong import GAME, hands
from app.games.mahjong.tiles import ALL_TILES, KINDS, count, read_tiles
from app.games.protocol import Asked, Dealer, Kept, Settled

STATE = TypeAdapter(GAME.round_type)
ACTIONS = dict(zip(("discard", "peng", "gang", "hu", "pass"), GAME.action_types, strict=True))


def stack(seats, draws="", replacements=""):
    """A wall that deals these hands. A seat given as None gets 13 different tiles that can claim nothing."""
    dealt = [read_tiles(hand or "") for hand in seats]
    front, back = read_tiles(draws), read_tiles(replacements)[::-1]
    left = Counter(ALL_TILES)
    left.subtract(tile for tiles in (*dealt, front, back) for tile in tiles)
    assert min(left.values()) >= 0, f"too many {min(left, key=left.get)}"
    for hand in dealt:
        if not hand:
            hand += sorted(KINDS[::3] + KINDS[1::3] + KINDS[2::3], key=lambda tile: -left[tile])[:13]
            left.subtract(hand)
            assert not hands.waits(count(hand))
    assert [len(hand) for hand in dealt] == [13] * 4
    return [tile for tiles in (*dealt, front, left.elements(), back) for tile in tiles]


def rigged_wall(rng: random.Random):
    """A wall on which most seats want one tile, hold pungs, and soon draw each other's fourth copies."""
    hot = rng.choice((0, 9, 18)) + rng.randrange(2, 7)
    wanting = [[hot - 2, hot - 1], [hot - 1, hot + 1], [hot + 1, hot + 2]]
    wanting[0] = rng.choice([wanting[0], [hot] * 2, [hot] * 3])
    dealt = [[KINDS[kind] for kind in kinds] for kinds in (*wanting, rng.choice([[hot - 2, hot - 1], []]))]
    rng.shuffle(dealt)
    left = Counter(ALL_TILES) - Counter(tile for hand in dealt for tile in hand)
    soon = [KINDS[hot]] * left.pop(KINDS[hot])
    for hand in dealt:
        alike = 3 if hand else 2
        while room := 13 - len(hand):
            kind = rng.randrange(len(KINDS))
            is_run = room > 2 and kind < 27 and kind % 9 < 7 and rng.random() < 0.5
            part = Counter(KINDS[kind : kind + 3] if is_run else [KINDS[kind]] * min(room, alike))
            if all(left[tile] >= copies for tile, copies in part.items()):
                hand += part.elements()
                left.subtract(part)
    claimable = {tile for hand in dealt for tile in hand if hand.count(tile) > 1}
    soon += [tile for tile in left.elements() if tile in claimable]
    later = [tile for tile in left.elements() if tile not in claimable]
    rng.shuffle(later)
    soon += later[:8]
    rng.shuffle(soon)
    return [tile for tiles in (*dealt, soon[3:], later[8:], soon[:3]) for tile in tiles]


class Play:
    """A round, and the hints that are open."""

    def __init__(self, wall=None, dealer=0, seed="staged", resumes=True):
        self.resumes = resumes
        self.hints, self.settled = {}, None
        self.round, signals = GAME.start(GAME.rules_type(), Dealer(seed, wall), dealer)
        self.follow(signals)

    def follow(self, signals):
        self.signals = signals
        match signals[-1]:
            case Asked(prompts=prompts):
                self.hints = dict(prompts)
                if not prompts and self.resumes:
                    self.follow(signals + self.round.resume())
            case Kept(seat=seat):
                del self.hints[seat]
            case Settled() as settled:
                self.hints, self.settled = {}, settled

    def apply(self, seat, option):
        assert seat in self.hints, f"seat {seat} has no hint"
        self.follow(self.round.apply(seat, option)[1])

    def do(self, *moves):
        """Each move is a seat, an action and perhaps a tile: "0 discard 5m"."""
        for move in moves:
            seat, kind, *tile = move.split()
            action = ACTIONS[kind](hintId=0, type=kind, **({"tile": tile[0]} if tile else {}))
            self.apply(int(seat), self.round.resolve(int(seat), action))
        return self

    def offered(self, seat):
        return {option.type for option in self.hints[seat].options} if seat in self.hints else set()

    @property
    def scores(self):
        return [
            sum(
                payment.amount * ((payment.payee == seat) - (payment.payer == seat))
                for payment in self.settled.payments
            )
            for seat in range(4)
        ]


def staged(seats, draws="", replacements="", **how):
    return Play(stack(seats, draws, replacements), **how)


def eager_choice(rng, hint, wins):
    """A random option. It favours melds, mostly keeps the hand as it is, and takes the share `wins` of its wins."""
    for option in hint.options:
        chance = {"hu": wins, "gang": 0.5, "peng": 0.8}.get(option.type, 0)
        if rng.random() < (0.8 if option.type == "discard" and option.tile == hint.drawn else chance):
            return option
    return rng.choice([option for option in hint.options if option.type in ("discard", "pass")])
