"""The Doudizhu engine beside RLCard's, in one process and by CPU time: `python -m benchmarks.doudizhu_engine`.

Every batch is newly dealt, and the first counts like the rest, so no cache has seen its hands. Each side gets its
input in its own format, made beforehand. Our games also bid, score and make every signal; RLCard's do not bid.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from types import SimpleNamespace

from rlcard.games.base import Card
from rlcard.games.doudizhu.game import DoudizhuGame
from rlcard.games.doudizhu.judger import DoudizhuJudger
from rlcard.games.doudizhu.utils import get_gt_cards

from app.games.doudizhu import GAME
from app.games.doudizhu.cards import CARD_IDS
from app.games.doudizhu.counts import count_cards
from app.games.doudizhu.messages import DoudizhuRules
from app.games.doudizhu.plays import Play, legal_plays
from app.games.protocol import Asked, Dealer
from benchmarks.arena.rlcard_agent import letters_of

Batch = tuple[Callable[[], object], Callable[[], object]]
"""The same work for us and for RLCard."""

RULES = DoudizhuRules()


def rlcard_seats(hand: list[str], to_beat: Play) -> tuple[SimpleNamespace, SimpleNamespace]:
    """What `get_gt_cards` reads of the player in turn and of the player to beat."""
    cards = [Card(f"{letter}J", "") if letter in "BR" else Card("S", letter) for letter in letters_of(hand)]
    return SimpleNamespace(current_hand=cards), SimpleNamespace(played_cards=letters_of(to_beat.cards))


def leading(rng: random.Random, size: int) -> Batch:
    hands = [rng.sample(CARD_IDS, 20) for _ in range(size)]
    ours, theirs = list(map(count_cards, hands)), list(map(letters_of, hands))
    return (
        lambda: sum(len(legal_plays(hand)) for hand in ours),
        lambda: sum(len(DoudizhuJudger.playable_cards_from_hand(hand)) for hand in theirs),
    )


def following(rng: random.Random, size: int, singles: bool = False) -> Batch:
    positions = []
    for _ in range(size):
        deck = rng.sample(CARD_IDS, 37)
        leads = [play for play in legal_plays(count_cards(deck[17:])) if not singles or play.kind == "single"]
        kind = rng.choice(sorted({play.kind for play in leads}))
        positions.append((deck[:17], rng.choice([play for play in leads if play.kind == kind])))
    ours = [(count_cards(hand), to_beat) for hand, to_beat in positions]
    theirs = [rlcard_seats(hand, to_beat) for hand, to_beat in positions]
    return (
        lambda: sum(len(legal_plays(hand, to_beat)) for hand, to_beat in ours),
        lambda: sum(len(get_gt_cards(player, other)) - 1 for player, other in theirs),
    )


def our_game(rng: random.Random) -> None:
    state, signals = GAME.start(RULES, Dealer(str(rng.getrandbits(64))), 0)
    while type(asked := signals[-1]) is Asked:
        for seat, prompt in asked.prompts.items():
            _, signals = state.apply(seat, rng.choice(prompt.options))


def rlcard_game(game: DoudizhuGame, rng: random.Random) -> None:
    state, _ = game.init_game()
    while not game.is_over():
        state, _ = game.step(rng.choice(state["actions"]))


def whole_games(rng: random.Random, size: int) -> Batch:
    game = DoudizhuGame()
    game.np_random.seed(rng.getrandbits(32))
    return lambda: [our_game(rng) for _ in range(size)], lambda: [rlcard_game(game, rng) for _ in range(size)]


def compare(name: str, make: Callable[[int], Batch], size: int, batches: int) -> None:
    ours, theirs = [], []
    for _ in range(batches):
        answers = []
        for work, times in zip(make(size), (ours, theirs), strict=True):
            started = time.process_time()
            answers.append(work())
            times.append((time.process_time() - started) / size * 1e6)
        if answers[0] != answers[1]:
            raise SystemExit(f"{name}: the two engines found {answers[0]} and {answers[1]} plays.")
    ratios = [peer / own for own, peer in zip(ours, theirs, strict=True)]
    own, peer, ratio = map(statistics.median, (ours, theirs, ratios))
    print(f"{name:<28}{own:>12.1f}{peer:>12.1f}{ratio:>9.1f}x{ratios[0]:>12.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=9, help="figures are medians of this many (default: 9)")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng, batches = random.Random(arguments.seed), arguments.batches
    print(f"{'CPU µs for each':<28}{'paizhuo':>12}{'RLCard':>12}{'ratio':>10}{'first batch':>13}")
    compare("lead from 20 cards", lambda size: leading(rng, size), 2000, batches)
    compare("follow any kind, 17 cards", lambda size: following(rng, size), 1000, batches)
    compare("follow a single, 17 cards", lambda size: following(rng, size, singles=True), 2000, batches)
    compare("whole random game", lambda size: whole_games(rng, size), 100, batches)


if __name__ == "__main__":
    main()
