"""Plays a round as a table would, with no server."""

import pytest

from app.errors import RefusedError
from app.games.doudizhu import GAME
from app.games.doudizhu.cards import CARD_IDS
from app.games.doudizhu.counts import count_cards
from app.games.doudizhu.plays import classify
from app.games.doudizhu.reading import find_cards, read_cards
from app.games.protocol import Asked, Dealer, Settled
from app.wire import adapter, one_of

ACTIONS = adapter(one_of("DoudizhuAction", "type", GAME.action_types))
OPTIONS = adapter(one_of("DoudizhuOption", "type", GAME.option_types))
STATES = adapter(GAME.round_type)


def counts(text):
    return count_cards(read_cards(text))


def play(text):
    return classify(counts(text))


def action(move):
    """From a request's body, a bid's points, an action's type, or the cards of a play."""
    if isinstance(move, int):
        move = {"type": "bid", "points": move}
    elif isinstance(move, str):
        move = {"type": move} if move in ("pass", "call", "rob", "double") else {"type": "play", "cards": move}
    return ACTIONS.validate_python({"hintId": 1, **move})


def stack(*parts):
    """A deck from the start of each hand and of the bottom. The other cards fill the gaps, lowest first."""
    named = [read_cards(part) for part in (*parts, "", "", "")[:4]]
    chosen = find_cards([name for part in named for name in part], CARD_IDS)
    rest = [card for card in CARD_IDS if card not in chosen]
    deck = []
    for part, size in zip(named, (17, 17, 17, 3), strict=True):
        deck += [(chosen if index < len(part) else rest).pop(0) for index in range(size)]
    return deck


class Driver:
    def __init__(self, deck=None, seed="demo", first_seat=0, **rules):
        self.asked, self.settled = {}, None
        self.state, signals = GAME.start(GAME.rules_type(**rules), Dealer(seed, deck), first_seat)
        self._follow(signals)

    @property
    def seat(self):
        return min(self.asked)

    def act(self, *moves, seat=None):
        for move in moves:
            actor = self.seat if seat is None else seat
            self.apply(actor, self.state.resolve(actor, action(move)))
        return self

    def apply(self, seat, option):
        del self.asked[seat]
        recorded, signals = self.state.apply(seat, option)
        self._follow(signals)
        return recorded

    def refusal(self, move):
        before = STATES.dump_json(self.state)
        with pytest.raises(RefusedError) as caught:
            self.state.resolve(self.seat, action(move))
        assert STATES.dump_json(self.state) == before
        return caught.value

    def scores(self):
        scores = [0, 0, 0]
        for payment in self.settled.payments:
            scores[payment.payer] -= payment.amount
            scores[payment.payee] += payment.amount
        return scores

    def _follow(self, signals):
        self.signals = signals
        if isinstance(signals[-1], Asked):
            self.asked = dict(signals[-1].prompts)
        elif isinstance(signals[-1], Settled):
            self.settled = signals[-1]
