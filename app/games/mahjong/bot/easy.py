"""The easy bot: it takes its wins and lowers its shanten, and looks at nothing but its own hand."""

from zlib import crc32

from app.games.actions import PASS, Option
from app.games.mahjong.hands import changed, shanten
from app.games.mahjong.messages import Discard, Gang, Hu, MahjongRound, Peng
from app.games.mahjong.tiles import INDEX, Counts, count
from app.games.protocol import Prompt

_FROM_HAND = {"exposed": 3, "added": 1, "concealed": 4}


def hand_after(counts: Counts, option: Discard | Peng | Gang) -> Counts:
    used = _FROM_HAND[option.kind] if isinstance(option, Gang) else 2 if isinstance(option, Peng) else 1
    return changed(counts, INDEX[str(option.tile)], -used)


def choose(view: MahjongRound, prompt: Prompt) -> Option:
    counts = count(view.hand or ())
    now = shanten(counts)
    for option in prompt.options:
        if (
            isinstance(option, Hu)
            or (isinstance(option, Gang) and shanten(hand_after(counts, option)) <= now)
            or (isinstance(option, Peng) and shanten(hand_after(counts, option)) < now)
        ):
            return option
    # A checksum of the hand settles ties, so that no suit or rank is always the first to go.
    tiebreak = crc32(bytes(counts))
    return min(
        (option for option in prompt.options if isinstance(option, Discard)),
        key=lambda discard: (shanten(hand_after(counts, discard)), crc32(discard.tile.encode(), tiebreak)),
        default=PASS,
    )
