"""The ASGI application: `uvicorn app.main:app`."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from importlib.metadata import version
from typing import Any, cast

from fastapi import FastAPI, Request, Response
from fastapi_offline import FastAPIOffline
from starlette.types import Message, Receive, Scope, Send

from app import metrics
from app.api.call import Services
from app.api.connection_watch import ConnectionWatch
from app.api.forwarding import Forwarder
from app.api.gate import Gate, no_such_route
from app.api.limits import Limits
from app.api.openapi import build_document
from app.api.pages import Pages
from app.api.problems import MEDIA_TYPE, problem_reply
from app.api.route import LeanRoute
from app.api.routers import lookups, matches, operations, play, poll, rematch, seats, stream, tables
from app.api.sse import send_heartbeats
from app.api.uvicorn_hooks import before_shutdown, running_server
from app.collector import collect_garbage
from app.errors import StartupError
from app.logs import configure_logs
from app.settings import Settings
from app.store.leases import Leases
from app.store.store import Database, Store
from app.tables.hall import Hall

# Actions come first, since routes are tried in order.
_ROUTERS = [part.router for part in (play, stream, poll, tables, seats, matches, rematch, operations)] + lookups.routers
ROUTES = [cast(LeanRoute, route) for router in _ROUTERS for route in router.routes]


class Server:
    """FastAPI, behind the gate. Unless given, settings come from the environment and the database opens at start."""

    def __init__(self, settings: Settings | None = None, database: Database | None = None) -> None:
        self._settings, self._database = settings, database
        self.api: FastAPI = FastAPIOffline(title="paizhuo", routes=list(ROUTES), lifespan=self._run, redoc_url=None)
        self.api.openapi = self.openapi  # type: ignore[method-assign]
        self.api.add_exception_handler(404, _not_found)
        self.api.mount("/", Pages())

    def openapi(self) -> dict[str, Any]:
        self.api.openapi_schema = self.api.openapi_schema or build_document(list(ROUTES), version("paizhuo"))
        return self.api.openapi_schema

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._gate.serve(scope, receive, send)
            return

        async def send_without_traceback(message: Message) -> None:
            if message["type"] == "lifespan.startup.failed":
                message["message"] = message["message"].rpartition(f"{StartupError.__name__}: ")[2].strip()
            await send(message)

        await self.api(scope, receive, send_without_traceback)

    @contextlib.asynccontextmanager
    async def _run(self, _: FastAPI) -> AsyncIterator[None]:
        server = running_server()
        address = {"host": server.config.host, "port": server.config.port} if server else {}
        settings = self._settings or Settings.load(**address)
        configure_logs(settings.log_level)
        store = Store(self._database or Database.open(settings.database_url, settings.own_url))
        hall = Hall(store, settings)
        forwarder = Forwarder(hall, store.ownership) if isinstance(store.ownership, Leases) else None
        self._gate = Gate(Services(settings, hall, Limits(settings), forwarder), ROUTES, self.api)

        async def close() -> None:
            if forwarder:
                forwarder.close()
            await hall.close()

        await hall.open()
        if server:
            before_shutdown(server, close)
            hall.spawn(ConnectionWatch(server, settings).run())
        hall.spawn(send_heartbeats(settings.heartbeat_seconds))
        hall.spawn(_measure_lag())
        hall.spawn(collect_garbage(hall.count_tables))
        try:
            yield
        finally:
            await close()
            store.close()


async def _not_found(request: Request, error: Exception) -> Response:
    reply = problem_reply(no_such_route())
    return Response(reply.body, reply.status, media_type=MEDIA_TYPE)


async def _measure_lag(period: float = 0.1) -> None:
    while True:
        due = time.monotonic() + period
        await asyncio.sleep(period)
        metrics.LOOP_LAG_SECONDS.observe(max(time.monotonic() - due, 0))


app = Server()
