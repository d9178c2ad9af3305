"""Questions about Doudizhu that need no table."""

from typing import Annotated

from pydantic import Field

from app.errors import RefusedError
from app.games.doudizhu.cards import DoudizhuCard, create_doudizhu_cards, create_shuffled_doudizhu_deck
from app.games.doudizhu.counts import count_cards
from app.games.doudizhu.plays import MAX_PLAY_SIZE, Play, legal_plays
from app.games.doudizhu.reading import TypedCards, find_in_deck
from app.games.doudizhu.referee import read_play
from app.games.protocol import Lookup
from app.games.shuffle import SeededRandomProvider, generate_random_seed
from app.wire import ONE_LINE, Input, Shape, doc

MAX_SEED_LENGTH = 256


class CardsQuestion(Input):
    """Takes nothing."""


class CardList(Shape):
    """The Doudizhu cards in canonical order."""

    cards: list[DoudizhuCard]


def list_cards(_: CardsQuestion) -> CardList:
    """List the 54 cards.

    They come in canonical order, which every shuffle starts from: by rank, each rank as ♠ ♥ ♣ ♦, then the jokers.
    """
    return CardList(cards=create_doudizhu_cards())


class DeckQuestion(Input):
    """Which shuffle."""

    seed: Annotated[
        Annotated[str, Field(max_length=MAX_SEED_LENGTH), ONE_LINE] | None,
        doc("Taken exactly as given. Without one the server draws one.", examples=["demo"]),
    ] = None


class ShuffledDeck(Shape):
    """The Doudizhu cards in dealing order: 17 for each seat in turn, then the bottom."""

    seed: str
    cards: list[DoudizhuCard]


def shuffle_deck(question: DeckQuestion) -> ShuffledDeck:
    """Shuffle a deck.

    A seed always gives the same order, which is the first deal of a table that has that seed.
    """
    seed = question.seed or generate_random_seed()
    return ShuffledDeck(seed=seed, cards=create_shuffled_doudizhu_deck(SeededRandomProvider(seed)))


class PlaysQuestion(Input):
    """A hand, and perhaps a play to beat. The two are checked separately, not as one deck."""

    hand: Annotated[
        TypedCards,
        doc("Up to 20 ids, faces or bare ranks, as a list or one string.", examples=["3 3 3 4 5 6 7 K K SJ BJ"]),
    ]
    to_beat: Annotated[
        TypedCards | None, doc("The cards of the play to beat. Without any, the hand leads.", examples=[["9", "9"]])
    ] = None


class PlayList(Shape):
    """One option for each distinct play: weakest first within a kind, bombs last."""

    plays: list[Play]


def list_plays(question: PlaysQuestion) -> PlayList:
    """List a hand's legal plays.

    These are the play options that a hint would offer.
    """
    if len(question.hand) > MAX_PLAY_SIZE:
        raise RefusedError("invalid_request", f"hand: a hand has at most {MAX_PLAY_SIZE} cards.")
    # Finding the cards checks that one deck has them.
    hand = count_cards(find_in_deck(question.hand, "hand"))
    to_beat = None
    if question.to_beat:
        find_in_deck(question.to_beat, "toBeat")
        to_beat = read_play(question.to_beat, "toBeat")
    return PlayList(plays=legal_plays(hand, to_beat))


LOOKUPS = (
    Lookup(
        method="GET",
        path="cards",
        operation_id="listCards",
        question_type=CardsQuestion,
        answer_type=CardList,
        answer=list_cards,
    ),
    Lookup(
        method="GET",
        path="deck",
        operation_id="shuffleDeck",
        question_type=DeckQuestion,
        answer_type=ShuffledDeck,
        answer=shuffle_deck,
    ),
    Lookup(
        method="POST",
        path="plays",
        operation_id="listPlays",
        question_type=PlaysQuestion,
        answer_type=PlayList,
        answer=list_plays,
    ),
)
