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

    @classmethod
    def of(cls, table: Table, seat: int) -> "Question":
        level = table.setup.bot_level if table.seats[seat].bot else "strong"
        played = table.round
        hint_id = table.state.hints[seat]
        return cls(table.game, seat, hint_id, played.view(seat), played.prompt(seat), level, played.on_timeout(seat))


class Bots:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._spent = 0.0

    async def answer(self, question: Question) -> Option:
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
