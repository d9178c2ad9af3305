from copy import deepcopy
from itertools import permutations, product

import pytest

from app.games.mahjong.claims import Claim, decide
from app.games.protocol import Kept, Used, UsedTogether
from tests.games.mahjong.staging import staged

# Seat 0 discards 3p at every table.
CAN_GANG = "333p 159m 159s 2467z"
CAN_ALSO_WIN = "33p 123m 567m 789s 66z"
CAN_DO_ALL = "33345p 234m 678s 55z"
WAITING = ["12p 234m 678m 456s 11z", "24p 345m 999m 123s 22z", "45p 111m 777s 789p 33z"]
TABLES = [
    [CAN_GANG, None, None],
    [WAITING[0], None, CAN_GANG],
    [WAITING[0], CAN_GANG, WAITING[1]],
    [CAN_ALSO_WIN, WAITING[1], None],
    [WAITING[0], WAITING[1], CAN_ALSO_WIN],
    [WAITING[0], CAN_DO_ALL, WAITING[1]],
    WAITING,
]
OFFERS = [[*win, *meld, "pass"] for win in ([], ["hu"]) for meld in ([], ["peng"], ["gang", "peng"]) if win or meld]


def takers(claims):
    decided = decide(claims)
    return decided and [(claim.seat, claim.answer) for claim in decided]


def by_the_rules(answers):
    wins = [(seat, call) for seat, call in enumerate(answers) if call == "hu"]
    return wins or [(seat, call) for seat, call in enumerate(answers) if call != "pass"]


def test_a_window_closes_exactly_when_no_answer_could_change_the_result():
    for asked in range(4):
        for offers in product(OFFERS, repeat=asked):
            if sum("peng" in offer for offer in offers) > 1:
                continue
            for answers in product(*([None, *offer] for offer in offers)):
                still_possible = [[answer] if answer else offer for answer, offer in zip(answers, offers, strict=True)]
                results = [by_the_rules(all_answers) for all_answers in product(*still_possible)]
                certain = results[0] if results.count(results[0]) == len(results) else None
                claims = [Claim(seat, offers[seat], answers[seat]) for seat in range(asked)]
                assert takers(claims) == certain, claims


@pytest.mark.parametrize("others", TABLES)
def test_every_order_of_every_set_of_answers_ends_the_same_way(others):
    asked = staged([None, *others], draws="3p").do("0 discard 3p")
    assert list(asked.hints) == [seat for seat, hand in enumerate(others, 1) if hand]
    for options in product(*(hint.options for hint in asked.hints.values())):
        answers = dict(zip(asked.hints, options, strict=True))
        endings = []
        for order in permutations(answers):
            play = deepcopy(asked)
            for seat in order:
                play.apply(seat, answers[seat])
                if play.signals != [Kept(seat, "claim")]:
                    break
            endings.append((play.signals, play.round))
        assert all(ending == endings[0] for ending in endings)
        first = endings[0][0][0]
        uses = first.uses if isinstance(first, UsedTogether) else [first] if isinstance(first, Used) else []
        calls = [answers[seat].type if seat in answers else "pass" for seat in range(4)]
        assert [(use.seat, use.action.type) for use in uses] == by_the_rules(calls)
