"""A whole game on the long poll of a client from openapi-python-client. See docs/clients.md.

Usage: python generated.py URL doudizhu|mahjong
"""

import json
import sys
from typing import TypeVar

from paizhuo_client import AuthenticatedClient, Client, models
from paizhuo_client.api.events import get_events
from paizhuo_client.api.play import act
from paizhuo_client.api.seats import join_table
from paizhuo_client.api.tables import create_table

T = TypeVar("T")


def ok(reply: T | models.Problem | None) -> T:
    """The generated functions return a problem, and do not raise it."""
    if reply is None or isinstance(reply, models.Problem):
        sys.exit(f"Refused: {reply}")
    return reply


def play(url: str, setup: models.DoudizhuSetup | models.MahjongSetup) -> dict[str, object]:
    guest = Client(url)
    table = ok(create_table.sync(client=guest, body=setup))
    seated = ok(join_table.sync(table.id, client=guest, body=models.Join(name="Python")))
    me, after = AuthenticatedClient(url, token=seated.token), 0
    while True:
        for event in ok(get_events.sync(table.id, client=me, after=after, wait_seconds=30)).events:
            if isinstance(event, models.HintEvent):
                option = event.options[0]
                # The option Play is answered by a PlayAction, Discard by a DiscardAction, and so on.
                action_type = getattr(models, f"{type(option).__name__}Action")
                action = action_type.from_dict({**option.to_dict(), "hintId": event.id})
                problem = act.sync(table.id, client=me, body=action)
                if problem and problem.code != models.ProblemCode.HINT_CLOSED:
                    sys.exit(problem.detail)
            elif isinstance(event, models.EndEvent):
                return {"id": table.id, "totals": event.totals}
            after = event.id


url, game = sys.argv[1:]
setup = models.MahjongSetup(bots=3) if game == "mahjong" else models.DoudizhuSetup(bots=2)
setup.pace = models.Pace.INSTANT
print(json.dumps(play(url, setup)))
