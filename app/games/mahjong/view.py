"""What each viewer may know of a round, built up field by field."""

from copy import deepcopy

from app.games.actions import Pass
from app.games.mahjong.messages import Gang, Hu, LastDiscard, MahjongResult, MahjongRound, Meld, Peng
from app.games.mahjong.scoring import next_dealer
from app.games.mahjong.state import Player, State


def view_of(state: State, seat: int | None) -> MahjongRound:
    players, settled, discarder = state.players, state.wins is not None, state.last_discarder
    own = None if seat is None else players[seat]
    return MahjongRound(
        phase="settled" if settled else "claim" if state.window else "turn",
        dealer=state.dealer,
        turn=None if settled or state.window else state.turn,
        wall_count=len(state.wall),
        hand_sizes=[len(player.hand) for player in players],
        melds=[_melds(player, settled or player is own) for player in players],
        discards=[player.discards.copy() for player in players],
        last_discard=None if discarder is None else LastDiscard(seat=discarder, tile=players[discarder].discards[-1]),
        seat=seat,
        hand=own.hand.copy() if own else None,
        drawn=state.drawn if seat == state.turn else None,
        waits=own.waits.copy() if own else [],
        passed_value=own.passed_value if own else 0,
        pending=_pending(state, seat),
        result=result_of(state) if settled else None,
    )


def result_of(state: State) -> MahjongResult:
    wins = deepcopy(state.wins or [])
    melds = [_melds(player, True) for player in state.players]
    return MahjongResult(wins=wins, melds=melds, next_dealer=next_dealer(state.dealer, wins))


def _melds(player: Player, show_concealed: bool) -> list[Meld]:
    return [
        Meld(
            kind=meld.kind,
            tile=meld.tile if show_concealed or meld.kind != "concealed" else None,
            from_seat=meld.from_seat,
        )
        for meld in player.melds
    ]


def _pending(state: State, seat: int | None) -> Peng | Gang | Hu | Pass | None:
    window = state.window
    if window is None:
        return None
    if seat == state.turn and window.on == "addedKong":
        return Gang(tile=window.tile, kind="added")
    claim = window.claim_of(seat)
    return window.option(claim.answer) if claim and claim.answer else None
