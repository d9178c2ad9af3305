"""Cards as people type them, read into ids and bare ranks."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from app.errors import RefusedError
from app.games.doudizhu.cards import CARD_IDS, CARDS, DOUDIZHU_DECK_SIZE, POINTS, doudizhu_card_face
from app.wire import plain

MAX_TEXT_LENGTH = 1000

_SPELLINGS = {
    "♠": "♤ 黑桃 葵扇",
    "♥": "♡ ❤ 红桃 紅桃 红心 紅心",
    "♣": "♧ 梅花 草花",
    "♦": "♢ 方块 方塊 方片",
    "SJ": "小王 小鬼",
    "BJ": "大王 大鬼",
    "SJBJ": "王炸 火箭 双王 雙王 大小王",
    "10": "T",
}
_MEANING = {other: usual for usual, others in _SPELLINGS.items() for other in others.split()}
_OTHER_SPELLING = re.compile("|".join(_MEANING))
_SEPARATORS = re.compile(r"[\s,;、+]+")

_SUIT = "(?P<suit>[♠♥♣♦])"
_RANK = "(?P<rank>10|[2-9JQKA])"
_JOKER = "(?:DDZ-)?(?P<joker>[SB]J)"
_SUIT_FIRST = re.compile(f"{_JOKER}|(?:(?:DDZ-)?{_SUIT}-?)?{_RANK}")
_SUIT_LAST = re.compile(f"{_JOKER}|{_RANK}(?:-?{_SUIT})?")
_SUIT_BETWEEN = re.compile("^(?:10|[2-9JQKA])+[♠♥♣♦].*[^♠♥♣♦]$")

_NAMES = {name: name for name in POINTS}
_HELP = "Write ranks (3 to 10, J, Q, K, A, 2, SJ, BJ), faces (♠3) or ids (ddz-♠-3)"


def read_cards(typed: object) -> list[str]:
    """An id for each card whose suit was named and a bare rank for each other one, or `ValueError`."""
    items: list[Any] = typed if isinstance(typed, list) else [typed]
    if len(items) <= DOUDIZHU_DECK_SIZE:
        try:
            return [_NAMES[item] for item in items]
        except (KeyError, TypeError):
            texts = [_as_text(item) for item in items]
        if sum(map(len, texts)) > MAX_TEXT_LENGTH:
            raise ValueError(f"cards take at most {MAX_TEXT_LENGTH} characters")
        cards = [card for text in texts for word in _words(text) for card in _read_word(word)]
        if len(cards) <= DOUDIZHU_DECK_SIZE:
            return cards
    raise ValueError(f"a deck has only {DOUDIZHU_DECK_SIZE} cards")


_Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
_Typed = Annotated[list[_Text | Annotated[int, Field(ge=2, le=10)]], Field(max_length=DOUDIZHU_DECK_SIZE)] | _Text
TypedCards = Annotated[list[str], PlainValidator(read_cards, json_schema_input_type=_Typed)]


def _as_text(item: object) -> str:
    if isinstance(item, str):
        return item
    if isinstance(item, int | float) and 2 <= item < 10**20 and item == int(item):
        return str(int(item))
    raise ValueError(f"a card is a string, or a number from 2 to 10. {_HELP}")


def _words(text: str) -> list[str]:
    text = _OTHER_SPELLING.sub(lambda found: _MEANING[found[0]], plain(text).upper())
    text = _SEPARATORS.sub(" ", text).strip()
    # A suit that stands alone, as in "黑桃 3", leans the way that the text's first or last suit must.
    if text.startswith(tuple("♠♥♣♦")):
        text = re.sub("(?<![^ ])([♠♥♣♦]) ", r"\1", text)
    elif text.endswith(tuple("♠♥♣♦")):
        text = re.sub(" ([♠♥♣♦])(?![^ ])", r"\1", text)
    return text.split()


def _read_word(word: str) -> list[str]:
    if _SUIT_BETWEEN.match(word):
        raise ValueError(f"in {word[:30]!r} a suit could belong to either neighbour. Put a space between the cards")
    pattern = _SUIT_LAST if word[-1] in "♠♥♣♦" else _SUIT_FIRST
    cards, position = [], 0
    while position < len(word):
        if not (found := pattern.match(word, position)):
            raise ValueError(f"{word[:30]!r} does not read as cards. {_HELP}")
        name = f"ddz-{found['suit']}-{found['rank']}" if found["suit"] else found["rank"] or found["joker"]
        cards.append(_NAMES[name])
        position = found.end()
    return cards


class MissingCardError(Exception):
    """More of a card was named than there is. The message is its face or rank."""


def find_cards(names: Sequence[str], among: Sequence[str]) -> list[str]:
    """An id for each name. A bare rank gets the first card of that rank which no other name asks for."""
    left = list(among)
    for name in names:
        if name in CARDS:
            if name not in left:
                raise MissingCardError(faces([name]))
            left.remove(name)
    return [name if name in CARDS else _take_rank(name, left) for name in names]


def _take_rank(rank: str, left: list[str]) -> str:
    for index, card in enumerate(left):
        if POINTS[card] == POINTS[rank]:
            return left.pop(index)
    raise MissingCardError(rank)


def find_in_deck(names: Sequence[str], field: str) -> list[str]:
    try:
        return find_cards(names, CARD_IDS)
    except MissingCardError as card:
        raise RefusedError("invalid_request", f"{field}: {card} comes more often than a deck has it.") from None


def read_deck(typed: list[str] | str) -> list[str]:
    """A whole deck in dealing order. Bare ranks get the suits that are left."""
    try:
        deck = find_in_deck(read_cards(typed), "deck")
    except ValueError as error:
        raise RefusedError("invalid_request", f"deck: {error}.") from None
    if missing := [card for card in CARD_IDS if card not in deck]:
        raise RefusedError("invalid_request", f"deck: give all {DOUDIZHU_DECK_SIZE} cards. Missing: {faces(missing)}.")
    return deck


def faces(names: Sequence[str]) -> str:
    """Ids or bare ranks as a message shows them."""
    return " ".join(doudizhu_card_face(CARDS[name]) if name in CARDS else name for name in names)
