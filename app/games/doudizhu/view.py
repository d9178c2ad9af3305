"""All that one viewer may know of a round. Nothing else turns the state into something that a client or bot sees."""

from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Literal

from app.games.actions import PASS, Pass
from app.games.doudizhu.cards import DOUDIZHU_PLAYER_COUNT as SEATS
from app.games.doudizhu.cards import in_order
from app.games.doudizhu.messages import DOUBLE, Bid, Call, Double, DoudizhuResult, DoudizhuRules, Rob
from app.games.doudizhu.plays import Play
from app.games.doudizhu.referee import read_play
from app.games.doudizhu.scoring import count_bombs, multiplier, peasants_of
from app.wire import Shape, doc, one_of

if TYPE_CHECKING:
    from app.games.doudizhu.round import DoudizhuState

Phase = Literal["bidding", "doubling", "playing", "settled"]
if TYPE_CHECKING:
    AnyOption = Bid | Call | Rob | Double | Play | Pass
else:
    AnyOption = one_of("DoudizhuOption", "type", (Bid, Call, Rob, Double, Play, Pass))


class DoudizhuMove(Shape):
    """What a seat did."""

    seat: int
    action: AnyOption


class DoudizhuLastPlay(Shape):
    """The play that stands, and who made it."""

    seat: int
    action: Play


class DoudizhuRound(Shape):
    """A Doudizhu round as one seat, or a spectator, sees it."""

    game: Literal["doudizhu"] = "doudizhu"
    rules: DoudizhuRules
    phase: Phase
    seat: Annotated[int | None, doc("The viewer's seat; null for a spectator.")]
    hand: Annotated[list[str] | None, doc("The viewer's cards, as ids, lowest first; null for a spectator.")]
    hand_sizes: Annotated[list[int], doc("By seat.")]
    turn: Annotated[int | None, doc("Who is to act. Null while the peasants double, and once the round is settled.")]
    deals: Annotated[int, doc("Which deal of the round this is, from 1 to 3.")]
    first_seat: Annotated[int, doc("Who opened the bidding on this deal.")]
    bidding: Annotated[list[DoudizhuMove], doc("This deal's bids, calls, robs and passes, in order.")]
    bid: Annotated[int, doc("The highest bid so far; 0 before any.")]
    landlord: Annotated[int | None, doc("Null during the bidding.")]
    bottom: Annotated[list[str] | None, doc("The ids of the three cards that the landlord took; null until then.")]
    doubles: Annotated[
        list[bool | None],
        doc("By seat, whether it doubled. Null if it has not been asked, or if the viewer may not know yet."),
    ]
    bombs: Annotated[int, doc("Bombs played so far, counting the rocket.")]
    multiplier: Annotated[int, doc("From bombs and, once settled, a spring; up to `rules.maxMultiplier`.")]
    to_beat: Annotated[DoudizhuLastPlay | None, doc("Null when the seat in turn leads, and outside play.")]
    history: Annotated[list[DoudizhuMove], doc("Every play and pass from the landlord's lead on, in order.")]
    last_actions: Annotated[list[AnyOption | None], doc("By seat, its latest action on this deal, in any phase.")]
    result: Annotated[DoudizhuResult | None, doc("Null until the round is settled.")]


def build_view(state: "DoudizhuState", seat: int | None) -> DoudizhuRound:
    landlord = None if state.phase == "bidding" else state.landlord
    bidding = [DoudizhuMove(seat=bidder, action=action) for bidder, action in state.auction.moves()]
    history = [_move(index % SEATS, cards) for index, cards in enumerate(state.history, landlord or 0)]
    doubles = _known_doubles(state, seat)
    bombs = count_bombs(state.history)
    result = state.result() if state.phase == "settled" else None
    return DoudizhuRound(
        rules=state.rules.model_copy(),
        phase=state.phase,
        seat=seat,
        hand=None if seat is None else in_order(state.hands[seat]),
        hand_sizes=[len(hand) for hand in state.hands],
        turn=_turn(state),
        deals=state.deals,
        first_seat=state.auction.opener,
        bidding=bidding,
        bid=state.bid,
        landlord=landlord,
        bottom=None if landlord is None else list(state.bottom),
        doubles=doubles,
        bombs=bombs,
        multiplier=result.multiplier if result else multiplier(bombs, state.rules.max_multiplier),
        to_beat=None if result else _standing(history),
        history=history,
        last_actions=_last_actions(bidding, doubles, history),
        result=result,
    )


# A bot asks for the view on each of its turns, so the same moves come up again and again.
@lru_cache(maxsize=4096)
def _move(seat: int, cards: tuple[str, ...]) -> DoudizhuMove:
    action = Play(kind=read_play(cards, "history").kind, cards=list(cards)) if cards else PASS
    return DoudizhuMove(seat=seat, action=action)


def _peasants_are_doubling(state: "DoudizhuState") -> bool:
    return state.phase == "doubling" and any(state.doubles[seat] is None for seat in peasants_of(state.landlord))


def _known_doubles(state: "DoudizhuState", viewer: int | None) -> list[bool | None]:
    hidden = _peasants_are_doubling(state)
    return [None if hidden and seat != viewer else state.doubles[seat] for seat in range(SEATS)]


def _turn(state: "DoudizhuState") -> int | None:
    if state.phase == "bidding":
        return state.auction.turn
    if state.phase == "settled" or _peasants_are_doubling(state):
        return None
    return (state.landlord + len(state.history)) % SEATS


def _standing(history: list[DoudizhuMove]) -> DoudizhuLastPlay | None:
    for move in reversed(history[-2:]):
        if isinstance(move.action, Play):
            return DoudizhuLastPlay(seat=move.seat, action=move.action)
    return None


def _last_actions(
    bidding: list[DoudizhuMove], doubles: list[bool | None], history: list[DoudizhuMove]
) -> list[AnyOption | None]:
    latest = {move.seat: move.action for move in bidding}
    latest |= {seat: DOUBLE if doubled else PASS for seat, doubled in enumerate(doubles) if doubled is not None}
    latest |= {move.seat: move.action for move in history[-SEATS:]}
    return [latest.get(seat) for seat in range(SEATS)]
