"""The way in for every request: CORS, limits, routing, and refusals as problems."""

from collections.abc import Awaitable, Iterable
from functools import partial
from typing import Any, cast

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from app.api.call import Call, Headers, Services
from app.api.peer_link import MISDIRECTED
from app.api.problems import problem_reply
from app.api.replies import NO_CONTENT
from app.api.route import LeanRoute
from app.api.uvicorn_hooks import acknowledge_now
from app.errors import MovedError, RefusedError


class Gate:
    """Serves the lean routes itself, and leaves pages and the OpenAPI document to `rest`."""

    def __init__(self, services: Services, routes: Iterable[LeanRoute], rest: ASGIApp) -> None:
        self._services = services
        self._rest = rest
        self._routes: dict[str, list[LeanRoute]] = {}
        for route in routes:
            for method in route.methods or ():
                self._routes.setdefault(method, []).append(route)
        self._routes["HEAD"] = self._routes["GET"]
        self._behind_proxy = cast(
            ASGIApp, ProxyHeadersMiddleware(cast(Any, self._enter), services.settings.trusted_proxies)
        )
        self._with_cors = CORSMiddleware(
            self._answer_across_origins,
            allow_origins=services.settings.cors_origins.split(","),
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Retry-After"],
            max_age=7200,
        )

    def serve(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        """A request passes through middleware only if it has the header that the middleware is for."""
        headers = dict(scope["headers"])
        if b"x-forwarded-for" in headers:
            return self._behind_proxy(scope, receive, send)
        return self._enter(scope, receive, send, headers)

    def _enter(self, scope: Scope, receive: Receive, send: Send, headers: Headers | None = None) -> Awaitable[None]:
        call = Call(scope, receive, headers or dict(scope["headers"]), self._services)
        if b"origin" in call.raw_headers:
            return self._with_cors({**scope, "call": call}, receive, send)
        return self._answer(call, send)

    async def _answer_across_origins(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._answer(scope["call"], send)

    async def _answer(self, call: Call, send: Send) -> None:
        services, path = self._services, call.path
        forwarder = services.forwarder
        try:
            if forwarder:
                forwarder.admit(call)
            services.limits.count_request(call.address)
            for route in self._routes.get(call.scope["method"], ()):
                if match := route.path_regex.match(path):
                    break
            else:
                await self._answer_unrouted(call, path, send)
                return
            if not call.take_content():
                await call.read_content()
            values = match.groupdict()
            if forwarder and "id" in values:
                reply = await forwarder.route(call, values["id"], partial(route.respond, call, values))
            else:
                reply = await route.respond(call, values)
        except RefusedError as refusal:
            reply = problem_reply(refusal)
            if call.passed_for is not None and isinstance(refusal, MovedError):
                reply.status = MISDIRECTED
        except ClientDisconnect:
            return
        if not (reply is NO_CONTENT and acknowledge_now(call.cycle, send)):
            await reply.send_to(send)

    async def _answer_unrouted(self, call: Call, path: str, send: Send) -> None:
        allowed = [method for method, routes in self._routes.items() if any(r.path_regex.match(path) for r in routes)]
        if allowed:
            reply = problem_reply(RefusedError("method_not_allowed", f"This path takes {', '.join(allowed)}."))
            reply.headers.append((b"allow", ", ".join(allowed).encode()))
            await reply.send_to(send)
        elif path.startswith("/v1/") or call.method not in ("GET", "HEAD") or not path.isprintable():
            raise no_such_route()
        else:
            await self._rest(call.scope, call.receive, send)


def no_such_route() -> RefusedError:
    return RefusedError("not_found", "There is no such route. /docs lists them all.")
