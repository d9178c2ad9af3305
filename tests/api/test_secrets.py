"""Two deals that differ only in what a viewer may not know look the same to that viewer, byte for byte."""

import random
from collections import Counter

import pytest

from app.games.registry import GAMES
from tests.support.client import Api, ok
from tests.support.server import Server

PASS = {"type": "pass"}
TILES_SHOWN = {"discard": 1, "peng": 2, "exposed": 3, "added": 1, "concealed": 4}
NEVER_LEGAL = [
    {"type": "play", "cards": ["ddz-SJ", "ddz-♠-3"]},
    {"type": "play", "cards": ["ddz-♥-2", "ddz-♦-9", "ddz-♣-K"]},
    {"type": "rob"},
    {"type": "gang", "kind": "exposed", "tile": "7z"},
]


def rigged_deck(game, rng):
    """In Mahjong, a narrow range of tiles goes first, so that claims are common."""
    cards = list(GAMES[game].cards)
    split = 84 if game == "mahjong" else len(cards)
    return rng.sample(cards[:split], split) + rng.sample(cards[split:], len(cards) - split)


class Run:
    """A table, and all that one viewer can get out of it."""

    def __init__(self, api, game, deck, viewer):
        rules = {"doubling": True} if game == "doudizhu" else {}
        self.table = api.table(game, deck=deck, seed="same", rules=rules, listed=True, advice=True)
        self.viewer = viewer
        self.eyes = [self.table.spectator, self.table.host] if viewer is None else [self.table.seats[viewer]]
        self.seen, self.script = [], []

    def hints(self):
        return {seat: hint for seat in self.table.seats if (hint := seat.view()["hint"])}

    def look(self):
        replies = []
        for eye in self.eyes:
            replies += [eye.request("GET", route) for route in ("", "/events", "/rounds/1", "/rounds/1/replay")]
            replies.append(eye.request("GET", "/advice"))
            latest = replies[-5].json()["lastEventId"]
            tries = [{"hintId": latest, **action} for action in NEVER_LEGAL] + [{"hintId": latest + 1, **PASS}]
            replies += [eye.request("POST", "/actions", json=body) for body in tries]
        listed = ok(self.table.api.get("/v1/tables", params={"limit": 1}))["tables"]
        return [text.replace(self.table.id, "") for text in [str(listed), *(reply.text for reply in replies)]]

    def answer_together(self, chosen):
        """Passes come first and the viewer last, so that it never hears `isKeep`, the one thing it may learn."""
        hints = self.hints()
        order = sorted(hints, key=lambda seat: (seat.number == self.viewer, seat.number in chosen))
        for seat in order:
            before = self.look() if len(order) > 1 and seat is not order[-1] else None
            if seat.view()["hint"] == hints[seat]:
                ok(seat.act(chosen.get(seat.number, PASS), hints[seat]["id"]))
                if seat.view()["lastEventId"] == hints[seat]["id"] + 1 and seat.last("wait")["isKeep"]:
                    assert self.look() == before


def is_claim(hints):
    return any("tile" in hint for hint in hints.values())


def choose(seat, hint, rng):
    options = [option for option in hint["options"] if option["type"] != "hu" and len(option.get("cards", "")) < 3]
    melds = [option for option in options if option["type"] in ("peng", "gang", "bid")]
    option = rng.choice(melds if melds and rng.random() < 0.8 else options)
    if option["type"] != "play":
        return option
    hand = seat.view()["round"]["hand"]
    held = [card for card in hand if card.rpartition("-")[2] in option["cards"]]
    return option | {"cards": rng.sample(held, len(option["cards"]))}


def play_at_random(run, rng, turns):
    """Writes a script of turns, each with the claim that followed it, if any."""
    for turn in range(turns):
        chosen = {seat.number: choose(seat, hint, rng) for seat, hint in run.hints().items()}
        run.answer_together(chosen)
        hints = run.hints()
        claims = {seat.number: choose(seat, hint, rng) for seat, hint in hints.items()} if is_claim(hints) else {}
        run.script.append((chosen, {number: action for number, action in claims.items() if action != PASS}))
        finish_turn(run, turn)


def finish_turn(run, turn):
    if is_claim(run.hints()):
        run.answer_together(run.script[turn][1])
    if turn % 3 == 0:
        run.seen.append(run.look())


def hidden_cards(run, deck):
    history = run.table.spectator.view()["round"]["history"]
    shown = {card for move in history for card in move["action"].get("cards", ())}
    return [place for place in range(51) if place // 17 != run.viewer and deck[place] not in shown]


def hidden_tiles(run, deck):
    held, wall = [list(range(13 * seat, 13 * seat + 13)) for seat in range(4)], list(range(52, 136))
    run.table.spectator.catch_up()
    previous = "pass"
    for event in run.table.spectator.events:
        if event["type"] == "use":
            previous = event["action"]["type"]
        elif event["type"] == "wait" and event["reason"] == "turn" and previous != "peng":
            held[event["seat"]].append(wall.pop(-1 if previous == "gang" else 0))
    hidden = wall
    for seat in run.table.seats:
        seat.catch_up()
        shown = Counter()
        for action in (
            event["action"] for event in seat.events if event["type"] == "use" and event["seat"] == seat.number
        ):
            shown[action["tile"]] += TILES_SHOWN[action.get("kind", action["type"])]
        for place in held[seat.number] if seat.number != run.viewer else ():
            shown[deck[place]] -= 1
            hidden += [place] if shown[deck[place]] < 0 else []
    return hidden


@pytest.fixture(scope="module")
def own_api(new_database, tmp_path_factory):
    """The newest listed table must be the test's own."""
    server = Server(tmp_path_factory.mktemp("secrets"), new_database()).start()
    with Api(server.url) as api:
        yield api
    server.kill()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("viewer", [None, 0, 1, 2])
@pytest.mark.parametrize(("game", "hidden"), [("doudizhu", hidden_cards), ("mahjong", hidden_tiles)])
def test_what_is_hidden_changes_nothing_that_a_viewer_gets(own_api, game, hidden, viewer, seed):
    rng = random.Random(f"{game} {viewer} {seed}")
    deck = rigged_deck(game, rng)
    first = Run(own_api, game, deck, viewer)
    play_at_random(first, rng, turns=16)

    places, other_deck = hidden(first, deck), list(deck)
    for place, source in zip(places, rng.sample(places, len(places)), strict=True):
        other_deck[place] = deck[source]
    second = Run(own_api, game, other_deck, viewer)
    second.script = first.script
    for turn, (chosen, _) in enumerate(first.script):
        second.answer_together(chosen)
        finish_turn(second, turn)

    assert other_deck != deck
    assert second.seen == first.seen


@pytest.mark.parametrize("setup", [{}, {"seed": "do-not-tell", "rounds": 2}])
def test_the_seed_of_a_round_in_play_is_nowhere_to_be_had(api, setup):
    table = api.table(listed=True, **setup)
    heard = [str(table.created), api.get("/v1/tables").text]
    for _ in range(10):
        table.step()
    for viewer in (table.host, table.spectator, *table.seats):
        heard += [viewer.request("GET", route).text for route in ("", "/events", "/rounds/1", "/rounds/1/replay")]
    secret = (table.play_round()["seed"] or "do-not-tell").split(":")[0]
    assert not any(secret in text for text in heard)
