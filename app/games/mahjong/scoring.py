"""推倒胡 scoring: what a winning hand is worth, and who pays whom."""

from collections.abc import Iterator, Sequence

from app.games.mahjong import hands
from app.games.mahjong.messages import GangKind, HuKind, Meld, Pattern, TileSet, WinningHand
from app.games.mahjong.tiles import DRAGONS, WINDS, count, in_order
from app.games.protocol import Payment

SEATS = 4
PLAIN, BIG = 1, 2


def appraise(
    seat: int,
    hand: Sequence[str],
    melds: Sequence[Meld],
    tile: str,
    kind: HuKind,
    from_seat: int | None = None,
    first_discard: bool = False,
) -> WinningHand:
    """The best reading of `hand`, which has `tile` in it and is complete."""
    melded = [
        TileSet(
            kind="pung" if meld.kind == "peng" else "kong",
            tiles=[str(meld.tile)] * (3 if meld.kind == "peng" else 4),
            concealed=meld.kind == "concealed",
        )
        for meld in melds
    ]
    claimed = None if from_seat is None else tile
    sets = max((melded + _as_sets(layout, claimed) for layout in _layouts(hand)), key=lambda sets: len(_patterns(sets)))
    timing: list[Pattern] = ["heavenly"] if kind == "heavenly" else ["earthly"] if first_discard else []
    patterns = timing + _patterns(sets)
    value = BIG if patterns else PLAIN
    return WinningHand(seat=seat, kind=kind, tile=tile, from_seat=from_seat, sets=sets, patterns=patterns, value=value)


def _layouts(hand: Sequence[str]) -> Iterator[list[list[str]]]:
    counts, ordered = count(hand), in_order(hand)
    yield from hands.splits(counts)
    if hands.pairs_shanten(counts) == hands.WON:
        yield [ordered[start : start + 2] for start in range(0, len(ordered), 2)]
    if hands.orphans_shanten(counts) == hands.WON:
        yield [ordered]


def _as_sets(layout: list[list[str]], claimed: str | None) -> list[TileSet]:
    exposed = next((tiles for tiles in layout if claimed in tiles), None)
    return [
        TileSet(
            kind="pair"
            if len(tiles) == 2
            else "orphans"
            if len(tiles) > 3
            else "run"
            if tiles[0] != tiles[1]
            else "pung",
            tiles=tiles,
            concealed=tiles is not exposed,
        )
        for tiles in layout
    ]


def _patterns(sets: list[TileSet]) -> list[Pattern]:
    suits = {tile[1] for part in sets for tile in part.tiles}
    alike = [part for part in sets if part.kind in ("pung", "kong")]
    pungs = {part.tiles[0] for part in alike}
    pairs = [part.tiles[0] for part in sets if part.kind == "pair"]
    found: dict[Pattern, bool] = {
        "fullFlush": len(suits) == 1 and suits != {"z"},
        "allHonors": suits == {"z"},
        "fourConcealedPungs": sum(part.concealed for part in alike) == 4,
        "fourKongs": sum(part.kind == "kong" for part in alike) == 4,
        "bigThreeDragons": pungs >= DRAGONS,
        "bigFourWinds": pungs >= WINDS,
        "littleFourWinds": len(pungs & WINDS) == 3 and pairs[0] in WINDS,
        "sevenPairs": len(pairs) == 7,
        "thirteenOrphans": sets[0].kind == "orphans",
    }
    return [pattern for pattern, holds in found.items() if holds]


def pay_for_win(win: WinningHand, kong_from: int | None) -> list[Payment]:
    """`kong_from` is the seat whose discard made the kong that the winner has just drawn a replacement for."""
    if win.from_seat is not None:
        return _paid(win.seat, win.from_seat, win.value * (6 if win.kind == "robKong" else 1), win.kind)
    return _paid(win.seat, kong_from, win.value * (2 if kong_from is None else 6), win.kind)


def pay_for_kong(seat: int, kind: GangKind, from_seat: int | None, just_drawn: bool) -> list[Payment]:
    if kind == "exposed":
        return _paid(seat, from_seat, 3, "exposedKong")
    if kind == "concealed":
        return _paid(seat, None, 2, "concealedKong")
    return _paid(seat, None, 1, "addedKong") if just_drawn else []


def _paid(payee: int, payer: int | None, amount: int, reason: str) -> list[Payment]:
    """With no `payer`, each other seat pays the amount."""
    payers = [seat for seat in range(SEATS) if seat != payee] if payer is None else [payer]
    return [Payment(payer=seat, payee=payee, amount=amount, reason=reason) for seat in payers]


def next_dealer(dealer: int, wins: Sequence[WinningHand]) -> int:
    if not wins:
        return dealer
    payer = wins[0].from_seat
    return payer if len(wins) > 1 and payer is not None else wins[0].seat
