"""What a seat is offered, what it sends back, and how the two are matched."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

from app.errors import RefusedError
from app.wire import NUMERIC, Input, Shape, doc, encode


class Option(Shape):
    """An action as the server writes it: in a hint, a `use` event or a record. Subclasses add a literal `type`.

    Options are shared and cached, so never change one.
    """

    @cached_property
    def json(self) -> bytes:
        return encode(self)

    if TYPE_CHECKING:

        @property
        def type(self) -> str: ...


class Action(Input):
    """An action as a client posts it. Subclasses add a literal `type`; their other fields default to None."""

    hint_id: Annotated[int, doc("The `id` of the hint that this answers.", ge=0, lt=2**31), NUMERIC]

    if TYPE_CHECKING:

        @property
        def type(self) -> str: ...

    def describes(self, option: Option) -> bool:
        """Whether every field that was given agrees with `option`. It also tells a retry from another answer."""
        return self.type == option.type and all(
            value is None or name == "hint_id" or value == getattr(option, name) for name, value in vars(self).items()
        )


class Pass(Option):
    """Do nothing: don't bid, beat, double or claim (不叫, 不出, 过)."""

    type: Literal["pass"] = "pass"


class PassAction(Action):
    """Do nothing: don't bid, beat, double or claim (不叫, 不出, 过)."""

    type: Literal["pass"]


PASS = Pass()

OptionT = TypeVar("OptionT", bound=Option)


def pick(options: Sequence[OptionT], action: Action) -> OptionT:
    """The one option that `action` describes."""
    matching = [option for option in options if action.describes(option)]
    if len(matching) == 1:
        return matching[0]
    if matching:
        first, second = matching[:2]
        missing = next(name for name, value in vars(first).items() if value != getattr(second, name))
        raise RefusedError("invalid_request", f"{missing}: the hint offers more than one {action.type}, so say which.")
    offered = dict.fromkeys(option.type for option in options)
    if action.type in offered:
        raise RefusedError("not_offered", f"The hint offers no such {action.type}. Post one of its options.")
    raise RefusedError("not_offered", f"The hint does not offer {action.type}. It offers: {', '.join(offered)}.")
