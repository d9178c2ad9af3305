"""All that tables know of a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol

from app.games.actions import Action, Option
from app.games.shuffle import SeededRandomProvider
from app.wire import Input, Shape, doc

WaitReason = Literal["turn", "claim", "doubling"]
BotLevel = Literal["easy", "strong"]


@dataclass(slots=True)
class Dealer:
    """Where one round's cards come from."""

    seed: str
    stacked: list[str] | None = None

    def deck(self, canonical: Sequence[str], attempt: int = 1) -> list[str]:
        """The cards in dealing order. `attempt` counts the deals of this round from 1."""
        if attempt == 1 and self.stacked:
            return list(self.stacked)
        return SeededRandomProvider(self.seed if attempt == 1 else f"{self.seed}/{attempt}").shuffle(canonical)


@dataclass(slots=True)
class Prompt:
    """What one seat may do now."""

    options: Sequence[Option]
    drawn: str | None = None
    tile: str | None = None


class Event(Shape):
    """An entry of a viewer's log. Subclasses add a literal `type`. The table numbers it for each viewer."""

    id: Annotated[int, doc("Counts 1, 2, 3, … for each viewer. The same as the SSE `id` field.")] = 0

    if TYPE_CHECKING:

        @property
        def type(self) -> str: ...


class Payment(Shape):
    """Points that one seat pays another."""

    payer: int
    payee: int
    amount: int
    reason: Annotated[str, doc("A stable word; each game's rules page lists them.")]


@dataclass(slots=True)
class Dealt:
    """Cards went out. Each seat is told its own hand."""

    first_seat: int
    hands: list[list[str]]


@dataclass(slots=True)
class Used:
    """An action took effect. If `masked` is given, everyone but the actor is told that instead."""

    seat: int
    action: Option
    masked: Option | None = None


@dataclass(slots=True)
class UsedTogether:
    """Several seats' actions took effect as one."""

    uses: list[Used]


@dataclass(slots=True)
class Announced:
    """One of the game's own public events."""

    event: Event


@dataclass(slots=True)
class Asked:
    """Earlier hints close. These seats get a hint, and everyone else waits.

    With reason `turn`, exactly one seat is asked, and everyone is told which. Otherwise nobody is told who was asked.
    If nobody is asked, this is the step's last signal, and the table calls `Round.resume`, perhaps after a decoy pause.
    """

    reason: WaitReason
    prompts: Mapping[int, Prompt]


@dataclass(slots=True)
class Kept:
    """The seat's answer is held until others have answered. Only that seat is told."""

    seat: int
    reason: WaitReason


@dataclass(slots=True)
class Settled:
    """The round is over. Scores are the sums of `payments`."""

    winners: list[int]
    payments: list[Payment]
    hands: list[list[str]]
    details: Shape
    next_first_seat: int


Signal = Dealt | Used | UsedTogether | Announced | Asked | Kept | Settled


class Round(Protocol):
    """One round's state: a dataclass that pydantic stores as JSON. The same calls always give the same results."""

    def resolve(self, seat: int, action: Action) -> Option:
        """What an asked seat's request means, or `RefusedError`. Changes nothing."""

    def apply(self, seat: int, option: Option) -> tuple[Option, list[Signal]]:
        """Advances by an offered or resolved option. Gives the move in full, for the record, and what followed.

        Applying that recorded move to the same state, also after a trip through JSON, has the same effect.
        """

    def resume(self) -> list[Signal]:
        """Goes on after an `Asked` that asked nobody."""

    def prompt(self, seat: int) -> Prompt:
        """Again, what `Asked` offered to a seat that has yet to answer."""

    def on_timeout(self, seat: int) -> Option:
        """What an asked seat does when its clock runs out."""

    def view(self, seat: int | None) -> Shape:
        """All that a seat, or with None a spectator, may know. It shares no mutable part with the state."""

    def open_hands(self) -> list[list[str]]:
        """Every seat's hand, for stepping through a finished round."""


@dataclass(frozen=True, kw_only=True)
class Lookup:
    """A question that needs no table, served at `/v1/{game}/{path}`. The docstring of `answer` documents the route."""

    method: Literal["GET", "POST"]
    path: str
    operation_id: str
    question_type: type[Input]
    """The query string of a GET, or the body of a POST."""
    answer_type: type[Shape]
    answer: Callable[[Any], Shape]


@dataclass(frozen=True, kw_only=True)
class Game:
    """A game's functions and shapes, as `registry` lists it."""

    name: str
    other_names: tuple[str, ...]
    seats: int
    cards: Sequence[str]
    """The canonical order, before shuffling."""
    read_deck: Callable[[list[str] | str], list[str]]
    """Reads a whole stacked deck as typed, or raises `RefusedError`."""
    start: Callable[[Any, Dealer, int], tuple[Round, list[Signal]]]
    """Deals a round, given the rules, the dealer and the first seat."""
    bot: Callable[[Any, Prompt, BotLevel], Option]
    """Picks one of the prompt's options from a seat's view alone, always the same one."""

    rules_type: type[Input]
    round_type: type[Round]
    view_type: type[Shape]
    details_type: type[Shape]
    """`Settled.details`; its field `game` is the game's name."""
    action_types: tuple[type[Action], ...]
    option_types: tuple[type[Option], ...]
    event_types: tuple[type[Event], ...] = ()
    """What `Announced` may carry."""
    lookups: tuple[Lookup, ...] = ()
