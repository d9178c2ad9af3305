"""deploy/nginx.conf, run by nginx with only its ports and paths changed."""

import shutil
import socket
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.safety.wire import client_at
from tests.support.client import eventually, ok, refusal
from tests.support.server import free_port

SITE = Path(__file__).parents[2] / "deploy/nginx.conf"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
AROUND = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/error.log warn;
events {{}}
http {{
    access_log {folder}/default.log;
    {temporary_folders}
    {site}
}}
"""

pytestmark = pytest.mark.skipif(
    not (NGINX and shutil.which("openssl") and shutil.which("curl")), reason="needs nginx, openssl and curl"
)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def proxy(start_server, tmp_path):
    server, port, folder = start_server(rate_limit=True, tables_per_hour=1), free_port(), tmp_path / "nginx"
    folder.mkdir()
    certify = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout privkey.pem -out fullchain.pem"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    site = SITE.read_text().replace("127.0.0.1:8000", f"127.0.0.1:{server.port}").replace("443", f"127.0.0.1:{port}", 1)
    site = site.replace("/etc/ssl/paizhuo", str(folder)).replace("/var/log/nginx", str(folder))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary_folders = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(AROUND.format(folder=folder, site=site, temporary_folders=temporary_folders))
    with subprocess.Popen([NGINX, "-e", folder / "error.log", "-c", folder / "nginx.conf"]) as nginx:
        try:
            eventually(lambda: nginx.poll() is not None or listens(port))
            assert nginx.poll() is None
            url = f"https://127.0.0.1:{port}"
            with client_at(url, "127.0.0.2") as api:
                yield SimpleNamespace(server=server, url=url, api=api, folder=folder)
        finally:
            nginx.terminate()


def test_streams_are_unbuffered_and_each_client_has_its_own_address(proxy):
    table = proxy.api.table(bots=2, botLevel="easy")
    (seat,) = table.seats
    # Each hint must get through on its own, since nothing follows it until it is answered.
    with seat.stream(0) as events:
        for event in events:
            if event["type"] == "hint":
                ok(seat.act(event["options"][0], event["id"]))
    assert event["type"] == "end"

    forged = proxy.api.post("/v1/tables", json={"game": "mahjong"}, headers={"X-Forwarded-For": "192.0.2.1"})
    assert refusal(forged) == (429, "rate_limited")
    with client_at(proxy.url, "127.0.0.3") as other:
        other.create()
    assert proxy.api.get("/metrics").status_code == 404

    curl = ["curl", "-sk", "--noproxy", "*", "--http2", "-w", "%{http_version}", proxy.url + seat.stream_url]
    output = subprocess.run(curl, check=True, capture_output=True, text=True).stdout
    assert "event: snapshot" in output
    assert output.endswith("\n\n2")


def test_an_outage_tells_clients_to_try_again_and_no_log_gets_a_key(proxy):
    seat = proxy.api.create().join()
    with proxy.api.stream("GET", seat.stream_url) as cut_short:
        assert cut_short.status_code == 200
        proxy.server.kill()
        assert refusal(seat.request("GET")) == (503, "unavailable")
    stream = proxy.api.get(seat.stream_url)
    assert (stream.status_code, stream.headers["content-type"]) == (200, "text/event-stream")
    assert stream.text == "retry: 1000\n\n"

    eventually(lambda: (proxy.folder / "paizhuo.log").read_text().count("/stream") == 2)
    assert "Connection refused" in (proxy.folder / "error.log").read_text()
    logs = "".join(log.read_text() for log in proxy.folder.glob("*.log"))
    assert seat.stream_url.partition("key=")[2] not in logs
    assert seat.token not in logs
