"""A client as a user would write it, on httpx and a real socket."""

import contextlib
import time

import httpx
from httpx_sse import connect_sse


def ok(response):
    assert response.is_success, f"{response.request.method} {response.url.path}: {response.status_code} {response.text}"
    return response.json() if response.content else None


def refusal(response):
    """The status and code of a problem."""
    assert response.headers.get("content-type") == "application/problem+json", (response.status_code, response.text)
    return response.status_code, response.json()["code"]


def eventually(condition, seconds=20):
    """Polls until `condition` gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def first_option(hint):
    return hint["options"][0]


class Api(httpx.Client):
    def __init__(self, url, **options):
        super().__init__(base_url=url, timeout=30, verify=False, limits=httpx.Limits(), **options)

    def create(self, game="doudizhu", **setup):
        """An empty table, untimed and without pauses unless `setup` says otherwise."""
        body = {"game": game, "turnSeconds": None, "pace": "instant", **setup}
        return Table(self, ok(self.post("/v1/tables", json=body)))

    def table(self, game="doudizhu", **setup):
        """A table with a player in every seat that no bot takes, so its round has started."""
        table = self.create(game, **setup)
        for seat in table.created["seats"]:
            if not seat["bot"]:
                table.join(f"player {seat['seat']}")
        return table


class Viewer:
    """A spectator, or with a token the host or a seat."""

    def __init__(self, api, path, token=None):
        self.api, self.path, self.token = api, path, token
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.events = []

    def request(self, method, route="", **options):
        return self.api.request(method, self.path + route, headers=self.headers, **options)

    def view(self):
        return ok(self.request("GET"))

    def poll(self, seconds=0):
        """One page of new events, which are also added to `events`."""
        page = ok(self.request("GET", "/events", params={"after": len(self.events), "waitSeconds": seconds}))["events"]
        self.events += page
        return page

    def catch_up(self):
        known = len(self.events)
        while self.poll():
            pass
        return self.events[known:]

    def wait_for(self, *types):
        """Waits until the latest event is of one of these types."""
        self.catch_up()
        while not (self.events and self.events[-1]["type"] in types):
            assert self.poll(20), f"no {types} came"
        return self.events[-1]

    def last(self, kind):
        self.catch_up()
        return next(event for event in reversed(self.events) if event["type"] == kind)

    @contextlib.contextmanager
    def stream(self, last_event_id=None, **params):
        """Yields an iterator over the data of the stream's events."""
        headers = self.headers | ({} if last_event_id is None else {"Last-Event-ID": str(last_event_id)})
        with connect_sse(self.api, "GET", f"{self.path}/stream", headers=headers, params=params) as source:
            assert source.response.status_code == 200, source.response.read()
            yield (event.json() for event in source.iter_sse() if event.data)


class Seat(Viewer):
    def __init__(self, api, path, joined):
        super().__init__(api, path, joined["token"])
        self.number, self.stream_url = joined["seat"], joined["streamUrl"]

    def act(self, action, hint_id=None):
        """Answers the seat's latest hint, open or not, and gives the response."""
        return self.request("POST", "/actions", json={"hintId": hint_id or self.last("hint")["id"], **action})

    def ready(self, **body):
        return self.request("POST", "/ready", json=body)

    def autoplay(self, on):
        return self.request("PUT", "/autoplay", json={"on": on})

    def leave(self):
        return self.request("DELETE", f"/seats/{self.number}")


class Table:
    def __init__(self, api, created):
        self.api, self.created, self.id = api, created, created["id"]
        self.path = f"/v1/tables/{self.id}"
        self.host = Viewer(api, self.path, created["hostToken"])
        self.spectator = Viewer(api, self.path)
        self.seats = []

    def try_join(self, name="guest", **body):
        return self.api.post(f"{self.path}/seats", json={"name": name, **body})

    def join(self, name="guest", **body):
        self.seats.append(Seat(self.api, self.path, ok(self.try_join(name, **body))))
        return self.seats[-1]

    def step(self, choose=first_option):
        """Answers one open hint, waiting for bots if need be. Gives the seat, or None once the round is over."""
        while True:
            for seat in self.seats:
                view = seat.view()
                if view["status"] != "playing":
                    return None
                if view["hint"]:
                    ok(seat.act(choose(view["hint"]), view["hint"]["id"]))
                    return seat
            time.sleep(0.002)

    def play_round(self, choose=first_option):
        while self.step(choose):
            pass
        return self.spectator.last("settle")
