"""Each game's questions that need no table."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query

from app.api.call import Call
from app.api.problems import problems
from app.api.route import lean_router
from app.games.protocol import Game, Lookup
from app.games.registry import GAMES
from app.wire import Shape


def _add(router: APIRouter, lookup: Lookup) -> None:
    question: Any = lookup.question_type

    async def get(call: Call, query: Annotated[question, Query()]) -> Shape:
        return lookup.answer(query)

    async def post(call: Call, body: Annotated[question, Body()]) -> Shape:
        return lookup.answer(body)

    router.add_api_route(
        f"/{lookup.path}",
        get if lookup.method == "GET" else post,
        methods=[lookup.method],
        name=lookup.answer.__name__,
        description=lookup.answer.__doc__,
        operation_id=lookup.operation_id,
        response_model=lookup.answer_type,
        responses=problems("invalid_combination"),
    )


def _router(game: Game) -> APIRouter:
    router = lean_router(game.name, f"/v1/{game.name}")
    for lookup in game.lookups:
        _add(router, lookup)
    return router


routers = [_router(game) for game in GAMES.values()]
