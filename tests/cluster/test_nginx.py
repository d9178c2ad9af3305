import contextlib
import os
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.cluster.harness import one_round, passed_on
from tests.support.client import Api, eventually, ok
from tests.support.load import Load
from tests.support.server import free_port

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
DEPLOY = Path(__file__).parents[2] / "deploy"


def combined_site():
    """The two files, put together as the second one says."""
    single, several = (DEPLOY / "nginx.conf").read_text(), (DEPLOY / "nginx-cluster.conf").read_text()
    added = "".join(re.findall(r"^#(     .*\n)", several, re.MULTILINE))
    return several + re.sub(r"upstream paizhuo \{.*?\}", "", single, flags=re.DOTALL).replace(
        "server {", f"server {{{added}"
    )


@contextlib.contextmanager
def balancer(folder, servers):
    port = free_port()
    site = re.sub(r"listen .*;", f"listen 127.0.0.1:{port};", combined_site())
    site = re.sub(r"ssl_.*;", "", site).replace("/var/log/nginx/", "")
    for number, server in enumerate(servers, 8001):
        site = site.replace(f":{number} ", f":{server.port} ")
    paths = "".join(f"{kind}_temp_path temp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"daemon off; master_process off; pid pid; events {{}} http {{{paths}\n{site}}}")
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            with Api(f"http://127.0.0.1:{port}") as api:
                eventually(lambda: answers(api))
                yield api
        finally:
            process.terminate()


def answers(api):
    with contextlib.suppress(httpx.TransportError):
        return api.get("/healthz").is_success


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_nginx_sends_every_request_to_the_owner_and_play_outlives_a_server(cluster, tmp_path):
    servers = cluster.start(3)
    with balancer(tmp_path, servers) as api:
        tables = [api.create() for _ in range(40)]
        match = ok(api.post("/v1/matches", json={"game": "doudizhu", "name": "p"}))
        for table_id in [match["tableId"], *(table.id for table in tables)]:
            ok(api.get(f"/v1/tables/{table_id}"))
        assert cluster.value("SELECT count(DISTINCT owner) FROM tables") == 3

        with Load([str(api.base_url)], tables=2, setup=one_round) as load:
            load.wait_for_actions(40)
            assert [passed_on(server) for server in servers] == [0, 0, 0]
            assert servers[0].stop() == 0
            for table in tables[:12]:
                table.spectator.view()
            load.wait_for_actions(10)
            load.finish()
