"""Bots think on the event loop, one at a time, and leave room for people."""

import asyncio
import time
from dataclasses import dataclass

import structlog

from app.games.actions import Option
from app.games.protocol import BotLevel, Game, Prompt
from app.tables.table import Table
from app.wire import Shape

log = structlog.get_logger(__name__)

SLICE_SECONDS = 0.002
REST_SHARE = 0.5


@dataclass(slots=True)
class Question:
    """All that a bot gets: what the seat's player could see."""

    game: Game
    seat: int
    hint_id: int
    view: Shape
    prompt: Prompt
    level: BotLevel
    default: Option
    awaited: bool
    """A person is playing at the table."""

    @classmethod
    def of(cls, table: Table, seat: int) -> "Question":
        level = table.setup.bot_level if table.seats[seat].bot else "strong"
        played = table.round
        hint_id = table.state.hints[seat]
        awaited = not all(one.automated for one in table.seats)
        default = played.on_timeout(seat)
        return cls(table.game, seat, hint_id, played.view(seat), played.prompt(seat), level, default, awaited)


class Bots:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._unawaited = asyncio.Lock()
        self._spent = 0.0

    async def answer(self, question: Question) -> Option:
        if question.awaited:
            return await self._think(question)
        # However many tables play by themselves, together they take one place in the queue.
        async with self._unawaited:
            return await self._think(question)

    async def _think(self, question: Question) -> Option:
        async with self._turn:
            if self._spent > SLICE_SECONDS:
                await asyncio.sleep(self._spent * REST_SHARE)
                self._spent = 0
            started = time.thread_time()
            try:
                return question.game.bot(question.view, question.prompt, question.level)
            except Exception:
                # A table must not hang on a position that its bot cannot handle.
                log.exception("bot failed", game=question.game.name)
                return question.default
            finally:
                self._spent += time.thread_time() - started
