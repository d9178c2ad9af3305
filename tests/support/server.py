"""A real server process on a loopback port."""

import contextlib
import multiprocessing
import os
import random
import signal
import socket
import sys
import time
from pathlib import Path

import httpx

# Forking from a process that has done the imports makes a start several times quicker.
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["pytest", "tests.support.server", "app.cli", "app.api.peer_transport"])


def free_port():
    """Below the ephemeral range, where an outgoing connection could take it during a restart."""
    while True:
        port = random.SystemRandom().randrange(10_000, 32_000)
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def _run(environment, log_path, plain_uvicorn):
    for name in [name for name in os.environ if name.startswith("PAIZHUO_")]:
        del os.environ[name]
    os.environ.update(environment)
    log = os.open(log_path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    if plain_uvicorn:
        from uvicorn import main

        sys.argv = ["uvicorn", "app.main:app", "--port", environment["PAIZHUO_PORT"]]
    else:
        from app.cli import main

        sys.argv = ["paizhuo", "serve"]
    main()


class Server:
    """`settings` are named as in `Settings`. Rate limits are off unless `rate_limit=True`."""

    def __init__(self, folder, database_url, plain_uvicorn=False, **settings):
        self.settings = {"port": free_port(), "database_url": database_url, "rate_limit": False, **settings}
        self.database_url = database_url
        self.port = self.settings["port"]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log_path = Path(folder) / f"server-{self.port}.log"
        self.plain_uvicorn = plain_uvicorn
        self.process = None

    @property
    def pid(self):
        return self.process.pid

    @property
    def log(self):
        return self.log_path.read_text()

    def launch(self):
        environment = {f"PAIZHUO_{name.upper()}": str(value) for name, value in self.settings.items()}
        self.process = _processes.Process(target=_run, args=(environment, self.log_path, self.plain_uvicorn))
        self.process.daemon = True  # A test that timed out must not keep pytest from exiting.
        self.process.start()
        return self

    def wait_until_up(self):
        deadline = time.monotonic() + 60
        with httpx.Client(verify=False) as client:
            while self.process.is_alive() and time.monotonic() < deadline:
                try:
                    if client.get(f"{self.url}/healthz").status_code == 200:
                        return self
                except httpx.TransportError:
                    pass
                time.sleep(0.02)
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def start(self):
        return self.launch().wait_until_up()

    def signal(self, number):
        os.kill(self.pid, number)

    def wait_for_exit(self, seconds=30):
        self.process.join(seconds)
        assert not self.process.is_alive(), "the server is still running"
        return self.process.exitcode

    def stop(self):
        self.signal(signal.SIGTERM)
        return self.wait_for_exit()

    def kill(self):
        if self.process and self.process.is_alive():
            self.process.kill()
            self.wait_for_exit()

    def crash_and_restart(self):
        self.kill()
        return self.start()
