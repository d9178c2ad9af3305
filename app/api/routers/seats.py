"""Sitting down, getting ready and leaving."""

from typing import Annotated

from fastapi import Body, Path

from app.api.call import Call
from app.api.problems import problems
from app.api.route import NEEDS_TOKEN, TableId, lean_router
from app.tables import seating
from app.tables.credentials import new_token, stream_key
from app.tables.setup import Entropy, Join, WantedSeat, check_limit
from app.wire import Input, Shape, doc

router = lean_router("seats")


class Seated(Shape):
    """Your seat, and the keys to it."""

    seat: int
    token: Annotated[str, doc("Send it as `Authorization: Bearer <token>`.")]
    stream_url: Annotated[str, doc("A relative URL for `EventSource`, with a key that only reads this seat's stream.")]

    @staticmethod
    def of(table_id: str, seat: int, token: str) -> "Seated":
        stream_url = f"/v1/tables/{table_id}/stream?key={stream_key(table_id, token)}"
        return Seated(seat=seat, token=token, stream_url=stream_url)


class AddBot(Input):
    """Where a bot is to sit."""

    seat: WantedSeat = None


class BotSeated(Shape):
    """Where the bot sat down."""

    seat: int


class Ready(Input):
    """Readiness for the next round."""

    entropy: Entropy | None = None


class Autoplay(Input):
    """Who plays for the seat."""

    on: Annotated[bool, doc("True hands the seat to a bot, and false takes it back.")]


def check_name(call: Call, name: str) -> None:
    check_limit("name", len(name), call.services.settings.max_name_length, "characters")


@router.post(
    "/tables/{id}/seats",
    operation_id="joinTable",
    status_code=201,
    responses=problems("not_found", "table_full", "seat_taken", "wrong_status"),
)
async def join_table(call: Call, id: TableId, body: Join) -> Seated:
    """Takes a seat. The round starts when every seat is taken and ready."""
    check_name(call, body.name)
    token, limit = body.token or new_token(), call.services.settings.max_seat_changes
    seat = await call.hall.table(id).change(lambda table, now: seating.join(table, body, token, limit, now))
    return Seated.of(id, seat, token)


@router.post(
    "/tables/{id}/bots",
    operation_id="addBot",
    status_code=201,
    responses=problems("bad_token", "forbidden", "not_found", "table_full", "seat_taken", "wrong_status"),
    openapi_extra=NEEDS_TOKEN,
)
async def add_bot(call: Call, id: TableId, body: Annotated[AddBot, Body(default_factory=AddBot)]) -> BotSeated:
    """Puts a bot in a free seat. Takes the host's token, or once a round has been played any seat's."""
    credentials, limit = call.credentials(), call.services.settings.max_seat_changes
    seat = await call.hall.table(id).change(
        lambda table, now: seating.add_bot(table, credentials, body.seat, limit, now)
    )
    return BotSeated(seat=seat)


@router.delete(
    "/tables/{id}/seats/{seat}",
    operation_id="leaveSeat",
    status_code=204,
    responses=problems("bad_token", "forbidden", "not_found", "wrong_status"),
    openapi_extra=NEEDS_TOKEN,
)
async def leave_seat(call: Call, id: TableId, seat: Annotated[int, Path(ge=0, le=99)]) -> None:
    """Leaves a seat, and revokes its token and key. In a round, a bot plays on, and the seat is free only after it.

    While the table is waiting, the host's token frees any seat.
    """
    credentials = call.credentials()
    await call.hall.table(id).change(lambda table, now: seating.leave(table, credentials, seat, now))


_SEAT_PROBLEMS = problems("bad_token", "forbidden", "not_found", "wrong_status")


@router.post(
    "/tables/{id}/ready", operation_id="ready", status_code=204, responses=_SEAT_PROBLEMS, openapi_extra=NEEDS_TOKEN
)
async def ready(call: Call, id: TableId, body: Annotated[Ready, Body(default_factory=Ready)]) -> None:
    """Says that you are ready for the next round."""
    credentials, limit = call.credentials(), call.services.settings.max_seat_changes
    await call.hall.table(id).change(lambda table, now: seating.get_ready(table, credentials, body.entropy, limit, now))


@router.put(
    "/tables/{id}/autoplay",
    operation_id="setAutoplay",
    status_code=204,
    responses=_SEAT_PROBLEMS,
    openapi_extra=NEEDS_TOKEN,
)
async def set_autoplay(call: Call, id: TableId, body: Autoplay) -> None:
    """Hands your seat to a bot (托管), or takes it back. Acting on your own turn also takes it back."""
    credentials, limit = call.credentials(), call.services.settings.max_seat_changes
    await call.hall.table(id).change(
        lambda table, now: seating.switch_autoplay(table, credentials, body.on, limit, now)
    )
