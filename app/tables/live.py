"""A table in play: one change at a time, committed before anyone hears of it."""

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import structlog

from app.errors import DamagedError, MovedError, RefusedError
from app.store.ownership import Owner
from app.tables import pacing, persistence, play, seating, views
from app.tables.bots import Question
from app.tables.listeners import Listeners
from app.tables.table import Table

if TYPE_CHECKING:
    from app.tables.hall import Hall

log = structlog.get_logger(__name__)

T = TypeVar("T")

RETRY_SECONDS = 0.5


class LiveTable:
    def __init__(self, hall: "Hall", table_id: str) -> None:
        self.id = table_id
        self._listeners = Listeners()
        self.used_at = time.time()
        self._hall = hall
        self._lock = asyncio.Lock()
        self._table: Table | None = None
        """None until it is loaded, and again after a failed commit: only the store knows what holds then."""
        self._owner: Owner = None
        self._published_seq: int | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = 0.0
        self._ticking = False
        self._retired = False
        self._refusal: RefusedError | None = None
        """Why it could not be loaded. Requests that waited for that load share its answer."""

    @property
    def idle(self) -> bool:
        return not (self._timer or self._ticking or self._lock.locked() or self._listeners.viewers)

    async def read(self, look: Callable[[Table], T]) -> T:
        """Looks at the committed table. What `look` gives must not change as play goes on."""
        return await self.change(lambda table, _: look(table))

    async def change(self, command: Callable[[Table, float], T]) -> T:
        """Runs a command, then commits and publishes whatever it did."""
        await self._lock.acquire()
        try:
            if not self._retired:
                self._hall.check_ownership()
            elif self._refusal:
                raise self._refusal.again()
            elif not (self._table and self._table.state.status == "finished"):
                return await self._hall.table(self.id).change(command)
            table = self._table or await self._load()
            self.used_at = now = time.time()
            try:
                result = command(table, now)
            except RefusedError:
                raise
            except Exception:
                self._forget()
                raise
            if sealed := table.seal():
                entry, draft = sealed
                try:
                    await self._hall.store.writer.commit(persistence.to_change(table, entry, draft, self._owner))
                except BaseException:
                    self._forget()
                    raise
                for seat in draft.seats:
                    if table.seats[seat].token_hash is None:
                        self._listeners.revoke(seat)
                self._published_seq = entry.seq
                self._listeners.publish(entry)
                self._carry_on(table)
            return result
        finally:
            self._lock.release()

    def install(self, table: Table, owner: Owner) -> None:
        """Takes a table that is new or just loaded."""
        self._table, self._owner = table, owner
        table.listeners = self._listeners
        # A commit that seemed to fail may have gone through. Streams then resume from the log.
        if self._published_seq != table.seq:
            self._listeners.finish()
        for viewer, listener in self._listeners:
            if clock := views.clock(table, viewer):
                listener.deliver(clock.frame())
        self._published_seq = table.seq
        self._carry_on(table)

    def retire(self) -> None:
        """Leaves memory. A request that still holds this object is passed to its successor, unless it is finished."""
        self._retired = True
        self._hall.remove(self)
        self._listeners.finish()
        if self._timer:
            self._timer.cancel()

    async def _load(self) -> Table:
        try:
            table, owner = await self._hall.loader.load(self.id)
        except RefusedError as refusal:
            gone = refusal.code == "not_found" or isinstance(refusal, MovedError | DamagedError)
            if gone:
                self._hall.creators.release(self.id)
            if gone or self._published_seq is None:
                self._refusal = refusal.again()
                self.retire()
            raise
        if self._retired:
            raise MovedError("The server has given up the table.")
        self.install(table, owner)
        return table

    def _forget(self) -> None:
        self._table = None
        self._wake_at(time.time() + RETRY_SECONDS)

    def _carry_on(self, table: Table) -> None:
        if table.state.status == "finished":
            self._hall.creators.release(self.id)
            self.retire()
        elif (due := pacing.due(table)) is not None:
            self._wake_at(due)

    def _wake_at(self, due: float) -> None:
        """An earlier timer stays, and finds nothing to do. So most moves touch no timer."""
        if self._timer:
            if self._timer_due <= due:
                return
            self._timer.cancel()
        if not self._retired:
            self._timer_due = due
            self._timer = asyncio.get_running_loop().call_later(max(due - time.time(), 0), self._ring)

    def _ring(self) -> None:
        self._timer = None
        if not self._ticking:
            self._ticking = True
            self._hall.spawn(self._tick())

    async def _tick(self) -> None:
        try:
            if question := await self.change(_pass_time):
                option = await self._hall.bots.answer(question)

                def answer(table: Table, now: float) -> None:
                    if (
                        table.state.hints.get(question.seat) == question.hint_id
                        and table.seats[question.seat].automated
                    ):
                        play.move(table, question.seat, option, "bot", now)

                await self.change(answer)
            if self._table:
                self._carry_on(self._table)
        except Exception as error:
            if not isinstance(error, RefusedError):
                log.exception("table failed", table=self.id)
            self._wake_at(time.time() + RETRY_SECONDS)
        finally:
            self._ticking = False


def _pass_time(table: Table, now: float) -> Question | None:
    """Does one thing that is due. A bot's turn comes back as a question, to be answered outside the lock."""
    due, state = pacing.due(table), table.state
    if due is None or due > now:
        return None
    if state.status == "waiting":
        seating.stop_waiting(table, now)
    elif not state.hints:
        play.end_decoy(table, now)
    elif (seat := pacing.next_bot(table)) is not None:
        return Question.of(table, seat)
    else:
        seat = next(iter(state.hints))
        play.move(table, seat, table.round.on_timeout(seat), "clock", now)
    return None
