"""One round: deal, bidding, doubling, play and settlement."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

from pydantic import Field

from app.games.actions import PASS, Action, Option, pick
from app.games.doudizhu.bidding import Auction
from app.games.doudizhu.cards import CARD_IDS, CARDS, DOUDIZHU_HAND_SIZE, POINTS, in_order
from app.games.doudizhu.cards import DOUDIZHU_PLAYER_COUNT as SEATS
from app.games.doudizhu.counts import Counts, count_cards
from app.games.doudizhu.messages import DOUBLE, DoudizhuResult, DoudizhuRules, LandlordEvent, PlayAction
from app.games.doudizhu.plays import Kind, Play, classify, legal_plays
from app.games.doudizhu.referee import resolve_play
from app.games.doudizhu.scoring import payments, peasants_of, score
from app.games.doudizhu.view import DoudizhuRound, Phase, build_view
from app.games.protocol import Announced, Asked, Dealer, Dealt, Kept, Prompt, Settled, Signal, Used

MAX_DEALS = 3

if TYPE_CHECKING:
    CardId = str
else:
    # Loading checks each id, and all tables share the same 54 strings.
    CardId = Literal[CARD_IDS]

_NOT_STORED = Field(exclude=True)
_point_of = POINTS.__getitem__


# Most plays are a single or a pair, and a shared option is encoded only once.
@lru_cache(maxsize=1024)
def _played(kind: Kind, ids: tuple[str, ...]) -> Play:
    return Play(kind=kind, cards=list(ids))


@dataclass(slots=True, kw_only=True)
class DoudizhuState:
    """A round in progress. Its JSON is a storage format: add fields with defaults, and rename none."""

    rules: DoudizhuRules
    seed: str
    """For redeals."""
    first_seat: int
    deals: int = 0
    phase: Phase = "bidding"
    hands: list[list[CardId]] = field(default_factory=list)
    """By rank, and within a rank as dealt; see `_take`."""
    bottom: list[CardId] = field(default_factory=list)
    auction: Auction
    doubles: list[bool | None] = field(default_factory=lambda: [None] * SEATS)
    history: list[tuple[CardId, ...]] = field(default_factory=list)
    """Each turn's cards from the landlord's lead on. A pass has none."""

    counts: Annotated[list[Counts], _NOT_STORED] = field(init=False)
    to_beat: Annotated[Play | None, _NOT_STORED] = field(init=False)

    def __post_init__(self) -> None:
        self.counts = [count_cards(hand) for hand in self.hands]
        standing = [cards for cards in self.history[-2:] if cards]
        self.to_beat = classify(count_cards(standing[-1])) if standing else None

    @classmethod
    def start(cls, rules: DoudizhuRules, dealer: Dealer, first_seat: int) -> tuple["DoudizhuState", list[Signal]]:
        auction = Auction(rules.bidding == "rob", first_seat)
        state = cls(rules=rules, seed=dealer.seed, first_seat=first_seat, auction=auction)
        return state, state._deal(dealer)

    @property
    def landlord(self) -> int:
        """Once bidding is over. If nobody would bid, it is the opener."""
        leader = self.auction.leader
        return self.auction.opener if leader is None else leader

    @property
    def bid(self) -> int:
        return self.auction.bid or int(self.phase != "bidding")

    def resolve(self, seat: int, action: Action) -> Option:
        if self.phase == "playing":
            if type(action) is PlayAction:
                return resolve_play(action, self.hands[seat], self.counts[seat], self.to_beat)
            if self.to_beat and action.type == "pass":
                return PASS
        return pick(self.prompt(seat).options, action)

    def apply(self, seat: int, option: Option) -> tuple[Option, list[Signal]]:
        if self.phase != "playing":
            return option, self._bid(seat, option) if self.phase == "bidding" else self._double(seat, option)
        if isinstance(option, Play):
            self.counts[seat] -= option.counts
            self.to_beat = classify(option.counts)
            option = self._take(self.hands[seat], option)
            self.history.append(tuple(option.cards))
            if not self.hands[seat]:
                return option, [Used(seat, option), self._settle()]
        else:
            if not self.history[-1]:
                self.to_beat = None
            self.history.append(())
        following = (seat + 1) % SEATS
        return option, [Used(seat, option), Asked("turn", {following: self.prompt(following)})]

    def resume(self) -> list[Signal]:
        raise RuntimeError("Doudizhu always asks somebody, so it has nothing to resume.")

    def prompt(self, seat: int) -> Prompt:
        if self.phase != "playing":
            return Prompt(self.auction.options() if self.phase == "bidding" else [DOUBLE, PASS])
        options: list[Any] = legal_plays(self.counts[seat], self.to_beat)
        if self.to_beat:
            options.append(PASS)
        return Prompt(options)

    def on_timeout(self, seat: int) -> Option:
        if self.phase == "playing" and not self.to_beat:
            return cast(Play, classify(count_cards(self.hands[seat][:1])))
        return PASS

    def view(self, seat: int | None) -> DoudizhuRound:
        return build_view(self, seat)

    def open_hands(self) -> list[list[str]]:
        return [in_order(hand) for hand in self.hands]

    def result(self) -> DoudizhuResult:
        doubles = [bool(doubled) for doubled in self.doubles]
        return score(self.history, self.landlord, self.bid, doubles, self.rules.max_multiplier)

    def _ask(self, seat: int) -> Asked:
        return Asked("turn", {seat: self.prompt(seat)})

    def _deal(self, dealer: Dealer) -> list[Signal]:
        opener = (self.first_seat + self.deals) % SEATS
        self.deals += 1
        deck, size = dealer.deck(CARD_IDS, self.deals), DOUDIZHU_HAND_SIZE
        self.hands = [sorted(deck[seat * size : (seat + 1) * size], key=_point_of) for seat in range(SEATS)]
        self.counts = [count_cards(hand) for hand in self.hands]
        self.bottom = deck[SEATS * size :]
        self.auction = Auction(self.auction.robbing, opener)
        return [Dealt(opener, self.open_hands()), self._ask(opener)]

    def _bid(self, seat: int, option: Option) -> list[Signal]:
        self.auction.take(option)
        used = Used(seat, option)
        if (turn := self.auction.turn) is not None:
            return [used, self._ask(turn)]
        if not self.auction.bid and self.deals < MAX_DEALS:
            return [used, *self._deal(Dealer(self.seed))]
        self.phase = "doubling" if self.rules.doubling else "playing"
        landlord = self.landlord
        self.hands[landlord] = sorted(self.bottom + self.hands[landlord], key=_point_of)
        self.counts[landlord] += count_cards(self.bottom)
        crowned = Announced(LandlordEvent(seat=landlord, bottom=list(self.bottom), bid=self.bid))
        if self.rules.doubling:
            return [used, crowned, Asked("doubling", {seat: self.prompt(seat) for seat in peasants_of(landlord)})]
        return [used, crowned, self._ask(landlord)]

    def _double(self, seat: int, option: Option) -> list[Signal]:
        self.doubles[seat] = option.type == "double"
        landlord = self.landlord
        if seat == landlord:
            self.phase = "playing"
            return [Used(seat, option), self._ask(landlord)]
        peasants = peasants_of(landlord)
        if any(self.doubles[peasant] is None for peasant in peasants):
            return [Kept(seat, "doubling")]
        if not any(self.doubles):
            self.phase = "playing"
        uses = [Used(peasant, DOUBLE if self.doubles[peasant] else PASS) for peasant in peasants]
        return [*uses, self._ask(landlord)]

    @staticmethod
    def _take(hand: list[str], play: Play) -> Play:
        """Takes a play's cards out of the hand, and gives the play with their ids."""
        if play.cards[0] in CARDS:
            for card in play.cards:
                hand.remove(card)
            return play
        # A fixed order of suits would leak: a ♦3 would say "and no other 3". The order of the deal says nothing,
        # and the bottom, which everyone has seen, goes first.
        ids = [hand.pop(bisect_left(hand, POINTS[rank], key=_point_of)) for rank in play.cards]
        return _played(play.kind, tuple(ids))

    def _settle(self) -> Settled:
        self.phase = "settled"
        result = self.result()
        winners = [result.landlord] if result.landlord_won else peasants_of(result.landlord)
        return Settled(winners, payments(result), self.open_hands(), result, (self.first_seat + 1) % SEATS)
