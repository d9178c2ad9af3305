"""Creating, finding, viewing and ending tables."""

from typing import Annotated, get_args

from fastapi import Body, Query

from app.api.call import Call
from app.api.problems import problems
from app.api.route import NEEDS_TOKEN, TAKES_TOKEN, TableId, lean_router
from app.games.registry import GAMES, GameName
from app.store import queries
from app.tables import seating, views
from app.tables.credentials import TABLE_ID, new_token
from app.tables.setup import AnySetup
from app.tables.state import Status
from app.tables.table import Table
from app.tables.views import TableSummary, TableView
from app.wire import NUMERIC, Input, Shape, doc, spelt

router = lean_router("tables")


class CreatedTable(TableView):
    """A new table."""

    host_token: Annotated[str, doc("Ends the table, adds bots and frees seats. It shows no hands. Given only once.")]


class ListQuery(Input):
    game: GameName | None = None
    status: Annotated[Status, spelt(*get_args(Status))] | None = None
    limit: Annotated[int, doc("Tables on a page.", ge=1, le=100), NUMERIC] = 20
    cursor: Annotated[str | None, doc("The page before's `nextCursor`.", pattern=f"^{TABLE_ID.pattern}$")] = None


class TablePage(Shape):
    """Listed tables, newest first."""

    tables: list[TableSummary]
    next_cursor: Annotated[str | None, doc("Null on the last page.")]


@router.post("/tables", operation_id="createTable", status_code=201, responses=problems())
async def create_table(call: Call, body: Annotated[AnySetup, Body()]) -> CreatedTable:
    """Creates a table. Its id cannot be guessed, so the id is the invitation."""
    creator = call.services.limits.count_table(call.address)
    host_token = new_token()

    def open_table(table: Table, now: float) -> Table:
        seating.open_table(table, now)
        return table

    table = await call.hall.create(call.new_table_id(), body, host_token, creator=creator).change(open_table)
    return CreatedTable(**vars(views.table_view(table, table.spectator)), host_token=host_token)


@router.get("/tables", operation_id="listTables", responses=problems())
async def list_tables(call: Call, query: Annotated[ListQuery, Query()]) -> TablePage:
    """Pages through the tables that were created with `listed`."""
    games = [query.game] if query.game else list(GAMES)
    statuses = [query.status] if query.status else get_args(Status)
    found = await call.hall.store.read(queries.listed_tables, games, statuses, query.cursor, query.limit + 1)
    page = found[: query.limit]
    return TablePage(tables=views.summaries(page), next_cursor=page[-1].row.id if len(found) > len(page) else None)


@router.get(
    "/tables/{id}", operation_id="getTable", responses=problems("bad_token", "not_found"), openapi_extra=TAKES_TOKEN
)
async def get_table(call: Call, id: TableId) -> TableView:
    """Shows the table as your seat sees it, or with no token as a spectator does."""
    credentials = call.credentials()
    return await call.hall.table(id).read(lambda table: views.table_view(table, table.viewer(credentials)))


@router.delete(
    "/tables/{id}",
    operation_id="endTable",
    status_code=204,
    responses=problems("bad_token", "forbidden", "not_found"),
    openapi_extra=NEEDS_TOKEN,
)
async def end_table(call: Call, id: TableId) -> None:
    """Ends the table, after the round in play if there is one. Takes the host's token. The log stays readable."""
    credentials = call.credentials()
    await call.hall.table(id).change(lambda table, now: seating.close(table, credentials, now))
