"""Quick match: a seat among strangers."""

import asyncio
import contextlib
from datetime import datetime
from typing import Annotated

from app.api.call import Call
from app.api.problems import problems
from app.api.replies import Reply, Sendable
from app.api.route import lean_router
from app.api.routers.seats import Seated, check_name
from app.errors import RefusedError
from app.games.registry import GameName
from app.store import queries
from app.tables import seating
from app.tables.credentials import new_token
from app.tables.events import moment
from app.tables.live import LiveTable
from app.tables.setup import SETUP_TYPES, Entropy, Join, Name
from app.tables.table import Table
from app.wire import Input, doc, encode

router = lean_router("seats")

CANDIDATES = 5
QUEUE_SECONDS = 5


class FindMatch(Input):
    """Who wants to play what."""

    game: GameName
    name: Name
    entropy: Entropy | None = None


class Match(Seated):
    """Your table and seat."""

    table_id: str
    bots_at: Annotated[datetime | None, doc("When bots take the seats that are still free. Null if play has begun.")]


@router.post("/matches", operation_id="quickMatch", status_code=201, response_model=Match, responses=problems())
async def quick_match(call: Call, body: FindMatch) -> Sendable:
    """Seats you at a waiting listed table with secret deals and a clock of 5 to 600 s, or at a new one.

    By default, bots fill it after 10 s.
    """
    check_name(call, body.name)
    if call.passed_for:
        return await _join(call, call.passed_for, body)
    refused: set[str] = set()
    # One at a time, or people who arrive together would each make a table.
    turn = call.services.match_locks[body.game]
    try:
        async with asyncio.timeout(QUEUE_SECONDS):
            await turn.acquire()
    except TimeoutError:
        raise RefusedError("unavailable", "Quick match is held up. Try again.") from None
    try:
        if seated := await _join_any(call, body, refused):
            return seated
        if (forwarder := call.services.forwarder) is None:
            return await _open(call, body)
        async with forwarder.leases.turn(f"match {body.game}"):
            return await _join_any(call, body, refused) or await _open(call, body)
    finally:
        turn.release()


async def _join_any(call: Call, body: FindMatch, refused: set[str]) -> Reply | None:
    for table_id in await call.hall.store.read(queries.matchable_ids, body.game, CANDIDATES):
        if table_id not in refused:
            with contextlib.suppress(RefusedError):
                reply = await _join(call, table_id, body)
                if isinstance(reply, Reply) and reply.status == 201:
                    return reply
            refused.add(table_id)
    return None


async def _join(call: Call, table_id: str, body: FindMatch) -> Sendable:
    async def here() -> Reply:
        return await _sit(call, call.hall.table(table_id), body)

    forwarder = call.services.forwarder
    return await (forwarder.route(call, table_id, here) if forwarder else here())


async def _open(call: Call, body: FindMatch) -> Reply:
    creator = call.services.limits.count_table(call.address)
    setup = SETUP_TYPES[body.game].model_validate({"game": body.game, "listed": True})
    return await _sit(call, call.hall.create(call.new_table_id(), setup, new_token(), creator=creator), body)


async def _sit(call: Call, live: LiveTable, body: FindMatch) -> Reply:
    token, request = new_token(), Join(name=body.name, entropy=body.entropy)

    def sit(table: Table, now: float) -> Match:
        if table.seq < 0:
            seating.open_table(table, now)
        settings = call.services.settings
        seat = seating.join_match(table, request, token, settings.match_wait_seconds, settings.max_seat_changes, now)
        bots_at = moment(table.deadline) if table.state.status == "waiting" else None
        return Match(**vars(Seated.of(table.id, seat, token)), table_id=table.id, bots_at=bots_at)

    return Reply(201, encode(await live.change(sit)))
