"""Who becomes landlord, by points (叫分) or by calling and robbing (叫地主, 抢地主)."""

from dataclasses import dataclass, field

from app.games.actions import PASS, Option, Pass
from app.games.doudizhu.cards import DOUDIZHU_PLAYER_COUNT as SEATS
from app.games.doudizhu.messages import BIDS, CALL, MAX_BID, ROB, Bid, Call, Rob


@dataclass(slots=True)
class Auction:
    """The bidding on one deal."""

    robbing: bool
    opener: int
    bids: list[int] = field(default_factory=list)
    """For each turn so far, the bid that it made, or 0 for a pass. A call bids 1, and a rob twice the last bid."""

    @property
    def bid(self) -> int:
        return max(self.bids, default=0)

    @property
    def leader(self) -> int | None:
        return self._seat(self.bids.index(self.bid)) if self.bid else None

    @property
    def turn(self) -> int | None:
        """Who is to bid, or None once it is over."""
        taken = len(self.bids)
        if self.robbing:
            goes_on = taken < SEATS or (taken == SEATS and self.bid > 1)
        else:
            goes_on = taken < SEATS and self.bid < MAX_BID
        return self._seat(taken) if goes_on else None

    def options(self) -> list[Option]:
        if self.robbing:
            return [ROB if self.bid else CALL, PASS]
        return [*BIDS[self.bid :], PASS]

    def take(self, option: Option) -> None:
        if isinstance(option, Bid):
            self.bids.append(option.points)
        else:
            self.bids.append({"pass": 0, "call": 1, "rob": 2 * self.bid}[option.type])

    def moves(self) -> list[tuple[int, Bid | Call | Rob | Pass]]:
        return [(self._seat(index), self._option(bid)) for index, bid in enumerate(self.bids)]

    def _seat(self, index: int) -> int:
        # Only robbing has a fourth turn, and it is the caller's.
        return (self.opener + (index if index < SEATS else self.bids.index(1))) % SEATS

    def _option(self, bid: int) -> Bid | Call | Rob | Pass:
        if not bid:
            return PASS
        if self.robbing:
            return CALL if bid == 1 else ROB
        return BIDS[bid - 1]
