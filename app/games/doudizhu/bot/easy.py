"""A beginner: sheds low cards, keeps sets together, lets its partner's plays stand, and bombs only in need."""

from app.games.actions import PASS, Option
from app.games.doudizhu.cards import MAX_CHAIN_POINT, POINTS
from app.games.doudizhu.counts import Counts, at_least, count_cards
from app.games.doudizhu.messages import Bid
from app.games.doudizhu.plays import BOMBS, Play
from app.games.doudizhu.view import DoudizhuRound
from app.games.protocol import Prompt

_STRENGTH_NEEDED = {"call": 5, "rob": 8, "double": 9}
_FEW_CARDS = 4


def choose(view: DoudizhuRound, prompt: Prompt) -> Option:
    hand = view.hand or []
    if view.phase == "playing":
        return _play(view, count_cards(hand), [option for option in prompt.options if isinstance(option, Play)])
    strength = _strength(hand)
    for option in reversed(prompt.options):
        if option.type != "pass" and strength >= _strength_needed(option):
            return option
    return PASS


def _strength(hand: list[str]) -> int:
    high_cards = sum(POINTS[card] - MAX_CHAIN_POINT + 1 for card in hand if POINTS[card] > MAX_CHAIN_POINT)
    return high_cards + 4 * at_least(count_cards(hand), 4).bit_count()


def _strength_needed(option: Option) -> int:
    return 3 + 2 * option.points if isinstance(option, Bid) else _STRENGTH_NEEDED[option.type]


def _play(view: DoudizhuRound, hand: Counts, plays: list[Play]) -> Option:
    for play in plays:
        if play.counts == hand:
            return play
    if view.to_beat is None:
        return min(plays, key=lambda play: _cost(hand, play))
    rival = view.to_beat.seat
    if view.landlord not in (view.seat, rival):
        return PASS
    if view.hand_sizes[rival] > _FEW_CARDS:
        plays = [play for play in plays if play.kind not in BOMBS and not at_least(hand, 4) & at_least(play.counts, 1)]
    return min(plays, key=lambda play: _cost(hand, play)) if plays else PASS


def _cost(hand: Counts, play: Play) -> int:
    used = at_least(play.counts, 1)
    sets_split = (used & at_least(hand - play.counts, 1)).bit_count()
    fours_spent = (used & at_least(hand, 4)).bit_count() + (play.kind == "rocket")
    return max(POINTS[rank] for rank in play.cards) - 3 * len(play.cards) + 6 * sets_split + 30 * fours_spent
