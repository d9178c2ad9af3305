"""The events of every move, written by filling in blanks. Each form comes from encoding the event's own shape once."""

from datetime import UTC, datetime
from functools import cache, lru_cache
from operator import attrgetter

from pydantic_core import to_json

from app.games.actions import PASS, Option
from app.games.protocol import Event, Prompt, WaitReason
from app.tables.events import HintEvent, UseEvent, WaitEvent, moment
from app.tables.log import Told, told
from app.wire import adapter

_SOME_TIME = datetime.fromtimestamp(0, UTC)
_NO_TIME = to_json(None)
_json_of = attrgetter("json")
_encode_time = adapter(datetime).serializer.to_json


@lru_cache(maxsize=16)
def deadline_json(deadline: float | None) -> bytes:
    return _NO_TIME if deadline is None else _encode_time(moment(deadline))


def use(audience: int, seat: int, action: Option, auto: bool) -> Told:
    return audience, b"use", _use_form(seat, auto) % action.json


def hint(seat: int, prompt: Prompt, deadline: bytes) -> Told:
    options = b",".join(map(_json_of, prompt.options))
    return 1 << seat, b"hint", _hint_form(prompt.drawn, prompt.tile) % (options, deadline)


def wait(audience: int, reason: WaitReason, seat: int, deadline: bytes) -> Told:
    """`seat` and `deadline` are told only of a turn."""
    if reason != "turn":
        return audience, b"wait", _wait_form(reason, None, False)
    if deadline == _NO_TIME:
        return audience, b"wait", _wait_form(reason, seat, False)
    return audience, b"wait", _wait_form(reason, seat, True) % deadline


@cache
def _use_form(seat: int, auto: bool) -> bytes:
    return _with_blanks(UseEvent(seat=seat, action=PASS, auto=auto))


@cache
def _hint_form(drawn: str | None, tile: str | None) -> bytes:
    return _with_blanks(HintEvent(options=[PASS], drawn=drawn, tile=tile, deadline=_SOME_TIME))


@cache
def _wait_form(reason: WaitReason, seat: int | None, timed: bool) -> bytes:
    return _with_blanks(WaitEvent(reason=reason, seat=seat, deadline=_SOME_TIME if timed else None))


def _with_blanks(event: Event) -> bytes:
    _, _, fields = told(0, event)
    return fields.replace(PASS.json, b"%b").replace(to_json(_SOME_TIME), b"%b")
