"""What is stored of a table, beside its set-up and its log."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from app.games.protocol import Dealer, Round, WaitReason
from app.tables.events import Settlement

Status = Literal["waiting", "playing", "finished"]
RoundT = TypeVar("RoundT", bound=Round)


@dataclass(slots=True)
class Seat:
    name: str | None = None
    bot: bool = False
    ready: bool = False
    autoplay: bool = False
    left: bool = False
    entropy: str = ""
    token_hash: str | None = None
    key_hash: str | None = None
    since: int = 0
    """The log entry in which this player sat down. Before it, they know what a spectator knows."""

    @property
    def automated(self) -> bool:
        return self.bot or self.autoplay


@dataclass(slots=True)
class RoundStart:
    seq: int
    dealer: Dealer
    first_seat: int
    commitment: str | None
    deals: int = 0


@dataclass(slots=True, kw_only=True)
class TableState(Generic[RoundT]):
    last_ids: list[int]
    totals: list[int]
    timeouts: list[int]
    """By seat, its own turns in a row that the clock took."""
    auto: list[bool]
    """By seat, whether a clock or bot gave its latest answer, which may take effect later."""
    hints: dict[int, int]
    """The id of each seat's open hint."""
    secret: str
    active_at: float
    status: Status = "waiting"
    closing: bool = False
    seat_changes: int = 0
    """Joins, autoplay switches and changes of entropy since a round last began or ended."""
    fill_seconds: float | None = None
    round_number: int = 0
    first_seat: int = 0
    start: RoundStart | None = None
    round: RoundT | None = None
    reason: WaitReason = "turn"
    settlement: Settlement | None = None


@dataclass(slots=True)
class StoredRound:
    start: RoundStart
    settlement: Settlement
