"""What a round of Mahjong remembers. It is stored as JSON, so a field that is added needs a default."""

from dataclasses import dataclass, field
from typing import Literal

from app.games.actions import PASS, Pass
from app.games.mahjong.claims import Call, Claim
from app.games.mahjong.messages import Gang, Hu, Meld, Peng, Tile, WinningHand
from app.games.protocol import Payment


@dataclass(slots=True)
class Player:
    hand: list[Tile]
    """Sorted, with the tile just drawn."""
    waits: list[Tile]
    """What completes the hand, the tile just drawn aside. Worked out only when the hand changes."""
    melds: list[Meld] = field(default_factory=list)
    """A meld is replaced, never changed."""
    discards: list[Tile] = field(default_factory=list)
    passed_value: int = 0
    """过胡: the V of the best win let go since the seat's last draw."""


@dataclass(slots=True)
class Window:
    """A tile of the seat whose turn it is, on offer to the others."""

    tile: Tile
    on: Literal["discard", "addedKong"]
    claims: list[Claim] = field(default_factory=list)

    def claim_of(self, seat: int | None) -> Claim | None:
        return next((claim for claim in self.claims if claim.seat == seat), None)

    def hu(self) -> Hu:
        return Hu(tile=self.tile, kind="discard" if self.on == "discard" else "robKong")

    def option(self, call: Call) -> Hu | Gang | Peng | Pass:
        if call == "hu":
            return self.hu()
        if call == "gang":
            return Gang(tile=self.tile, kind="exposed")
        return Peng(tile=self.tile) if call == "peng" else PASS


@dataclass(slots=True)
class State:
    dealer: int
    turn: int
    wall: list[Tile]
    """Draws come from the front, and kong replacements from the back."""
    players: list[Player]
    drawn: Tile | None = None
    """None after a peng or a discard."""
    after_kong: Meld | None = None
    """The kong that `drawn` replaces."""
    discard_count: int = 0
    last_discarder: int | None = None
    """None once the discard is taken for a meld."""
    window: Window | None = None
    kong_payments: list[Payment] = field(default_factory=list)
    wins: list[WinningHand] | None = None
    """None until the round is settled."""
