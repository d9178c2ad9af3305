import json
import re
from datetime import datetime
from pathlib import Path

import pytest

from app.settings import Settings
from tests.safety.wire import connect, get, metric, read_to_end
from tests.support.client import eventually, ok

ROOT = Path(__file__).parents[2]
ALLOW = "access-control-allow-origin"


def cross_origin_replies(api, origin):
    table, headers = api.table(), {"Origin": origin}
    seat = table.seats[0]
    asking = {"Access-Control-Request-Method": "PUT", "Access-Control-Request-Headers": "authorization,last-event-id"}
    with api.stream("GET", seat.stream_url, headers=headers) as stream:
        return {
            "preflight": api.options(f"{table.path}/autoplay", headers=headers | asking),
            "stream": stream,
            "view": api.get(table.path, headers=headers),
            "no content": api.put(f"{table.path}/autoplay", json={"on": False}, headers=headers | seat.headers),
            "refusal": api.post(f"{table.path}/actions", headers=headers),
            "too large": api.post("/v1/tables", content=b" " * 70_000, headers=headers),
            "no route": api.get("/v1/nowhere", headers=headers),
            "document": api.get("/openapi.json", headers=headers),
        }


def test_any_origin_may_call_by_default(api):
    replies = cross_origin_replies(api, "https://front.example")
    assert {name: reply.headers.get(ALLOW) for name, reply in replies.items()} == dict.fromkeys(replies, "*")
    assert replies["preflight"].status_code == 200
    assert "authorization" in replies["preflight"].headers["access-control-allow-headers"]
    assert replies["refusal"].headers["access-control-expose-headers"] == "Retry-After"
    assert not any("access-control-allow-credentials" in reply.headers for reply in replies.values())


def test_origins_can_be_narrowed_however_they_are_typed(start_server):
    server = start_server(cors_origins="HTTPS://Front.example:443/, http://localhost:5173")
    for origin in ("https://front.example", "http://localhost:5173"):
        assert {reply.headers.get(ALLOW) for reply in cross_origin_replies(server.api, origin).values()} == {origin}
    assert not any(ALLOW in reply.headers for reply in cross_origin_replies(server.api, "https://x.example").values())


def test_metrics_count_and_every_log_line_is_json(start_server):
    server = start_server()
    table = server.api.table()
    for _ in range(3):
        table.step()
    with table.spectator.stream():
        counts = [metric(server.api, f"paizhuo_{name}") for name in ("tables", "streams", "actions_total")]
    assert counts == [1, 1, 3]
    assert metric(server.api, "paizhuo_commit_seconds_count") == 7
    assert eventually(lambda: metric(server.api, "paizhuo_event_loop_lag_seconds_count"))

    read_to_end(connect(server, get("/healthz", "not a header\r\n")))
    assert server.stop() == 0
    record, *others = map(json.loads, server.log.splitlines())
    assert all(other["level"] == "info" for other in others)
    assert (record["event"], record["level"], record["url"]) == ("serving", "info", server.url)
    assert datetime.fromisoformat(record["timestamp"]).tzinfo


def test_pages_cannot_be_framed_and_are_checked_for_freshness(api):
    headers = api.get("/").headers
    assert (headers["x-frame-options"], headers["cache-control"]) == ("DENY", "no-cache")
    assert ok(api.get("/healthz")) == {"status": "ok"}


@pytest.fixture(scope="module")
def manual():
    return (ROOT / "docs/deploying.md").read_text()


def test_the_manual_lists_every_setting_with_its_default(manual):
    listed = dict(re.findall(r"^\| `PAIZHUO_(\w+)` \| (?:`([^`]*)`|none)", manual, re.MULTILINE))
    assert {name.lower() for name in listed} == Settings.model_fields.keys()
    read = Settings(**{name.lower(): value or None for name, value in listed.items()})
    assert read == Settings(**{name: field.default for name, field in Settings.model_fields.items()})


def test_the_manual_lists_every_metric(manual, api):
    served = set(re.findall(r"^# TYPE (paizhuo_\w+)(?<!_created) ", api.get("/metrics").text, re.MULTILINE))
    assert set(re.findall(r"^\| `(paizhuo_\w+)`", manual, re.MULTILINE)) == served


def test_the_manual_shows_the_nginx_configuration_that_is_tested(manual):
    assert (ROOT / "deploy/nginx.conf").read_text() in manual
