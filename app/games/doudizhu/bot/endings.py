"""Works out endings (残局): a run of plays that nobody can stop, or a search over every way the last cards can lie."""

from collections.abc import Iterator
from itertools import islice
from math import comb

from app.games.actions import Option
from app.games.doudizhu.bot.board import BOTTOM, HOLDER, LEFT, TURN, are_enemies, unseen_cards
from app.games.doudizhu.counts import JOKERS, Counts, at_least, count_cards, holds, size_of
from app.games.doudizhu.plays import PATTERNS, Play, classify, legal_plays

MAX_RUN_CARDS = 14
MAX_RUN_STEPS = 60
MAX_ENDING_CARDS = 18
MAX_LAYOUTS = 60
MAX_SEARCH_STEPS = 2000
CLEARLY_BETTER = 0.12
"""The search sees every hand, so it flatters moves that need a guess later. Small gains are not believed."""

Hands = tuple[Counts, ...]


class _OutOfStepsError(Exception):
    pass


def sure_win(board: list[int], hand: Counts, options: list[Option]) -> Option | None:
    """The first option that starts a run to an empty hand, in which no play but the last can be beaten."""
    if board[LEFT + board[TURN]] > MAX_RUN_CARDS:
        return None
    unseen = unseen_cards(board, hand)
    longest = max(board[LEFT + role] for role in range(3) if are_enemies(role, board[TURN]))
    starts = [play for play in options if isinstance(play, Play) and not _may_be_beaten(play, unseen, longest)]
    if not starts:
        return None
    safe = [play.counts for play in legal_plays(hand) if not _may_be_beaten(play, unseen, longest)]
    tried: set[Counts] = set()

    def runs_out(rest: Counts) -> bool:
        if classify(rest):
            return True
        if rest in tried or len(tried) >= MAX_RUN_STEPS:
            return False
        tried.add(rest)
        return any(holds(rest, cards) and runs_out(rest - cards) for cards in safe)

    return next((play for play in starts if runs_out(hand - play.counts)), None)


def _may_be_beaten(play: Play, unseen: Counts, hand_size: int) -> bool:
    if play.kind == "rocket":
        return False
    if hand_size >= 2 and holds(unseen, JOKERS):
        return True
    if play.kind != "bomb" and hand_size >= 4 and at_least(unseen, 4):
        return True
    if hand_size < len(play.cards):
        return False
    # Asking about the body alone spares listing every kicker.
    body = classify(count_cards(play.cards[: PATTERNS[play.kind].width * play.length]))
    return any(body and answer.kind == body.kind for answer in legal_plays(unseen, body))


def solve(board: list[int], hand: Counts, to_beat: Play | None, options: list[Option]) -> Option | None:
    """An option that wins clearly more layouts of the hidden cards than the first does, if the ending is small."""
    if sum(board[LEFT : LEFT + 3]) > MAX_ENDING_CARDS:
        return None
    layouts = list(islice(layouts_of(board, hand), MAX_LAYOUTS + 1))
    if len(layouts) > MAX_LAYOUTS:
        return None
    search, role = Search(MAX_SEARCH_STEPS), board[TURN]
    margin = CLEARLY_BETTER * sum(ways for _, ways in layouts)
    best, allowed = None, float("inf")
    try:
        for option in options:
            play, lost = option if isinstance(option, Play) else None, 0
            for hands, ways in layouts:
                lost += ways * (search.landlord_wins_if(hands, role, to_beat, board[HOLDER], play) != (role == 0))
                if lost > allowed:
                    break
            else:
                best, allowed = option, lost - (margin if best is None else 1)
                if allowed < 0:
                    break
    except _OutOfStepsError:
        pass
    return best


def layouts_of(board: list[int], hand: Counts) -> Iterator[tuple[Hands, int]]:
    """Each way that the unseen ranks can lie, by role, and how many deals of the real cards give it."""
    role = board[TURN]
    first, second = (other for other in range(3) if other != role)
    unseen = unseen_cards(board, hand)
    known = board[BOTTOM] if first == 0 else 0
    for drawn, ways in _draws(unseen - known, board[LEFT + first] - size_of(known)):
        hands = {role: hand, first: known + drawn, second: unseen - known - drawn}
        yield (hands[0], hands[1], hands[2]), ways


def _draws(pool: Counts, size: int) -> Iterator[tuple[Counts, int]]:
    if size == 0:
        yield 0, 1
    elif size <= size_of(pool):
        shift = (pool.bit_length() - 1) // 4 * 4
        copies = pool >> shift
        for taken in range(min(copies, size) + 1):
            for drawn, ways in _draws(pool - (copies << shift), size - taken):
                yield drawn + (taken << shift), ways * comb(copies, taken)


class Search:
    """Best play by all three with open hands, within a number of steps."""

    def __init__(self, steps: int) -> None:
        self._steps = steps
        self._known: dict[tuple[Hands, int, Counts, int], bool] = {}

    def landlord_wins_if(self, hands: Hands, role: int, to_beat: Play | None, holder: int, play: Play | None) -> bool:
        """`role` makes the play, or with None passes."""
        following = (role + 1) % 3
        if play:
            if hands[role] == play.counts:
                return role == 0
            hands, to_beat, holder = (*hands[:role], hands[role] - play.counts, *hands[role + 1 :]), play, role
        elif following == holder:
            to_beat = None
        key = hands, following, to_beat.counts if to_beat else 0, holder
        if (known := self._known.get(key)) is None:
            known = self._known[key] = self._landlord_wins(hands, following, to_beat, holder)
        return known

    def _landlord_wins(self, hands: Hands, role: int, to_beat: Play | None, holder: int) -> bool:
        self._steps -= 1
        if self._steps < 0:
            raise _OutOfStepsError
        wanted = role == 0
        plays = legal_plays(hands[role], to_beat)
        for play in plays:
            if play.counts == hands[role]:
                return wanted
        for play in plays if to_beat else reversed(plays):
            if self.landlord_wins_if(hands, role, to_beat, holder, play) == wanted:
                return wanted
        return self.landlord_wins_if(hands, role, to_beat, holder, None) if to_beat else not wanted
