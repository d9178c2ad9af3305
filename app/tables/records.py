"""Finished rounds, open to everyone."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Annotated

from app.errors import DamagedError, RefusedError, unreadable_is_damaged
from app.games.protocol import Asked
from app.games.registry import GAMES, AnyRoundView
from app.store import queries
from app.store.store import Store
from app.tables.events import Settlement, Use
from app.tables.log import Move
from app.tables.setup import TableSetup
from app.tables.state import StoredRound
from app.tables.table import Table
from app.wire import Shape, adapter, doc


class RecordedAction(Use):
    """An answer to a hint, passes and outranked claims included."""

    at: datetime


class RoundRecord(Settlement):
    """A finished round."""

    first_seat: int
    deck: Annotated[list[str], doc("Every card or tile of the round's first deal, in dealing order.")]
    redeals: Annotated[list[list[str]], doc("The decks of any later deals.")]
    actions: list[RecordedAction]


class ReplayStep(Shape):
    """The table after one answer."""

    answer: Annotated[RecordedAction | None, doc("Null for the deal.")]
    round: Annotated[AnyRoundView, doc("As a spectator saw it.")]
    hands: Annotated[list[list[str]], doc("By seat.")]


class Replay(Shape):
    """A finished round, step by step, with all hands open."""

    steps: list[ReplayStep]


@dataclass(slots=True)
class FinishedRound:
    table_id: str
    setup: TableSetup
    number: int
    show_seed: bool

    @classmethod
    def of(cls, table: Table, number: int) -> "FinishedRound":
        state = table.state
        if number == state.round_number and state.status == "playing":
            raise RefusedError("wrong_status", f"Round {number} is being played. Its record opens after `settle`.")
        finished = state.round_number - (state.round_number > 0 and state.settlement is None)
        if not 1 <= number <= finished:
            raise RefusedError("not_found", f"There is no finished round {number}. This table has finished {finished}.")
        return cls(table.id, table.setup, number, show_seed=table.setup.seed is None or state.status == "finished")

    async def record(self, store: Store) -> RoundRecord:
        stored, actions = await self._read(store)
        start, cards = stored.start, GAMES[self.setup.game].cards
        deck, *redeals = (start.dealer.deck(cards, attempt + 1) for attempt in range(start.deals))
        settlement = replace(stored.settlement, seed=start.dealer.seed if self.show_seed else None)
        return RoundRecord(**vars(settlement), first_seat=start.first_seat, deck=deck, redeals=redeals, actions=actions)

    async def replay(self, store: Store) -> Replay:
        stored, actions = await self._read(store)
        played, signals = GAMES[self.setup.game].start(self.setup.rules, stored.start.dealer, stored.start.first_seat)
        steps = []
        for answer in (None, *actions):
            if answer:
                _, signals = played.apply(answer.seat, answer.action)
            while isinstance(signals[-1], Asked) and not signals[-1].prompts:
                signals = played.resume()
            steps.append(ReplayStep(answer=answer, round=played.view(None), hands=played.open_hands()))
        return Replay(steps=steps)

    async def _read(self, store: Store) -> tuple[StoredRound, list[RecordedAction]]:
        with unreadable_is_damaged():
            row, entries = await store.read(queries.finished_round, self.table_id, self.number)
            # The entry that starts a round may hold the last move of the round before.
            moves: list[Move] = [adapter(Move).validate_json(entry.move) for entry in entries[1:] if entry.move]
            stored = adapter(StoredRound).validate_json(row.record)
        if len(entries) != row.last_seq - row.first_seq + 1:
            raise DamagedError
        return stored, [
            RecordedAction(
                seat=move.seat, action=move.action, auto=move.by != "player", at=datetime.fromtimestamp(move.at, UTC)
            )
            for move in moves
        ]
