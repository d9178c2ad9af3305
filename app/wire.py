"""What wire shapes are made of. The OpenAPI document and the encoder both read the same declarations."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, Union, dataclass_transform

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel
from typing_extensions import TypeAliasType


@dataclass_transform(kw_only_default=True, field_specifiers=(field,))
class Shape:
    """Something that the server sends. Subclasses are plain dataclasses, so making one validates nothing."""

    __pydantic_config__ = ConfigDict(
        alias_generator=to_camel,
        serialize_by_alias=True,
        validate_by_name=True,
        json_schema_serialization_defaults_required=True,
    )

    def __init_subclass__(cls) -> None:
        dataclass(kw_only=True)(cls)


class Input(BaseModel):
    """Something that a client sends. Unknown fields are refused by name."""

    model_config = ConfigDict(alias_generator=to_camel, serialize_by_alias=True, extra="forbid", allow_inf_nan=False)


def doc(description: str, **more: Any) -> Any:
    """Describes a field: `Annotated[int, doc("…")]`. `more` goes to pydantic's `Field`."""
    return Field(description=description, **more)


def sometimes(description: str) -> Any:
    """Describes a field of a `Shape` that is left out while it is None."""
    return Field(description=description, exclude_if=lambda value: value is None)


def one_of(name: str, tag: str, members: Iterable[Any]) -> Any:
    """A named union whose members are told apart by the field `tag`."""
    return TypeAliasType(name, Annotated[Union[tuple(members)], Field(discriminator=tag)])  # noqa: UP007


def plain(text: str) -> str:
    """Typed text with full-width forms, invisible marks and outer spaces evened out."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = "".join(c for c in text if unicodedata.category(c) != "Cf" and c not in "\ufe0e\ufe0f")
    return text.strip()


def fold(text: str) -> str:
    """A word without its letter case, spaces, hyphens and underscores."""
    return "".join(c for c in plain(text).casefold() if c not in " -_")


def spelt(*words: str, **other_spellings: str) -> BeforeValidator:
    """Reads one of `words` however it was typed: `Annotated[Literal["rob"], spelt("rob", 抢地主="rob")]`."""
    known = {fold(word): word for word in words} | {fold(other): word for other, word in other_spellings.items()}
    return BeforeValidator(lambda value: known.get(fold(value), value) if isinstance(value, str) else value)


def _read_number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("expected a number, not true or false")
    return plain(value) if isinstance(value, str) else value


NUMERIC = BeforeValidator(_read_number)
"""Goes last in the annotation of an input number, after its bounds: `Annotated[int, doc("…", ge=1), NUMERIC]`."""
