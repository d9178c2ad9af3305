"""What a round is worth. A history lists each turn's cards from the landlord's lead on; a pass has none."""

from collections.abc import Sequence
from typing import Literal

from app.games.doudizhu.cards import DOUDIZHU_PLAYER_COUNT as SEATS
from app.games.doudizhu.counts import count_cards
from app.games.doudizhu.messages import DoudizhuResult
from app.games.doudizhu.plays import BOMB_COUNTS
from app.games.protocol import Payment

History = Sequence[Sequence[str]]


def count_bombs(history: History) -> int:
    return sum(count_cards(cards) in BOMB_COUNTS for cards in history if len(cards) in (2, 4))


def find_spring(history: History) -> Literal["spring", "antiSpring"] | None:
    """For a finished round."""
    if not any(history[1::SEATS]) and not any(history[2::SEATS]):
        return "spring"
    return None if any(history[SEATS::SEATS]) else "antiSpring"


def multiplier(doublings: int, cap: int | None) -> int:
    return min(1 << doublings, cap) if cap else 1 << doublings


def score(history: History, landlord: int, bid: int, doubles: list[bool], cap: int | None) -> DoudizhuResult:
    bombs, spring = count_bombs(history), find_spring(history)
    return DoudizhuResult(
        landlord=landlord,
        landlord_won=len(history) % SEATS == 1,
        bid=bid,
        bombs=bombs,
        spring=spring,
        multiplier=multiplier(bombs + bool(spring), cap),
        doubles=doubles,
    )


def peasants_of(landlord: int) -> list[int]:
    return [seat for seat in range(SEATS) if seat != landlord]


def payments(result: DoudizhuResult) -> list[Payment]:
    """One between the landlord and each peasant."""
    landlord, paid = result.landlord, []
    for peasant in peasants_of(landlord):
        stake = result.bid * result.multiplier
        if result.doubles[peasant]:
            stake *= 4 if result.doubles[landlord] else 2
        if result.landlord_won:
            paid.append(Payment(payer=peasant, payee=landlord, amount=stake, reason="landlordWon"))
        else:
            paid.append(Payment(payer=landlord, payee=peasant, amount=stake, reason="peasantsWon"))
    return paid
