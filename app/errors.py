"""Every way in which a request can be refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, Self

Code = Literal[
    "bad_token",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "hint_closed",
    "table_full",
    "seat_taken",
    "wrong_status",
    "too_large",
    "invalid_request",
    "not_offered",
    "not_in_hand",
    "invalid_combination",
    "does_not_beat",
    "rate_limited",
    "unavailable",
]


class RefusedError(Exception):
    """A request that changed nothing. `detail` names the cause and the way out."""

    def __init__(self, code: Code, detail: str, retry_after: int = 1) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.retry_after = retry_after

    def again(self) -> Self:
        """The same refusal with no traceback, to keep or to raise for another request."""
        twin = Exception.__new__(type(self), self.detail)
        vars(twin).update(vars(self))
        return twin


class StartupError(Exception):
    """Why a command cannot start, as one line for the operator."""


class MovedError(RefusedError):
    """This server does not hold the table, or is giving it up. Another may take the request."""

    def __init__(self, detail: str) -> None:
        super().__init__("unavailable", f"{detail} Try again.")


class DamagedError(RefusedError):
    def __init__(self) -> None:
        super().__init__("unavailable", "This table's stored state is damaged. Tell the server's operator.", 60)


@contextmanager
def unreadable_is_damaged() -> Iterator[None]:
    """For code that takes stored rows apart."""
    try:
        yield
    except (ValueError, LookupError, TypeError):
        raise DamagedError from None
