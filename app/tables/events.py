"""The events that every game shares."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from app.games.protocol import Event, Payment, WaitReason
from app.games.registry import AnyDetails, AnyOption
from app.wire import Shape, doc, sometimes

SeatChange = Literal["joined", "ready", "left", "freed", "autoplayOn", "autoplayOff"]
EndReason = Literal["completed", "closed", "expired"]
Commitment = Annotated[str | None, doc("SHA-256 of the server's secret, as hex. Null unless the deal is secret.")]
Totals = Annotated[list[int], doc("By seat, over all finished rounds.")]


def moment(unix_time: float | None) -> datetime | None:
    return None if unix_time is None else datetime.fromtimestamp(unix_time, UTC)


class SeatInfo(Shape):
    """A seat, and who is in it."""

    seat: int
    name: Annotated[str | None, doc("Null while the seat is free.")]
    bot: bool
    ready: bool
    autoplay: Annotated[bool, doc("A bot plays for this person (托管).")]
    left: Annotated[bool, doc("The player has gone, and a bot finishes the round.")]


def public_part(seat: object) -> dict[str, Any]:
    """The fields of `SeatInfo` that come from a seat or its row."""
    return {name: getattr(seat, name) for name in ("name", "bot", "ready", "autoplay", "left")}


class SeatEvent(SeatInfo, Event):
    """A seat changed. `freed` follows the round that a player left in the middle."""

    type: Literal["seat"] = "seat"
    change: SeatChange


class DealEvent(Event):
    """Cards were dealt. It comes again, with the same `round`, after a redeal."""

    type: Literal["deal"] = "deal"
    round: Annotated[int, doc("From 1.")]
    first_seat: int
    commitment: Commitment
    hand: Annotated[list[str] | None, sometimes("Your own cards. Spectators get none.")] = None


class HintEvent(Event):
    """You must choose. Add this event's `id` to one of the options as `hintId`, and post it."""

    type: Literal["hint"] = "hint"
    options: list[AnyOption]
    drawn: Annotated[str | None, sometimes("The tile that you have just drawn.")] = None
    tile: Annotated[str | None, sometimes("The tile that you may claim.")] = None
    deadline: Annotated[datetime | None, doc("When the server chooses for you. Null at an untimed table.")]


class WaitEvent(Event):
    """Others are choosing. Any hint of yours is closed."""

    type: Literal["wait"] = "wait"
    reason: WaitReason
    seat: Annotated[int | None, sometimes("Whose turn it is. Only with reason `turn`.")] = None
    is_keep: Annotated[bool, doc("Your answer is held until others have answered.")] = False
    deadline: Annotated[datetime | None, sometimes("When that turn's clock runs out.")] = None


class Use(Shape):
    """An action, and who took it."""

    seat: int
    action: AnyOption
    auto: Annotated[bool, doc("A clock or a bot chose it.")]


class UseEvent(Use, Event):
    """An action took effect."""

    type: Literal["use"] = "use"


class MultiUseEvent(Event):
    """Several seats won on one tile."""

    type: Literal["multiUse"] = "multiUse"
    uses: list[Use]


class Settlement(Shape):
    """How a round ended."""

    round: int
    names: Annotated[list[str], doc("By seat, who played this round.")]
    winners: list[int]
    scores: Annotated[list[int], doc("By seat. They sum to 0.")]
    totals: Totals
    hands: Annotated[list[list[str]], doc("By seat, what was left in hand.")]
    payments: list[Payment]
    details: AnyDetails
    seed: Annotated[str | None, doc("The round's seed. A seeded table withholds it until its last round is over.")]
    commitment: Commitment
    next_commitment: Commitment


class SettleEvent(Settlement, Event):
    """A round is over."""

    type: Literal["settle"] = "settle"


class EndEvent(Event):
    """The table is finished, and the stream closes."""

    type: Literal["end"] = "end"
    totals: Totals
    reason: Annotated[EndReason, doc("Every round was played, the host closed the table, or nobody played.")]
