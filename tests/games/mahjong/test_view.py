import pytest

from app.games.actions import PASS
from app.games.mahjong.messages import Gang, Meld, Peng
from app.games.mahjong.tiles import read_tiles
from tests.games.mahjong.staging import STATE, staged

FIRST, BYSTANDER = "147m 147p 147s 1357z", "258m 258p 258s 2467z"
CAN_PENG, CAN_WIN = "33p 369m 369s 12345z", "12p 234m 678m 456s 99p"
IDLE, ALSO_IDLE = "69p 369m 369s 12345z", "19m 169p 19s 123567z"


@pytest.mark.parametrize("viewer", [0, 3, None])
def test_a_window_looks_the_same_whether_empty_open_or_half_answered(viewer):
    def view(second, third, *answers):
        play = staged([FIRST, second, third, BYSTANDER], "3p", resumes=False)
        return play.do("0 discard 3p", *answers).round.view(viewer)

    empty = view(IDLE, ALSO_IDLE)
    assert (empty.phase, empty.turn) == ("claim", None)
    for answers in ([], ["1 peng"], ["1 pass"], ["2 pass"]):
        assert view(CAN_PENG, CAN_WIN, *answers) == empty


def test_a_seat_sees_its_own_held_answer():
    play = staged([FIRST, CAN_PENG, CAN_WIN, BYSTANDER], "3p").do("0 discard 3p")
    assert play.round.view(1).pending is None
    assert play.do("1 peng").round.view(1).pending == Peng(tile="3p")
    assert play.round.view(2).pending is None
    play = staged([FIRST, CAN_PENG, CAN_WIN, BYSTANDER], "3p").do("0 discard 3p", "2 pass")
    assert play.round.view(2).pending == PASS


def test_an_added_kong_shows_only_to_its_seat_until_the_window_closes():
    play = staged([FIRST, CAN_PENG, CAN_WIN, BYSTANDER], "3p 8p 8p 8p 3p")
    play.do("0 discard 3p", "2 pass", "1 peng", "1 discard 1z", "2 discard 8p", "3 discard 8p", "0 discard 8p")
    before = [play.round.view(viewer) for viewer in (0, 3, None)]
    play.do("1 gang")
    for view in before:
        view.phase, view.turn = "claim", None
        assert play.round.view(view.seat) == view
    assert play.round.view(1).pending == Gang(tile="3p", kind="added")
    assert play.do("2 pass").round.view(None).melds[1] == [Meld(kind="added", tile="3p", from_seat=0)]


def test_a_concealed_kong_is_hidden_until_the_round_is_settled():
    play = staged(["7777z 147m 147p 147s", CAN_WIN, None, None], "3p").do("0 gang 7z")
    assert [play.round.view(viewer).melds[0][0].tile for viewer in (0, 1, None)] == ["7z", None, None]
    view = play.do("0 discard 3p", "1 hu").round.view(None)
    assert (view.phase, view.turn, view.melds[0][0].tile, view.result) == ("settled", None, "7z", play.settled.details)


def test_only_a_seat_sees_its_hand_and_its_draw():
    play = staged([CAN_WIN, IDLE, FIRST, BYSTANDER], "1m")
    own, other, spectator = (play.round.view(viewer) for viewer in (0, 1, None))
    assert (own.hand, own.drawn, own.waits) == (read_tiles("1234678m 1299p 456s"), "1m", ["3p"])
    assert (other.drawn, other.waits, spectator.hand, spectator.drawn, spectator.waits) == (None, [], None, None, [])
    assert (spectator.hand_sizes, spectator.wall_count, spectator.turn) == ([14, 13, 13, 13], 83, 0)


def test_a_view_shares_nothing_with_the_round():
    def wreck(value):
        for part in value if isinstance(value, list) else getattr(value, "__dict__", {}).values():
            wreck(part)
        if isinstance(value, list | Meld):
            (value if isinstance(value, list) else vars(value)).clear()

    play = staged(["7777z 147m 147p 147s", CAN_WIN, None, None], "3p").do("0 gang 7z", "0 discard 3p", "1 hu")
    stored = STATE.dump_json(play.round)
    wreck([play.round.view(1), play.round.view(0), play.round.open_hands()])
    assert STATE.dump_json(play.round) == stored
