"""How far a hand is from winning (shanten, 向听), and which tiles bring it nearer.

A hand here is the concealed part: 3n+1 tiles, or 3n+2 before a discard. The sets that it is short of are melded.
No hand is counted on to get a fifth copy of a tile.
"""

from collections.abc import Iterator
from operator import itemgetter

from app.games.mahjong.distances import HALF, HONORS, LACKING, SUIT
from app.games.mahjong.tiles import COPIES, INDEX, KINDS, SUITS, Counts

WON, READY = -1, 0
FULL_HAND = 13
ORPHANS = tuple(INDEX[tile] for tile in KINDS if tile[0] in "19" or tile[1] == "z")

_orphan_counts = itemgetter(*ORPHANS)
_DIGITS = bytes.maketrans(bytes(range(5)), b"01234")
# For each suit: its table, and for each of its kinds what one more tile adds to the key.
_STEPS = [
    (table, [(kind, 5 ** (kinds[-1] - kind)) for kind in kinds])
    for table, kinds in zip((SUIT, SUIT, SUIT, HONORS), SUITS, strict=True)
]


def _keys(counts: Counts) -> tuple[int, int, int, int]:
    digits = bytes(counts).translate(_DIGITS)
    return int(digits[:9], 5), int(digits[9:18], 5), int(digits[18:27], 5), int(digits[27:], 5)


def sets_shanten(counts: Counts, sets: int) -> int:
    """Toward `sets` sets and a pair. `counts` may be any part of a hand."""
    m, p, s, z = _keys(counts)
    return LACKING[sets][HALF[SUIT[m]][SUIT[p]]][HALF[SUIT[s]][HONORS[z]]] - 1


def pairs_shanten(counts: Counts) -> int:
    """Toward seven pairs (七对), where four alike are two pairs."""
    return 6 - counts.count(2) - counts.count(3) - 2 * counts.count(4)


def orphans_shanten(counts: Counts) -> int:
    """Toward thirteen orphans (十三幺)."""
    held = _orphan_counts(counts)
    return int(held.count(0) - (max(held) > 1))


def shanten(counts: Counts) -> int:
    """Tiles to change before the hand is ready: `READY` is 0 and `WON` is -1."""
    size = sum(counts)
    by_sets = sets_shanten(counts, size // 3)
    return by_sets if size < FULL_HAND else min(by_sets, pairs_shanten(counts), orphans_shanten(counts))


def _steps_for_sets(counts: Counts, sets: int, by: int) -> list[int]:
    keys = m, p, s, z = _keys(counts)
    profiles = SUIT[m], SUIT[p], SUIT[s], HONORS[z]
    halves = HALF[profiles[0]][profiles[1]], HALF[profiles[2]][profiles[3]]
    wanted = LACKING[sets][halves[0]][halves[1]] - (by > 0)
    impossible = COPIES if by > 0 else 0
    kinds = []
    for suit, (table, steps) in enumerate(_STEPS):
        key, with_neighbor, with_other_half = keys[suit], HALF[profiles[suit ^ 1]], LACKING[sets][halves[suit < 2]]
        for kind, step in steps:
            if counts[kind] != impossible and with_other_half[with_neighbor[table[key + by * step]]] == wanted:
                kinds.append(kind)
    return kinds


def useful_for_sets(counts: Counts, sets: int) -> list[int]:
    """The kinds that lower `sets_shanten`."""
    return _steps_for_sets(counts, sets, 1)


def spare_for_sets(counts: Counts, sets: int) -> list[int]:
    """The kinds that can go without raising `sets_shanten`."""
    return _steps_for_sets(counts, sets, -1)


def useful_for_pairs(counts: Counts) -> list[int]:
    return [kind for kind, held in enumerate(counts) if held % 2]


def useful_for_orphans(counts: Counts) -> list[int]:
    has_pair = max(_orphan_counts(counts)) > 1
    return [kind for kind in ORPHANS if not (has_pair and counts[kind])]


def useful_tiles(counts: Counts) -> list[int]:
    """The kinds that lower the shanten of 3n+1 tiles (进张), in order."""
    size = sum(counts)
    if size < FULL_HAND:
        return useful_for_sets(counts, size // 3)
    by_sets, by_pairs, by_orphans = sets_shanten(counts, 4), pairs_shanten(counts), orphans_shanten(counts)
    best = min(by_sets, by_pairs, by_orphans)
    useful = useful_for_sets(counts, 4) if by_sets == best else []
    useful += useful_for_pairs(counts) if by_pairs == best else []
    useful += useful_for_orphans(counts) if by_orphans == best else []
    return sorted(set(useful))


def waits(counts: Counts) -> list[str]:
    """The tiles that complete 3n+1 tiles (听牌)."""
    return [KINDS[kind] for kind in useful_tiles(counts)] if shanten(counts) == READY else []


def changed(counts: Counts, kind: int, by: int) -> Counts:
    after = counts.copy()
    after[kind] += by
    return after


def after_each_discard(counts: Counts) -> Iterator[tuple[int, Counts]]:
    return ((kind, changed(counts, kind, -1)) for kind, held in enumerate(counts) if held)


def splits(counts: Counts) -> Iterator[list[list[str]]]:
    """Every way to lay out 3n+2 tiles as sets and, last, a pair."""
    for kind, held in enumerate(counts):
        if held >= 2:
            for sets in _into_sets(changed(counts, kind, -2), 0):
                yield [*sets, [KINDS[kind]] * 2]


def _into_sets(counts: Counts, start: int) -> Iterator[list[list[str]]]:
    lowest = next((kind for kind in range(start, len(KINDS)) if counts[kind]), None)
    if lowest is None:
        yield []
        return
    starts_run = lowest < INDEX["1z"] and lowest % 9 < 7
    for kinds in [[lowest] * 3] + [[lowest, lowest + 1, lowest + 2]] * starts_run:
        rest = counts.copy()
        for kind in kinds:
            rest[kind] -= 1
        if min(rest) >= 0:
            for sets in _into_sets(rest, lowest):
                yield [[KINDS[kind] for kind in kinds], *sets]
