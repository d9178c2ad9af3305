"""The OpenAPI document's examples of requests, events and problems."""

import json
from typing import Any

from app.api.problems import MEDIA_TYPE, problem_reply
from app.errors import Code, RefusedError

_REQUESTS: dict[str, dict[str, dict[str, Any]]] = {
    "createTable": {
        "Doudizhu against two bots": {"game": "doudizhu", "seed": "demo", "bots": 2, "turnSeconds": None},
        "Mahjong against three bots": {"game": "mahjong", "seed": "demo", "bots": 3, "turnSeconds": None},
        "Friends, with house rules": {"game": "doudizhu", "rounds": 6, "rules": {"bidding": "rob", "doubling": True}},
    },
    "joinTable": {
        "Any seat": {"name": "小明"},
        "One seat, not ready yet": {"name": "小红", "seat": 1, "ready": False},
    },
    "addBot": {"Any seat": {}, "One seat": {"seat": 2}},
    "ready": {"Ready": {}, "With your own randomness": {"entropy": "k3Zq-81xw"}},
    "setAutoplay": {"On": {"on": True}, "Off": {"on": False}},
    "quickMatch": {"Doudizhu": {"game": "doudizhu", "name": "小明"}},
    "act": {
        "Bid": {"hintId": 5, "type": "bid", "points": 3},
        "Play by rank": {"hintId": 8, "type": "play", "cards": ["6", "6", "6", "4"]},
        "Play these very cards": {"hintId": 8, "type": "play", "cards": ["ddz-♠-9", "ddz-♥-9"]},
        "Discard": {"hintId": 6, "type": "discard", "tile": "6z"},
        "Peng": {"hintId": 12, "type": "peng"},
        "Pass": {"hintId": 5, "type": "pass"},
    },
    "listPlays": {"Lead": {"hand": "3 3 3 4 5 6 7"}, "Follow": {"hand": "3 3 K K SJ BJ", "toBeat": "9 9"}},
    "analyzeHand": {"Ready hand": {"tiles": "123m 456p 789s 11z 46m"}},
}

_SOON = "2027-01-02T12:00:30Z"
_PAIR = {"type": "play", "kind": "pair"}
_HU = {"type": "hu", "tile": "5m", "kind": "discard"}
_SEAT = {"seat": 0, "name": "小明", "bot": False, "ready": True, "autoplay": False, "left": False}
_EVENTS: list[dict[str, Any]] = [
    {"id": 3, "type": "seat", "change": "joined", **_SEAT},
    {"id": 4, "type": "deal", "round": 1, "firstSeat": 0, "commitment": None},
    {"id": 5, "type": "landlord", "seat": 1, "bottom": ["ddz-♦-5", "ddz-♠-10", "ddz-♦-4"], "bid": 3},
    {"id": 6, "type": "hint", "options": [{**_PAIR, "cards": ["9", "9"]}, {"type": "pass"}], "deadline": _SOON},
    {"id": 7, "type": "use", "seat": 0, "action": {**_PAIR, "cards": ["ddz-♠-9", "ddz-♥-9"]}, "auto": False},
    {"id": 8, "type": "wait", "reason": "turn", "seat": 1, "isKeep": False, "deadline": _SOON},
    {"id": 9, "type": "hint", "options": [_HU, {"type": "pass"}], "tile": "5m", "deadline": None},
    {"id": 10, "type": "wait", "reason": "claim", "isKeep": True},
    {"id": 11, "type": "multiUse", "uses": [{"seat": seat, "action": _HU, "auto": False} for seat in (1, 2)]},
    {
        "id": 73,
        "type": "settle",
        "round": 1,
        "names": ["小明", "Bot 1", "Bot 2"],
        "winners": [1],
        "scores": [-3, 6, -3],
        "totals": [-3, 6, -3],
        "hands": [["ddz-♥-4"], [], ["ddz-♥-3", "ddz-♣-K"]],
        "payments": [{"payer": payer, "payee": 1, "amount": 3, "reason": "landlordWon"} for payer in (0, 2)],
        "details": {
            "game": "doudizhu",
            "landlord": 1,
            "landlordWon": True,
            "bid": 3,
            "bombs": 0,
            "spring": None,
            "multiplier": 1,
            "doubles": [False, False, False],
        },
        "seed": "demo",
        "commitment": None,
        "nextCommitment": None,
    },
    {"id": 74, "type": "end", "totals": [-3, 6, -3], "reason": "completed"},
    {"type": "clock", "now": "2027-01-02T12:00:04Z", "deadline": _SOON, "tableDeadline": _SOON},
]

_DETAILS: dict[Code, str] = {
    "bad_token": "This token is not this table's, or its player has left.",
    "forbidden": "This takes a seat's token, not the host's.",
    "not_found": "There is no table with this id.",
    "hint_closed": "Hint 5 was answered by the clock. Answer your latest `hint` event, if any.",
    "table_full": "Every seat is taken. You can still watch, with no token.",
    "seat_taken": "Seat 1 is taken. Free seats: 0, 2.",
    "wrong_status": "This table is finished. Post to its `/rematch`, or create another.",
    "too_large": "The body is over the limit of 65536 bytes.",
    "invalid_request": "bot: the body has no such field. Did you mean bots?",
    "not_offered": "The hint does not offer play. It offers: bid, pass.",
    "not_in_hand": "You named 9 more often than you hold it. Your hand is ♥4 ♠9.",
    "invalid_combination": 'cards: name at least one card. To pass, post the type "pass".',
    "does_not_beat": "4 (single) does not beat SJ BJ (rocket). Nothing does, so pass.",
    "rate_limited": "Too many requests from your address. Wait 1 s.",
    "unavailable": "The database did not take the change. Try again.",
}


def add_examples(document: dict[str, Any], operations: dict[str, Any]) -> None:
    components = document["components"]
    for name, bodies in _REQUESTS.items():
        examples = {summary: {"value": body} for summary, body in bodies.items()}
        operations[name]["requestBody"]["content"]["application/json"]["examples"] = examples
    event_schemas = components["schemas"]["Event"]["discriminator"]["mapping"]
    for event in _EVENTS:
        components["schemas"][event_schemas[event["type"]].rpartition("/")[2]].setdefault("examples", []).append(event)
    components["examples"] = {
        code: {"value": json.loads(problem_reply(RefusedError(code, detail)).body)} for code, detail in _DETAILS.items()
    }
    for response in (response for operation in operations.values() for response in operation["responses"].values()):
        if problem := response.get("content", {}).get(MEDIA_TYPE):
            codes = [code for code in _DETAILS if f"`{code}`" in response["description"]]
            problem["examples"] = {code: {"$ref": f"#/components/examples/{code}"} for code in codes}
