import random
from collections import Counter

import pytest
from rlcard.games.doudizhu.judger import DoudizhuJudger
from rlcard.games.doudizhu.utils import ACTION_2_ID, get_gt_cards

from app.games.doudizhu.cards import CARD_IDS
from app.games.doudizhu.counts import FULL_DECK, count_cards, ranks_of
from app.games.doudizhu.plays import BOMBS, beats, classify, legal_plays
from benchmarks.arena.rlcard_agent import letters_of
from benchmarks.doudizhu_engine import rlcard_seats
from tests.games.doudizhu.driver import counts, play


@pytest.fixture(scope="module")
def by_kind():
    plays = {}
    for each in legal_plays(FULL_DECK):
        plays.setdefault(each.kind, []).append(each)
    return plays


def positions(by_kind, number):
    """Hands built around a play of any kind, since random hands seldom hold the rare ones, and a play to beat."""
    rng = random.Random(7)
    for _ in range(number):
        core = rng.choice(by_kind[rng.choice(list(by_kind))])
        hand = core.cards + rng.sample(ranks_of(FULL_DECK - core.counts), rng.randint(0, 20 - len(core.cards)))
        same_size = [other for other in rng.choices(by_kind[core.kind], k=20) if other.length == core.length]
        yield hand, rng.choice([*same_size[:3], rng.choice(by_kind[rng.choice(list(by_kind))])])


def texts(plays):
    return sorted(letters_of(each.cards) for each in plays)


def test_there_are_27471_plays(by_kind):
    assert {kind: len(plays) for kind, plays in by_kind.items()} == {
        "single": 15,
        "pair": 13,
        "trio": 13,
        "trioSingle": 182,
        "trioPair": 156,
        "straight": 36,
        "pairChain": 52,
        "airplane": 45,
        "airplaneSingles": 21_822,
        "airplanePairs": 2_939,
        "fourSingles": 1_326,
        "fourPairs": 858,
        "bomb": 13,
        "rocket": 1,
    }
    assert texts(each for plays in by_kind.values() for each in plays) == sorted(set(ACTION_2_ID) - {"pass"})


def test_legal_plays_agree_with_rlcard(by_kind):
    for hand, to_beat in positions(by_kind, 600):
        leads = legal_plays(count_cards(hand))
        assert texts(leads) == sorted(DoudizhuJudger.playable_cards_from_hand(letters_of(hand))), hand
        answers = legal_plays(count_cards(hand), to_beat)
        assert texts(answers) == sorted(get_gt_cards(*rlcard_seats(hand, to_beat))[1:]), (hand, to_beat)
        assert answers == [lead for lead in leads if beats(lead, to_beat)]


def test_nothing_else_is_a_play():
    rng, found = random.Random(3), Counter()
    for _ in range(20_000):
        # Cards of a few neighbouring ranks are near misses.
        start = rng.randrange(50)
        window = CARD_IDS[start : start + rng.randint(4, 28)]
        cards = rng.sample(window, rng.randint(0, len(window)))
        is_play = classify(count_cards(cards)) is not None
        assert is_play == (letters_of(cards) in ACTION_2_ID), cards
        found[is_play] += 1
    assert min(found.values()) > 2000


def test_plays_come_weakest_first_and_bombs_last(by_kind):
    for hand, _ in positions(by_kind, 200):
        plays, strongest = legal_plays(count_cards(hand)), {}
        assert plays == sorted(plays, key=lambda each: (each.kind in BOMBS, each.kind == "rocket"))
        for each in plays:
            assert strongest.get((each.kind, each.length), (0, 0)) < (each.point, each.counts)
            strongest[each.kind, each.length] = (each.point, each.counts)


@pytest.mark.parametrize(
    ("cards", "kind"),
    [
        ("10JQKA", "straight"),
        ("JQKA2", None),
        ("3456", None),
        ("3344", None),
        ("KKAA22", None),
        ("AAA222", None),
        ("333 SJ", "trioSingle"),
        ("333 SJ BJ", None),
        ("3333 SJ BJ", None),
        ("3333 44", "fourSingles"),
        ("3333 4444", None),
        ("333444 55", "airplaneSingles"),
        ("333444 5555", None),
        ("333444555 666", "airplane"),
        ("333444555 777", "airplaneSingles"),
        ("QQQKKKAAA 222", "airplaneSingles"),
        ("333444555666 777 9", None),
        ("333444555666 8888", None),
        ("333444555666777888999", None),
        ("", None),
    ],
)
def test_edges_of_the_kinds(cards, kind):
    assert getattr(play(cards), "kind", None) == kind


@pytest.mark.parametrize(
    ("higher", "lower"),
    [("2", "A"), ("BJ", "SJ"), ("4443", "3332"), ("3333", "2222 AK"), ("4444", "3333"), ("SJ BJ", "2222")],
)
def test_what_beats(higher, lower):
    assert beats(play(higher), play(lower))
    assert not beats(play(lower), play(higher))


@pytest.mark.parametrize(("one", "other"), [("33", "2"), ("456789", "34567"), ("3334", "3335"), ("SJ BJ", "SJ BJ")])
def test_what_does_not_compare(one, other):
    assert not beats(play(one), play(other))
    assert not beats(play(other), play(one))


def test_a_play_lists_its_body_first_and_is_made_once():
    assert play("3 K 999 888").cards == ["8", "8", "8", "9", "9", "9", "3", "K"]
    assert legal_plays(counts("55 7"), play("33"))[0] is play("55")
