import contextlib
import os
import resource
import signal
import time
from pathlib import Path

import psycopg
import pytest

from tests.safety.wire import BIG_NAME, come_and_go, connect, get, metric, read_to_end
from tests.support.client import eventually
from tests.support.load import Load

STREAMS, STALLED = 2_000, 20
CLEAN_END = b"\r\n0\r\n\r\n"


def seconds_to_exit(server):
    """Leaves out the time that other processes kept the server from a CPU."""

    def waited():
        return int(Path(f"/proc/{server.pid}/schedstat").read_text().split()[1]) / 1e9

    before = after = waited()
    started = time.monotonic()
    server.signal(signal.SIGTERM)
    with contextlib.suppress(OSError):
        while time.monotonic() < started + 30:
            after = waited()
            time.sleep(0.01)
    return time.monotonic() - started - (after - before)


@pytest.mark.parametrize(
    ("plain_uvicorn", "exit_code"), [(False, 0), (True, -signal.SIGTERM)], ids=["serve", "uvicorn"]
)
def test_sigterm_commits_ends_streams_cleanly_and_exits_within_3_seconds(start_server, plain_uvicorn, exit_code):
    hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))
    server = start_server(plain_uvicorn=plain_uvicorn, max_name_length=len(BIG_NAME), max_spectators_per_table=STREAMS)
    quiet, noisy = server.api.create(), server.api.create()
    come_and_go(noisy, 10)
    stalled = [connect(server, get(f"{noisy.path}/stream?after=0"), stalling=True) for _ in range(STALLED)]
    stalled.append(connect(server, b"POST /v1/tables HTTP/1.1\r\ncontent-length: 10\r\n\r\n{"))
    streams = [connect(server, get(f"{quiet.path}/stream?after=0")) for _ in range(STREAMS - 1)]
    poll = connect(server, get(f"{quiet.path}/events?waitSeconds=60"))
    eventually(lambda: metric(server.api, "paizhuo_streams") == STREAMS + STALLED)

    with Load(
        [server.url], tables=2, setup=lambda _: {"game": "doudizhu", "turnSeconds": None, "pace": "instant"}
    ) as load:
        load.wait_for_actions(20)
        assert seconds_to_exit(server) < 3
        assert server.wait_for_exit() == exit_code
        assert all(read_to_end(stream).endswith(CLEAN_END) for stream in streams)
        assert read_to_end(poll).endswith(b'{"events":[]}')
        assert not any(read_to_end(reader).endswith(CLEAN_END) for reader in stalled)
        assert "Traceback" not in server.log, server.log
        server.start()
        load.finish()


def test_a_database_that_hangs_does_not_hold_up_the_exit(start_server, postgres):
    server = start_server(postgres.new_database())
    with psycopg.connect(server.database_url, autocommit=True) as admin:
        others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name ~ '^paizhuo'"
        backends = [pid for (pid,) in admin.execute(others)]
    for pid in backends:
        os.kill(pid, signal.SIGSTOP)
    try:
        assert server.stop() == 1
    finally:
        for pid in backends:
            os.kill(pid, signal.SIGCONT)
