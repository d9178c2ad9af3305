"""Which play a request means, or why it is none."""

from collections.abc import Sequence

from app.errors import RefusedError
from app.games.doudizhu.cards import CARDS, POINTS, in_order
from app.games.doudizhu.counts import Counts, count_cards, holds
from app.games.doudizhu.messages import PlayAction
from app.games.doudizhu.plays import Play, beats, classify, legal_plays
from app.games.doudizhu.reading import MissingCardError, faces, find_cards

# A packed count has room for seven of a rank, so longer lists are checked card by card.
_SAFE_TO_PACK = 7
_IDS = frozenset(CARDS)


def resolve_play(action: PlayAction, hand: Sequence[str], counts: Counts, to_beat: Play | None) -> Play:
    names = action.cards
    if names is None:
        return _only_play(action, counts, to_beat)
    bare = _IDS.isdisjoint(names)
    if not (bare and len(names) <= _SAFE_TO_PACK and holds(counts, count_cards(names))):
        names = _find_in_hand(names, hand)
    play = read_play(names, "cards")
    if action.kind not in (None, play.kind):
        raise RefusedError("invalid_combination", f"{_name(play)} is no {action.kind}. Leave `kind` out.")
    if to_beat and not beats(play, to_beat):
        raise RefusedError("does_not_beat", f"{_name(play)} does not beat {_name(to_beat)}. {_way_out(to_beat)}")
    return play if bare else with_suits(play, names)


def read_play(names: Sequence[str], field: str) -> Play:
    """The play that some cards of one deck make."""
    if play := classify(count_cards(names)):
        return play
    if not names:
        raise RefusedError("invalid_combination", f'{field}: name at least one card. To pass, post the type "pass".')
    raise RefusedError(
        "invalid_combination",
        f"{field}: {faces(names)} is not a play. Plays are one to four alike, both jokers, and runs within 3 to A "
        "of five singles, three pairs or two trios or more; trios and fours may take kickers.",
    )


def with_suits(play: Play, ids: Sequence[str]) -> Play:
    """The play as made with these very cards."""
    points = [POINTS[rank] for rank in play.cards]
    return Play(kind=play.kind, cards=sorted(in_order(ids), key=lambda card: points.index(POINTS[card])))


def _find_in_hand(names: Sequence[str], hand: Sequence[str]) -> list[str]:
    try:
        return find_cards(names, hand)
    except MissingCardError as card:
        detail = f"You named {card} more often than you hold it. Your hand is {faces(in_order(hand))}."
        raise RefusedError("not_in_hand", detail) from None


def _only_play(action: PlayAction, counts: Counts, to_beat: Play | None) -> Play:
    plays = [play for play in legal_plays(counts, to_beat) if action.describes(play)]
    if not plays:
        raise RefusedError("not_offered", f"The hint offers no {action.kind or 'play'}. Post one of its options.")
    if len(plays) > 1:
        raise RefusedError("invalid_request", "cards: the hint offers more than one such play, so say which.")
    return plays[0]


def _name(play: Play) -> str:
    return f"{faces(play.cards)} ({play.kind})"


def _way_out(to_beat: Play) -> str:
    if to_beat.kind == "rocket":
        return "Nothing does, so pass."
    if to_beat.kind == "bomb":
        return "Play a higher bomb or the rocket, or pass."
    return f"Play a higher {to_beat.kind} of the same size, a bomb or the rocket, or pass."
