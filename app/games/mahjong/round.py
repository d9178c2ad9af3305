"""A round of Mahjong: turns, claim windows and the settlement."""

from bisect import insort
from dataclasses import dataclass, replace
from typing import cast

from app.errors import RefusedError
from app.games.actions import PASS, Action, Option, pick
from app.games.mahjong import hands, scoring
from app.games.mahjong.claims import Call, Claim, decide
from app.games.mahjong.messages import (
    Discard,
    DiscardAction,
    Gang,
    GangKind,
    Hu,
    HuKind,
    MahjongRound,
    MahjongRules,
    Meld,
    Peng,
    WinningHand,
)
from app.games.mahjong.scoring import SEATS
from app.games.mahjong.state import Player, State, Window
from app.games.mahjong.tiles import ALL_TILES, COPIES, INDEX, KINDS, count, in_order
from app.games.mahjong.view import result_of, view_of
from app.games.protocol import Asked, Dealer, Dealt, Kept, Prompt, Settled, Signal, Used, UsedTogether

DISCARDS = {tile: Discard(tile=tile) for tile in KINDS}
_OTHERS = [[other for other in range(SEATS) if other != seat] for seat in range(SEATS)]
_MASKED_KONG = Gang(tile=None, kind="concealed")


def start(rules: MahjongRules, dealer: Dealer, first_seat: int) -> tuple["Round", list[Signal]]:
    wall, size = dealer.deck(ALL_TILES), hands.FULL_HAND
    dealt = [in_order(wall[seat * size : (seat + 1) * size]) for seat in range(SEATS)]
    players = [Player(hand.copy(), hands.waits(count(hand))) for hand in dealt]
    state = Round(dealer=first_seat, turn=first_seat, wall=wall[SEATS * size :], players=players)
    return state, [Dealt(first_seat, dealt), state._draw(first_seat)]


@dataclass(slots=True)
class Round(State):
    """The rules, as `protocol.Round` describes them."""

    def prompt(self, seat: int) -> Prompt:
        if window := self.window:
            claim = window.claim_of(seat)
            return Prompt([window.option(call) for call in claim.offered] if claim else [], tile=window.tile)
        player, drawn = self.players[seat], self.drawn
        distinct = dict.fromkeys(player.hand)
        options: list[Option] = []
        if drawn in player.waits:
            options.append(Hu(tile=str(drawn), kind=self._drawn_win_kind()))
        if drawn and self.wall:
            if len(player.hand) - len(distinct) >= COPIES - 1:
                options += [Gang(tile=tile, kind="concealed") for tile in distinct if player.hand.count(tile) == COPIES]
            if player.melds:
                options += [Gang(tile=meld.tile, kind="added") for meld in player.melds if meld.tile in distinct]
        options += map(DISCARDS.__getitem__, distinct)
        return Prompt(options, drawn)

    def resolve(self, seat: int, action: Action) -> Option:
        if type(action) is DiscardAction and action.tile and not self.window:
            hand = self.players[seat].hand
            if action.tile not in hand:
                raise RefusedError("not_in_hand", f"You hold no {action.tile}. Discard one of: {' '.join(hand)}.")
            return DISCARDS[action.tile]
        return pick(self.prompt(seat).options, action)

    def on_timeout(self, seat: int) -> Option:
        first = self.prompt(seat).options[0]
        if isinstance(first, Hu):
            return first
        return PASS if self.window else DISCARDS[self.drawn or self.players[seat].hand[-1]]

    def apply(self, seat: int, option: Option) -> tuple[Option, list[Signal]]:
        if self.window:
            return option, self._answer(self.window, seat, cast(Call, option.type))
        match option:
            case Discard():
                return option, self._discard(option)
            case Gang(kind="added", tile=str(tile)):
                return option, [self._open(Window(tile, "addedKong"))]
            case Gang(tile=str(tile)):
                return option, self._kong(seat, tile, "concealed")
            case Hu():
                player = self.players[seat]
                win = scoring.appraise(seat, player.hand, player.melds, option.tile, option.kind)
                return option, [Used(seat, option), self._settle([win])]
        raise ValueError(f"{option} was not offered to seat {seat}")

    def resume(self) -> list[Signal]:
        assert self.window is not None
        return self._close(self.window, [])

    def view(self, seat: int | None) -> MahjongRound:
        return view_of(self, seat)

    def open_hands(self) -> list[list[str]]:
        return [player.hand.copy() for player in self.players]

    def _draw(self, seat: int, after_kong: Meld | None = None) -> Signal:
        if not self.wall:
            return self._settle([])
        player, tile = self.players[seat], self.wall.pop(-1 if after_kong else 0)
        insort(player.hand, tile, key=INDEX.__getitem__)
        player.passed_value = 0
        self.turn, self.drawn, self.after_kong = seat, tile, after_kong
        return Asked("turn", {seat: self.prompt(seat)})

    def _drawn_win_kind(self) -> HuKind:
        return "kongBloom" if self.after_kong else "selfDraw" if self.discard_count else "heavenly"

    def _discard(self, discard: Discard) -> list[Signal]:
        seat, tile = self.turn, discard.tile
        player = self.players[seat]
        player.hand.remove(tile)
        player.discards.append(tile)
        if tile != self.drawn:
            _update_waits(player)
        if tile in player.waits:
            let_go = scoring.appraise(seat, [*player.hand, tile], player.melds, tile, self._drawn_win_kind())
            player.passed_value = max(player.passed_value, let_go.value)
        self.drawn, self.after_kong, self.last_discarder = None, None, seat
        self.discard_count += 1
        return [Used(seat, discard), self._open(Window(tile, "discard"))]

    def _open(self, window: Window) -> Asked:
        self.window, tile = window, window.tile
        prompts = {}
        for seat in _OTHERS[self.turn]:
            player = self.players[seat]
            calls: list[Call] = []
            if tile in player.waits and self._claimed_win(window, seat).value > player.passed_value:
                calls.append("hu")
            if (held := player.hand.count(tile)) >= 2:
                calls += ["gang", "peng"] if held == 3 and self.wall else ["peng"]
            if calls:
                window.claims.append(Claim(seat, [*calls, "pass"]))
                prompts[seat] = self.prompt(seat)
        return Asked("claim", prompts)

    def _claimed_win(self, window: Window, seat: int) -> WinningHand:
        player, tile = self.players[seat], window.tile
        first_discard = self.discard_count == 1
        return scoring.appraise(
            seat, [*player.hand, tile], player.melds, tile, window.hu().kind, self.turn, first_discard
        )

    def _answer(self, window: Window, seat: int, call: Call) -> list[Signal]:
        claim = window.claim_of(seat)
        assert claim is not None
        claim.answer = call
        takers = decide(window.claims)
        return [Kept(seat, "claim")] if takers is None else self._close(window, takers)

    def _close(self, window: Window, takers: list[Claim]) -> list[Signal]:
        self.window = None
        if takers and takers[0].answer == "hu":
            return self._win_on(window, [claim.seat for claim in takers])
        for claim in window.claims:
            if "hu" in claim.offered:
                self.players[claim.seat].passed_value = self._claimed_win(window, claim.seat).value
        if window.on == "addedKong":
            return self._kong(self.turn, window.tile, "added")
        if not takers:
            return [self._draw((self.turn + 1) % SEATS)]
        self.players[self.turn].discards.pop()
        self.last_discarder = None
        seat = takers[0].seat
        return self._peng(seat, window.tile) if takers[0].answer == "peng" else self._kong(seat, window.tile, "exposed")

    def _peng(self, seat: int, tile: str) -> list[Signal]:
        player = self.players[seat]
        player.hand.remove(tile)
        player.hand.remove(tile)
        player.melds.append(Meld(kind="peng", tile=tile, from_seat=self.turn))
        player.waits = []
        self.turn = seat
        return [Used(seat, Peng(tile=tile)), Asked("turn", {seat: self.prompt(seat)})]

    def _kong(self, seat: int, tile: str, kind: GangKind) -> list[Signal]:
        player = self.players[seat]
        player.hand = [held for held in player.hand if held != tile]
        if kind == "added":
            place = [meld.tile for meld in player.melds].index(tile)
            kong = player.melds[place] = replace(player.melds[place], kind=kind)
        else:
            kong = Meld(kind=kind, tile=tile, from_seat=self.turn if kind == "exposed" else None)
            player.melds.append(kong)
        _update_waits(player)
        self.kong_payments += scoring.pay_for_kong(seat, kind, kong.from_seat, just_drawn=tile == self.drawn)
        used = Used(seat, Gang(tile=tile, kind=kind), _MASKED_KONG if kind == "concealed" else None)
        return [used, self._draw(seat, kong)]

    def _win_on(self, window: Window, seats: list[int]) -> list[Signal]:
        wins = [self._claimed_win(window, seat) for seat in seats]
        # Several seats may win on one tile, so it joins no hand: it lies last among its giver's discards.
        if window.on == "addedKong":
            robbed = self.players[self.turn]
            robbed.hand.remove(window.tile)
            robbed.discards.append(window.tile)
            _update_waits(robbed)
            self.last_discarder = self.turn
        uses = [Used(seat, window.hu()) for seat in seats]
        return [uses[0] if len(uses) == 1 else UsedTogether(uses), self._settle(wins)]

    def _settle(self, wins: list[WinningHand]) -> Settled:
        kong = self.after_kong
        kong_from = kong.from_seat if kong and kong.kind == "exposed" else None
        for_wins = [payment for win in wins for payment in scoring.pay_for_win(win, kong_from)]
        self.wins, self.drawn = wins, None
        result = result_of(self)
        payments = self.kong_payments + for_wins if wins else []
        return Settled([win.seat for win in wins], payments, self.open_hands(), result, result.next_dealer)


def _update_waits(player: Player) -> None:
    player.waits = hands.waits(count(player.hand))
    for meld in player.melds:
        # A seat can't wait on a tile if its own hand and melds have all four.
        if meld.tile in player.waits and (meld.kind != "peng" or meld.tile in player.hand):
            player.waits.remove(meld.tile)
