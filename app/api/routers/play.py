"""Acting, asking for advice, and looking back at rounds."""

from typing import Annotated

from fastapi import Body, Path

from app.api.call import Call
from app.api.inputs import RECURRING
from app.api.problems import problems
from app.api.route import NEEDS_TOKEN, TableId, lean_router
from app.errors import Code
from app.games.registry import AnyAction, AnyOption
from app.tables import answers, records
from app.tables.records import Replay, RoundRecord
from app.wire import Shape

router = lean_router("play")

RoundNumber = Annotated[int, Path(description="The round's number, from 1.", ge=0, lt=2**31)]
_HINT_PROBLEMS: tuple[Code, ...] = ("bad_token", "forbidden", "not_found", "hint_closed")


class Advice(Shape):
    """One of the open hint's options."""

    action: AnyOption
    hint_id: int


@router.post(
    "/tables/{id}/actions",
    operation_id="act",
    status_code=204,
    responses=problems(*_HINT_PROBLEMS, "not_offered", "not_in_hand", "invalid_combination", "does_not_beat"),
    openapi_extra=NEEDS_TOKEN,
)
async def act(call: Call, id: TableId, body: Annotated[AnyAction, Body(), RECURRING]) -> None:
    """Answers a hint: one of its options, with the hint's `id` as `hintId`. 204 means that the action is on disk.

    Posting an accepted action again gives 204 and changes nothing, so it is always safe to retry.
    """
    await answers.act(call.hall, id, call.credentials(), body)


@router.get(
    "/tables/{id}/advice", operation_id="getAdvice", responses=problems(*_HINT_PROBLEMS), openapi_extra=NEEDS_TOKEN
)
async def get_advice(call: Call, id: TableId) -> Advice:
    """Tells what the strong bot would answer to your open hint. Only at tables created with `advice`."""
    credentials = call.credentials()
    question = await call.hall.table(id).read(lambda table: answers.advice_question(table, credentials))
    return Advice(action=await call.hall.bots.answer(question), hint_id=question.hint_id)


@router.get("/tables/{id}/rounds/{n}", operation_id="getRound", responses=problems("not_found", "wrong_status"))
async def get_round(call: Call, id: TableId, n: RoundNumber) -> RoundRecord:
    """Gives a finished round's deck, actions and scores, and what you need to check its deal."""
    finished = await call.hall.table(id).read(lambda table: records.FinishedRound.of(table, n))
    return await finished.record(call.hall.store)


@router.get(
    "/tables/{id}/rounds/{n}/replay", operation_id="replayRound", responses=problems("not_found", "wrong_status")
)
async def replay_round(call: Call, id: TableId, n: RoundNumber) -> Replay:
    """Plays a finished round again, and gives the table and every hand after each action."""
    finished = await call.hall.table(id).read(lambda table: records.FinishedRound.of(table, n))
    return await finished.replay(call.hall.store)
