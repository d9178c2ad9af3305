"""Three servers under load, and one fault after another: `python -m tests.cluster.chaos --rounds 10`."""

import argparse
import random
import signal
import statistics
import tempfile
import time
from collections import defaultdict

from tqdm import tqdm

from app.store.renewal import LEASE_SECONDS
from tests.cluster.harness import SELF_PLAYING, TAKE_OVER_SECONDS, Cluster
from tests.support.client import eventually
from tests.support.load import SEATS, Load, mixed_setup
from tests.support.postgres import Postgres

_ACTIONS_BETWEEN_FAULTS = 25


class Chaos:
    def __init__(self, cluster, load, seed):
        self.cluster, self.load, self.rng = cluster, load, random.Random(seed)
        self.seconds = defaultdict(list)
        """By fault, how long each one stopped a table that plays by itself."""

    def inflict(self, fault):
        self.load.wait_for_actions(_ACTIONS_BETWEEN_FAULTS)
        fault(self)
        for server in self.cluster.servers:
            server.wait_until_up()

    def kill(self):
        server = self.rng.choice(self.cluster.servers)
        self._lose("kill", server, lambda: server.signal(signal.SIGKILL))
        server.crash_and_restart()

    def pause(self):
        server = self.rng.choice(self.cluster.servers)
        self._lose("pause", server, lambda: server.signal(signal.SIGSTOP))
        server.signal(signal.SIGCONT)

    def cut_off(self):
        server = self.rng.choice(self.cluster.servers)
        self._lose("cut off", server, server.relay.cut)
        server.relay.heal()

    def pause_briefly(self):
        """It comes back at about the moment when its lease runs out."""
        server, seconds = (
            self.rng.choice(self.cluster.servers),
            self.rng.uniform(LEASE_SECONDS - 0.5, LEASE_SECONDS + 0.3),
        )
        server.signal(signal.SIGSTOP)
        time.sleep(seconds)
        server.signal(signal.SIGCONT)
        self.seconds["brief pause"].append(seconds)

    def restart_each(self):
        for server in self.cluster.servers:
            self._lose("SIGTERM", server, lambda: server.signal(signal.SIGTERM))  # noqa: B023
            assert server.wait_for_exit() == 0
            server.start()

    def restart_database(self):
        self._stop_database("database restart", "fast", 0)

    def crash_database(self):
        """For longer than a lease."""
        self._stop_database("database crash", "immediate", LEASE_SECONDS)

    def _lose(self, name, server, begin):
        canary = self._canary(server)
        began = time.monotonic()
        begin()
        self.seconds[name].append(self.cluster.seconds_to_take_over(canary, began, server))
        self._dismiss(canary, next(other for other in self.cluster.servers if other is not server))

    def _stop_database(self, name, mode, seconds):
        server = self.rng.choice(self.cluster.servers)
        canary = self._canary(server)
        self.cluster.restart_database(mode, seconds)
        back_at, entries = time.monotonic(), self.cluster.entries(canary)
        eventually(lambda: self.cluster.entries(canary) > entries)
        self.seconds[name].append(time.monotonic() - back_at)
        self._dismiss(canary, server)

    def _canary(self, server):
        game = self.rng.choice(list(SEATS))
        return server.api.create(game, bots=SEATS[game], **SELF_PLAYING)

    def _dismiss(self, canary, server):
        eventually(lambda: server.api.delete(canary.path, headers=canary.host.headers).is_success)


FAULTS = [Chaos.kill, Chaos.pause, Chaos.cut_off, Chaos.restart_each, Chaos.restart_database]
SLOW_FAULTS = [Chaos.pause_briefly, Chaos.crash_database]


def run(folder, faults, tables, seed, setup=mixed_setup, fsync=True):
    """Audits every game, and gives the load's totals and `Chaos.seconds`."""
    postgres = Postgres(fsync)
    try:
        with Cluster(postgres, folder) as cluster:
            cluster.start(3, relayed=True)
            assert cluster.value("SELECT count(*) FROM servers") == 3
            with Load(cluster.urls, tables=tables, seed=seed, setup=setup) as load:
                chaos = Chaos(cluster, load, seed)
                for fault in faults:
                    chaos.inflict(fault)
                totals = load.finish()
            assert {game.setup["game"] for game in load.games} == set(SEATS)
            gaps = "SELECT table_id FROM log GROUP BY table_id HAVING count(*) <> max(seq) + 1"
            assert cluster.value(gaps) is None
            for server in cluster.servers:
                assert "table damaged" not in server.log
    finally:
        postgres.remove()
    return totals, chaos.seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10, help="times that each fault is inflicted")
    parser.add_argument("--tables", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    faults = (FAULTS + SLOW_FAULTS) * arguments.rounds
    random.Random(arguments.seed).shuffle(faults)
    with tempfile.TemporaryDirectory() as folder:
        totals, seconds = run(folder, tqdm(faults, unit=" faults", disable=None), arguments.tables, arguments.seed)
    print("Nothing lost, repeated or forked:", ", ".join(f"{count:,} {name}" for name, count in totals.items()))
    for name, taken in sorted(seconds.items()):
        print(f"{name:17} {len(taken):3} times, median {statistics.median(taken):.1f} s, longest {max(taken):.1f} s")
    if max(map(max, seconds.values())) >= TAKE_OVER_SECONDS:
        raise SystemExit(f"A take-over took {TAKE_OVER_SECONDS} s or more.")


if __name__ == "__main__":
    main()
