"""Refusals as RFC 9457 problems."""

from http import HTTPStatus
from typing import Annotated, Any

from app.api.replies import Reply
from app.errors import Code, RefusedError
from app.wire import Shape, doc, encode

MEDIA_TYPE = "application/problem+json"

STATUSES: dict[Code, int] = {
    "bad_token": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "hint_closed": 409,
    "table_full": 409,
    "seat_taken": 409,
    "wrong_status": 409,
    "too_large": 413,
    "invalid_request": 422,
    "not_offered": 422,
    "not_in_hand": 422,
    "invalid_combination": 422,
    "does_not_beat": 422,
    "rate_limited": 429,
    "unavailable": 503,
}
_RETRYABLE = (429, 503)


class Problem(Shape):
    """Why a request was refused."""

    type: str = "about:blank"
    title: str
    status: int
    code: Annotated[Code, doc("Stable: branch on this.")]
    detail: Annotated[str, doc("The cause and the way out, for people.")]


def problem_reply(refusal: RefusedError, status: int | None = None) -> Reply:
    status = status or STATUSES[refusal.code]
    problem = Problem(title=HTTPStatus(status).phrase, status=status, code=refusal.code, detail=refusal.detail)
    reply = Reply(problem.status, encode(problem), MEDIA_TYPE.encode())
    if problem.status in _RETRYABLE:
        reply.headers.append((b"retry-after", b"%d" % refusal.retry_after))
    if problem.status == 401:
        reply.headers.append((b"www-authenticate", b"Bearer"))
    return reply


def problems(*codes: Code) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI responses for these codes, and for those that any route can give."""
    every: tuple[Code, ...] = (*codes, "too_large", "invalid_request", "rate_limited", "unavailable")
    responses: dict[int | str, dict[str, Any]] = {}
    for status in sorted({STATUSES[code] for code in every}):
        responses[status] = {
            "description": ", ".join(f"`{code}`" for code in every if STATUSES[code] == status),
            "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
        }
        if status in _RETRYABLE:
            responses[status]["headers"] = {"Retry-After": {"description": "Seconds.", "schema": {"type": "integer"}}}
    return responses
