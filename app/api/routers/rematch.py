"""Playing again with the same people (再来一局)."""

import contextlib
from typing import Annotated

from app.api.call import Call
from app.api.problems import problems
from app.api.route import NEEDS_TOKEN, TableId, lean_router
from app.errors import RefusedError
from app.store import queries
from app.tables import seating
from app.tables.credentials import Credentials, successor_host_token, successor_id
from app.tables.setup import TableSetup
from app.tables.table import Table
from app.wire import Shape, doc

router = lean_router("tables")


class Rematch(Shape):
    """The table at which to play again."""

    table_id: str
    host_token: Annotated[str, doc("The new table's. Its players share it, so none has to wait for another.")]


@router.post(
    "/tables/{id}/rematch",
    operation_id="rematch",
    responses=problems("bad_token", "forbidden", "not_found", "wrong_status"),
    openapi_extra=NEEDS_TOKEN,
)
async def rematch(call: Call, id: TableId) -> Rematch:
    """Gives every player of a finished table the same new one: its settings and bots, but unlisted and secret.

    The first call creates it. Each player then joins it as usual.
    """
    credentials, forwarder = call.credentials(), call.services.forwarder
    answer, setup = await call.hall.table(id).read(lambda table: _successor(table, credentials))
    async with forwarder.leases.turn(f"rematch {id}") if forwarder else contextlib.nullcontext():
        if not await call.hall.store.read(queries.exists, answer.table_id):
            await _create(call, answer, setup)
    return answer


def _successor(table: Table, credentials: Credentials) -> tuple[Rematch, TableSetup]:
    table.player(credentials)
    state = table.state
    if state.status != "finished":
        raise RefusedError("wrong_status", "This table is not finished. Ask again after `end`.")
    changed = {"seed": None, "deck": None, "listed": False, "bots": sum(seat.bot for seat in table.seats)}
    next_id = successor_id(table.id, state.secret, state.active_at)
    answer = Rematch(table_id=next_id, host_token=successor_host_token(state.secret))
    return answer, table.setup.model_validate(table.setup.model_dump() | changed)


async def _create(call: Call, answer: Rematch, setup: TableSetup) -> None:
    hall = call.hall
    while hall.holds(answer.table_id):  # Another player's call is committing it, or has just failed to.
        try:
            await hall.table(answer.table_id).read(lambda _: None)
            return
        except RefusedError as refusal:
            if refusal.code != "not_found":
                raise
    creator = call.services.limits.count_table(call.address)
    await hall.create(answer.table_id, setup, answer.host_token, creator=creator).change(seating.open_table)
