"""What wire shapes are made of. The OpenAPI document and the encoder both read the same declarations."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Union, dataclass_transform

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter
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

    model_config = ConfigDict(
        alias_generator=to_camel,
        serialize_by_alias=True,
        extra="forbid",
        allow_inf_nan=False,
        json_schema_serialization_defaults_required=True,
    )


def doc(description: str, **more: Any) -> Any:
    """Describes a field: `Annotated[int, doc("…")]`. `more` goes to pydantic's `Field`."""
    return Field(description=description, **more)


def sometimes(description: str) -> Any:
    """Describes a field of a `Shape` that is left out while it is None."""
    return Field(description=description, exclude_if=lambda value: value is None, json_schema_extra=_never_null)


def _never_null(schema: dict[str, Any]) -> None:
    schema.update(schema.pop("anyOf")[0])
    del schema["default"]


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


def _speller(words: Iterable[str], other_spellings: dict[str, str]) -> Callable[[object], object]:
    known = {fold(word): word for word in words} | {fold(other): word for other, word in other_spellings.items()}
    return lambda value: (known.get(value) or known.get(fold(value), value)) if isinstance(value, str) else value


def spelt(*words: str, **other_spellings: str) -> BeforeValidator:
    """Reads one of `words` however it was typed: `Annotated[Literal["rob"], spelt("rob", 抢地主="rob")]`."""
    return BeforeValidator(_speller(words, other_spellings))


def tag_spelt(tag: str, *words: str, **other_spellings: str) -> BeforeValidator:
    """Like `spelt`, for the field that tells the members of a union apart."""
    spell = _speller(words, other_spellings)

    def respell(body: object) -> object:
        if isinstance(body, dict) and tag in body:
            body[tag] = spell(body[tag])
        return body

    return BeforeValidator(respell)


def _read_text(text: str) -> str:
    for character in text:
        # Line separators split an event in some SSE readers, and direction overrides disguise the text around them.
        if unicodedata.category(character) in ("Cc", "Zl", "Zp") or character in _DIRECTION_OVERRIDES:
            raise ValueError(f"the control character U+{ord(character):04X} is not allowed")
    return text


_DIRECTION_OVERRIDES = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
ONE_LINE = AfterValidator(_read_text)
"""Marks free text that is kept as given and shown to others."""


@cache
def adapter(shape: Any) -> TypeAdapter[Any]:
    """The reader and writer of a type, built on first use."""
    return TypeAdapter(shape)


def encode(value: Shape) -> bytes:
    return adapter(type(value)).serializer.to_json(value)  # type: ignore[arg-type]


def _read_number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("expected a number, not true or false")
    return plain(value) if isinstance(value, str) else value


NUMERIC = BeforeValidator(_read_number)
"""Goes last in the annotation of an input number, after its bounds: `Annotated[int, doc("…", ge=1), NUMERIC]`."""
