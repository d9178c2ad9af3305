"""Server processes on one PostgreSQL database, and a look at that database from outside."""

import contextlib
import re
import time

import psycopg

from tests.cluster.relay import Relay
from tests.support.client import Api, eventually
from tests.support.load import SEATS, mixed_setup
from tests.support.server import Server

TAKE_OVER_SECONDS = 5
SELF_PLAYING = {"botLevel": "easy", "pace": "human", "turnSeconds": 0.05, "rounds": 1000}
"""With bots in every seat, or players who never answer, such a table moves twenty times a second."""


class Cluster:
    def __init__(self, postgres, folder):
        self.postgres, self.folder = postgres, folder
        self.database_url = postgres.new_database()
        self.servers = []
        self._cleanup = contextlib.ExitStack()
        self._connection = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._cleanup.close()
        for server in self.servers:
            assert "Traceback" not in server.log, server.log

    @property
    def urls(self):
        return [server.url for server in self.servers]

    def add(self, relayed=False, **settings):
        """Launches a server. If `relayed`, it reaches the database through its `relay`."""
        relay = self._cleanup.enter_context(Relay(self.postgres.port)) if relayed else None
        url = self.database_url.replace(f":{self.postgres.port}/", f":{relay.port}/") if relay else self.database_url
        server = Server(self.folder, url, **settings)
        server.relay, server.api = relay, self._cleanup.enter_context(Api(server.url))
        self._cleanup.callback(server.kill)
        self.servers.append(server)
        return server.launch()

    def start(self, count, **settings):
        """Starts these servers at the same moment."""
        return [server.wait_until_up() for server in [self.add(**settings) for _ in range(count)]]

    def connect(self, **options):
        return psycopg.connect(self.database_url, **options)

    def value(self, query, *parameters):
        self._connection = self._connection or self._cleanup.enter_context(self.connect(autocommit=True))
        row = self._connection.execute(query, parameters).fetchone()
        return row[0] if row else None

    def restart_database(self, mode, seconds):
        self._connection.close()
        self._connection = None
        self.postgres.stop(mode)
        time.sleep(seconds)
        self.postgres.start()

    def owner_url(self, table):
        return self.value("SELECT url FROM servers JOIN tables ON owner = servers.id WHERE tables.id = %s", table.id)

    def entries(self, table):
        return self.value("SELECT count(*) FROM log WHERE table_id = %s", table.id)

    def wait_until_blocked(self):
        """Until some server's statement waits for a lock that the test holds."""
        query = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        eventually(lambda: self.value(query))

    def seconds_to_take_over(self, table, since, lost):
        """Until another server has made a move at a table that plays by itself. It sends no request."""
        eventually(lambda: self.owner_url(table) not in (None, lost.url))
        entries = self.entries(table)
        eventually(lambda: self.entries(table) > entries)
        return time.monotonic() - since


def one_round(rng):
    """The load's usual tables, but shorter: one round, and at most two people."""
    setup = mixed_setup(rng)
    return setup | {"rounds": 1, "bots": max(setup["bots"], SEATS[setup["game"]] - 2)}


def through(server, viewer):
    """The same viewer, asking this server from now on."""
    viewer.api = server.api
    return viewer


def passed_on(server):
    """How many requests the server has passed to others."""
    return float(re.search(r"^paizhuo_passed_requests_total (\S+)", server.api.get("/metrics").text, re.MULTILINE)[1])
