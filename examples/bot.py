"""Plays out a table of either game, through server restarts too.  Usage: python bot.py URL/v1/tables/ID"""

import contextlib
import secrets
import sys
import time

import httpx

token = secrets.token_urlsafe()  # With a token of our own, joining twice takes only one seat.
api = httpx.Client(base_url=sys.argv[1], headers={"Authorization": f"Bearer {token}"}, timeout=40)


def call(method, path, **request):
    """Tries until the server answers. All that this bot sends is safe to send again."""
    while True:
        with contextlib.suppress(httpx.TransportError):
            reply = api.request(method, path, **request)
            if reply.status_code < 500 and reply.status_code != 429:
                body = reply.json() if reply.content else {}
                # An answer can be late: the hint has closed, or the table has moved on.
                if reply.is_error and (path == "seats" or reply.status_code != 409):
                    sys.exit(body["detail"])
                return body
        time.sleep(0.5)


def choose(options):
    """A win if there is one, or else the most cards. Your strategy goes here."""
    return max(options, key=lambda option: (option["type"] == "hu", len(option.get("cards", ()))))


call("POST", "seats", json={"name": "httpx bot", "token": token})
event = {"id": 0, "type": None}
while event["type"] != "end":
    page = call("GET", "events", params={"after": event["id"], "waitSeconds": 30})
    for event in page["events"]:
        if event["type"] == "hint":
            call("POST", "actions", json={**choose(event["options"]), "hintId": event["id"]})
        elif event["type"] == "settle":
            call("POST", "ready")
print(event["totals"])
