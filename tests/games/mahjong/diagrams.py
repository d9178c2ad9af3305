"""Plays a sequence diagram, written as text, against a table on a server.

    1 -> peng                    seat 1 posts an action, and gets 204
    1 -> peng : hint_closed      or is refused with that code
    0 3 S <- wait claim          seats 0 and 3 and the spectator get an event
    all <- use 1 peng 3p         everyone does

Between two actions each viewer must get exactly the events that are drawn, in order.
"""

import re

from tests.games.mahjong.staging import stack
from tests.support.client import ok, refusal

VIEWERS = ("0", "1", "2", "3", "S")


def staged_table(api, hands, draws, replacements="", **setup):
    return api.table("mahjong", deck=stack(hands, draws, replacements), **setup)


def action(text):
    return dict(zip(("type", "tile"), text.split(), strict=False))


def in_words(event):
    match event:
        case {"type": "hint", "options": options}:
            drawn = ["drawn", event["drawn"]] if event.get("drawn") else []
            words = ["hint", *dict.fromkeys(option["type"] for option in options), *drawn]
        case {"type": "wait"}:
            words = ["wait", event["reason"], event.get("seat"), "isKeep" if event["isKeep"] else None]
        case {"type": "use", "action": used}:
            words = ["use", event["seat"], used["type"], used["tile"], used.get("kind")]
        case {"type": "multiUse", "uses": uses}:
            words = ["multiUse", *(f"{use['seat']} {use['action']['type']}" for use in uses)]
        case _:
            words = [event["type"], *event.get("scores", ())]
    return " ".join(str(word) for word in words if word is not None)


def heard(table):
    viewers = [*table.seats, table.spectator]
    return {
        name: [in_words(event) for event in viewer.catch_up()] for name, viewer in zip(VIEWERS, viewers, strict=True)
    }


def follows(table, diagram):
    heard(table)
    for step in re.split(r"\n(?=\s*\d ->)", diagram.strip()):
        request, *events = (line.strip() for line in step.splitlines() if line.strip())
        seat, posted, refused = re.fullmatch(r"(\d) -> (.+?)(?: : (\w+))?", request).groups()
        response = table.seats[int(seat)].act(action(posted))
        if refused:
            assert refusal(response) == (409, refused), request
        else:
            assert response.status_code == 204, (request, response.text)
        expected = {name: [] for name in VIEWERS}
        for line in events:
            audience, event = line.split(" <- ")
            for name in VIEWERS if audience.strip() == "all" else audience.split():
                expected[name].append(event)
        assert heard(table) == expected, request


def fast_forward(table, *moves):
    for move in moves:
        ok(table.seats[int(move[0])].act(action(move[2:])))
    return table
