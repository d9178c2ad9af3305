import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.errors import RefusedError
from app.games.doudizhu.cards import CARD_IDS, CARDS, POINTS, doudizhu_card_face
from app.games.doudizhu.reading import read_cards, read_deck

FUZZ = settings(derandomize=True, deadline=None, database=None, max_examples=300)


@pytest.mark.parametrize(
    ("spellings", "cards"),
    [
        (
            ["3334", "3 3 3 4", "3,3, 3，4", "３３３４", "3、3、3、4", "333+4", [3, 3, 3, 4], ["333", 4.0], 3334],
            "3 3 3 4",
        ),
        (["10JQKA", "tjqka", "１０ＪＱＫＡ", " 10\tj\nq\u3000k a ", [10, "j", "Q", "k", "A"]], "10 J Q K A"),
        (["♠3", "3♠", "♠️3", "♤3", "黑桃3", "黑桃 3", "3 ♠", "DDZ-♠-3", "ddz-♠️-3", "\ufeff♠-3\u200b"], "ddz-♠-3"),
        (["♥10♦j", "10♥J♦", "红桃T 方块J", "❤️10,J♦", "♥ 10 ♦ J", "ddz-♥-10ddz-♦-j"], "ddz-♥-10 ddz-♦-J"),
        (["SJ BJ", "sjbj", "小王大王", "王炸", ["小王", "大鬼"], "ddz-sj,ddz-bj"], "SJ BJ"),
        (["♠J J SJ", "♠JJSJ", "J♠ jsj"], "ddz-♠-J J SJ"),
        (["", [], " , "], ""),
    ],
)
def test_spellings(spellings, cards):
    for typed in spellings:
        assert read_cards(typed) == cards.split(), typed


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        *(
            (text, "does not read")
            for text in ["1", "11", "0", "王", "♠", "♠SJ", "3-7", "3 ♠ 4", "3\0", "\ud800", [14]]
        ),
        *((value, "a card is a string") for value in [[True], [None], [["3"]], {"3": 1}, [3.5], [-3], [10**400]]),
        ([float("nan")], "a card is a string"),
        ("3♠4", "either neighbour"),
        (["3"] * 55, "only 54"),
        ("3" * 55, "only 54"),
        (" " * 1001, "at most 1000"),
    ],
    ids=ascii,
)
def test_what_does_not_read_says_why(typed, why):
    with pytest.raises(ValueError, match=why):
        read_cards(typed)


cardlike = st.lists(st.sampled_from([*"♠♥♣♦0123456789TJQKASBj -,\ufe0f", "ddz-", "黑桃", "大王"])).map("".join)
anything = st.one_of(cardlike, st.text(st.characters()), st.integers(), st.floats(), st.booleans(), st.none())


@FUZZ
@given(anything | st.lists(anything, max_size=4))
def test_any_input_gives_cards_or_a_message_that_can_be_sent(typed):
    try:
        cards = read_cards(typed)
    except ValueError as error:
        message = str(error)
    else:
        assert set(cards) <= set(POINTS)
        assert read_cards(" ".join(cards)) == read_cards("".join(cards)) == cards
        return
    assert message.isprintable()
    assert len(message) < 500


@FUZZ
@given(st.lists(st.sampled_from(CARD_IDS[:52]), max_size=20), st.sampled_from(["", " ", "，", ", "]), st.booleans())
def test_faces_read_back_as_their_cards(ids, separator, suit_last):
    faces = [doudizhu_card_face(CARDS[card]) for card in ids]
    text = separator.join(face[1:] + face[0] if suit_last else face for face in faces)
    assert read_cards(text) == read_cards(text.lower()) == ids


def test_a_deck_may_mix_suits_and_bare_ranks():
    deck = read_deck("3 ♠3 33" + "".join(rank * 4 for rank in "456789TJQKA2") + "小王 大王")
    assert deck == ["ddz-♥-3", "ddz-♠-3", *CARD_IDS[2:]]


@pytest.mark.parametrize(
    ("deck", "why"),
    [
        (CARD_IDS[1:-1], "Missing: ♠3 BJ"),
        ((*CARD_IDS[:-1], "♠3"), "♠3 comes more often"),
        ((*CARD_IDS[:-1], "SJ"), "SJ comes more often"),
        ((*CARD_IDS[:-1], "5m"), "'5M' does not read"),
    ],
)
def test_a_wrong_deck_is_refused(deck, why):
    with pytest.raises(RefusedError, match=why) as caught:
        read_deck(list(deck))
    assert caught.value.code == "invalid_request"
