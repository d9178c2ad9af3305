"""A table in memory, and the change that is being made to it. `seating` and `play` make the changes."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from app.errors import RefusedError
from app.games.protocol import Event, Game, Round
from app.games.registry import GAMES
from app.games.shuffle import generate_random_seed
from app.tables.credentials import Credentials, digest
from app.tables.events import SeatChange, SeatEvent, public_part
from app.tables.listeners import Listeners
from app.tables.log import Entry, Told, told
from app.tables.setup import TableSetup
from app.tables.state import Seat, StoredRound, TableState

RECENT_ENTRIES = 8


@dataclass(slots=True)
class Draft:
    """What has happened since the last log entry."""

    told: list[Told] = field(default_factory=list)
    move: bytes | None = None
    seats: set[int] = field(default_factory=set)
    finished_round: StoredRound | None = None
    save_state: bool = False
    """Applying `move` again would not repeat this change, so the state must be stored."""
    save_table: bool = False


class Table:
    def __init__(
        self, table_id: str, setup: TableSetup, host_hash: str, seats: list[Seat], state: TableState[Any], seq: int
    ) -> None:
        self.id = table_id
        self.setup = setup
        self.game: Game = GAMES[setup.game]
        self.host_hash = host_hash
        self.seats = seats
        self.state: TableState[Round] = state
        self.seq = seq
        """The number of the latest log entry."""
        self.spectator = len(seats)
        self.everyone = 2 ** (len(seats) + 1) - 1
        self.draft = Draft()
        self.recent: deque[Entry] = deque(maxlen=RECENT_ENTRIES)
        self.listeners = Listeners()
        # Clocks are not stored: they start afresh when a table is loaded, so downtime costs nobody a turn.
        self.deadline: float | None = None
        self.pause_until: float | None = None

    @classmethod
    def new(cls, table_id: str, setup: TableSetup, host_token: str, now: float) -> "Table":
        count = GAMES[setup.game].seats
        state: TableState[Round] = TableState(
            last_ids=[0] * (count + 1),
            totals=[0] * count,
            timeouts=[0] * count,
            auto=[False] * count,
            hints={},
            secret=generate_random_seed(),
            active_at=now,
        )
        return cls(table_id, setup, digest(host_token), [Seat() for _ in range(count)], state, seq=-1)

    @property
    def round(self) -> Round:
        assert self.state.round is not None
        return self.state.round

    @property
    def all_ready(self) -> bool:
        return all(seat.ready for seat in self.seats)

    @property
    def commitment(self) -> str | None:
        """For the round in play or the coming one; at a finished table, for its last."""
        state = self.state
        if state.status != "waiting" and state.start:
            return state.start.commitment
        stacked = self.setup.deck is not None and state.round_number == 0
        return None if stacked or self.setup.seed is not None else digest(state.secret)

    def identify(self, credentials: Credentials) -> int | None:
        """The viewer that these credentials prove, or None for the host."""
        token, key = credentials
        if token is not None:
            proof = digest(token)
            if (seat := self.seat_with(proof)) is not None or proof == self.host_hash:
                return seat
            raise RefusedError("bad_token", "This token is not this table's, or its player has left.")
        if key is None:
            return self.spectator
        proof = digest(key)
        for number, occupant in enumerate(self.seats):
            if occupant.key_hash == proof:
                return number
        raise RefusedError("bad_token", "This stream key is not this table's, or its player has left.")

    def seat_with(self, token_hash: str) -> int | None:
        for number, seat in enumerate(self.seats):
            if seat.token_hash == token_hash:
                return number
        return None

    def viewer(self, credentials: Credentials) -> int:
        viewer = self.identify(credentials)
        return self.spectator if viewer is None else viewer

    def player(self, credentials: Credentials) -> int:
        viewer = self.identify(credentials)
        if viewer is None:
            raise RefusedError("forbidden", "This takes a seat's token, not the host's.")
        if viewer == self.spectator:
            raise RefusedError("bad_token", "Send your seat's token, as `Authorization: Bearer <token>`.")
        return viewer

    def require_host(self, credentials: Credentials) -> None:
        viewer = self.identify(credentials)
        if viewer == self.spectator:
            raise RefusedError("bad_token", "Send the table's `hostToken`, as `Authorization: Bearer <token>`.")
        if viewer is not None:
            raise RefusedError("forbidden", "This takes the host's token, not a seat's.")

    def tell(self, audience: int, event: Event) -> None:
        self.draft.told.append(told(audience, event))

    def next_id(self, viewer: int) -> int:
        """The id of the next event that this viewer is told."""
        number = self.state.last_ids[viewer] + 1
        for audience, _, _ in self.draft.told:
            number += audience >> viewer & 1
        return number

    def announce_seat(self, number: int, change: SeatChange) -> None:
        self.draft.seats.add(number)
        self.draft.save_table = True
        self.tell(self.everyone, SeatEvent(seat=number, change=change, **public_part(self.seats[number])))

    def seal(self) -> tuple[Entry, Draft] | None:
        """Turns the draft into the next log entry, unless nothing has happened."""
        draft = self.draft
        if not (draft.told or draft.save_table):
            return None
        self.draft = Draft()
        self.seq += 1
        last_ids = self.state.last_ids
        entry = Entry(self.seq, tuple(last_ids), draft.told, draft.move)
        self.recent.append(entry)
        for audience, _, _ in draft.told:
            for viewer in _MEMBERS[audience]:
                last_ids[viewer] += 1
        return entry, draft


_VIEWERS = max(game.seats for game in GAMES.values()) + 1
_MEMBERS = [[viewer for viewer in range(_VIEWERS) if audience >> viewer & 1] for audience in range(2**_VIEWERS)]
