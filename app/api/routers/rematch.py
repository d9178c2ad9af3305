"""Playing again with the same people (再来一局)."""

from typing import Annotated

from app.api.call import Call
from app.api.problems import problems
from app.api.route import NEEDS_TOKEN, TableId, lean_router
from app.errors import RefusedError
from app.store import queries
from app.tables import seating
from app.tables.credentials import Credentials, new_token, successor_id
from app.tables.setup import TableSetup
from app.tables.table import Table
from app.wire import Shape, doc

router = lean_router("tables")


class Rematch(Shape):
    """The table at which to play again."""

    table_id: str
    host_token: Annotated[str | None, doc("The new table's, for the call that created it. Else null.")] = None


@router.post(
    "/tables/{id}/rematch",
    operation_id="rematch",
    responses=problems("bad_token", "forbidden", "not_found", "wrong_status"),
    openapi_extra=NEEDS_TOKEN,
)
async def rematch(call: Call, id: TableId) -> Rematch:
    """Gives every player of a finished table the same new one, with its settings and bots and with secret deals.

    The first call creates it. Each player then joins it as usual.
    """
    hall, credentials = call.hall, call.credentials()
    next_id, setup = await hall.table(id).read(lambda table: _successor(table, credentials))
    if await hall.store.read(queries.exists, next_id):
        return Rematch(table_id=next_id)
    if hall.holds(next_id):  # Another player's call is committing it.
        return await hall.table(next_id).read(lambda table: Rematch(table_id=table.id))
    # If another server creates it at this moment, one commit fails on the log's key, and that caller tries again.
    creator, host_token = call.services.limits.count_table(call.address), new_token()
    await hall.create(next_id, setup, host_token, creator=creator).change(seating.open_table)
    return Rematch(table_id=next_id, host_token=host_token)


def _successor(table: Table, credentials: Credentials) -> tuple[str, TableSetup]:
    table.player(credentials)
    if table.state.status != "finished":
        raise RefusedError("wrong_status", "This table is not finished. Ask again after `end`.")
    changed = {"seed": None, "deck": None, "bots": sum(seat.bot for seat in table.seats)}
    setup = table.setup.model_validate(table.setup.model_dump() | changed)
    return successor_id(table.id, table.state.secret, table.state.active_at), setup
