import codecs
import http.client
import json

import pytest

from tests.safety.wire import connect
from tests.support.client import ok, refusal

BODY_ROUTES = [
    ("POST", "/v1/tables", {"game": "mahjong"}),
    ("POST", "/v1/matches", {"game": "mahjong", "name": "a"}),
    ("POST", "{table}/seats", {"name": "a"}),
    ("POST", "{table}/bots", {"seat": 1}),
    ("POST", "{table}/ready", {"entropy": "a"}),
    ("PUT", "{table}/autoplay", {"on": True}),
    ("POST", "{table}/actions", {"hintId": 1, "type": "play", "cards": "3"}),
    ("POST", "{table}/actions", {"hintId": 1, "type": "discard", "tile": "1m"}),
    ("POST", "/v1/doudizhu/plays", {"hand": "3"}),
    ("POST", "/v1/mahjong/analysis", {"tiles": "11m"}),
]
NEVER_VALID = [
    r'"a\u0000"',
    r'"\ud800"',
    r'"\udc00a"',
    "NaN",
    "-Infinity",
    "1e999",
    "9" * 4300,
    "9" * 9000,
    "[" * 150 + "]" * 150,
    "[" * 9000,
]


@pytest.fixture
def seat(api):
    return api.create().join(ready=False)


def detail(response):
    assert refusal(response) == (422, "invalid_request")
    text = response.json()["detail"]
    assert text.isprintable()
    assert len(text) < 1000
    return text


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ('"bot": 2', "bot: the body has no such field. Did you mean bots?"),
        ('"turn_seconds": 2', "turn_seconds: the body has no such field. Did you mean turnSeconds?"),
        ('"doubling": true', "doubling: the body has no such field. Did you mean rules.doubling?"),
        ('"rules": {"x": 1}', "rules.x: the body has no such field. It takes bidding, doubling, maxMultiplier."),
        ('"rules": {"bidding": "x"}', 'rules.bidding: expected "points" or "rob", not "x".'),
        ('"rules": []', "rules: expected a JSON object, not []."),
        ('"bots": "two"', 'bots: expected a whole number from 0, not "two".'),
        ('"bots": true', "bots: expected a number, not true or false."),
        ('"bots": 1e30', "bots: the number is too large."),
        ('"bots": 4', "bots: the limit is 3 seats."),
        ('"turnSeconds": NaN', "turnSeconds: expected a number from 0.01 to 86400 or null, not NaN."),
        ('"seed": 1.5', "seed: expected a string or a whole number, not 1.5."),
        ('"seed": 1e17', "seed: expected a string or a whole number, not 1e+17."),
        (r'"seed": "a\u0000"', "seed: the control character U+0000 is not allowed."),
        ('"deck": 5', "deck: expected a list (each item a string or a whole number) or a string, not 5."),
        (
            '"listed": 2, "pace": 1',
            'pace: expected "human" or "instant", not 1. listed: expected true or false, not 2.',
        ),
        ('"game": "mahjong"', "game: it is given twice. Give it once."),
        (r'"bots": 1, "b\u006fts": 2', "bots: it is given twice. Give it once."),
        ('"rules": {"doubling": true, "doubling": false}', "doubling: it is given twice. Give it once."),
    ],
)
def test_a_bad_field_is_named_with_what_it_takes(api, fields, expected):
    assert detail(api.post("/v1/tables", content=f'{{"game": "doudizhu", {fields}}}')) == expected


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", 'game: it is missing. Give "doudizhu" or "mahjong".'),
        (b'{"game": "poker"}', 'game: expected "doudizhu" or "mahjong", not "poker".'),
        (b"[]", "body: expected a JSON object, not []."),
        (b"game=doudizhu", "Send one JSON object"),
        (b"{game:doudizhu}", "straight double quotes"),
        (b'\n{"game": "doudizhu",}', "trailing comma at line 2"),
        ('{"game": "斗地主"}'.encode("gbk"), "not UTF-8 text, at byte 11"),
        ('{"game": "mahjong"}'.encode("utf-16"), "not UTF-8 text, at byte 1"),
        (rb'{"game": "\ud800"}', "half of a surrogate pair"),
        (rb'{"game": "\udc00"}', "half of a surrogate pair"),
        (b'{"game": "\x00"}', "control character"),
        pytest.param(b"[" * 60_000, "nested too deeply", id="deep"),
        pytest.param(b'{"bots": %b}' % (b"9" * 60_000), "too many digits", id="long number"),
        pytest.param(b'{"game": "mahjong", "%b": 1}' % (b"x" * 60_000), "no such field", id="long name"),
        (rb'{"game": "mahjong", "\u0000\u202e": 1}', r'"\u0000\u202e": the body has no such field'),
    ],
)
def test_a_bad_body_is_told_the_cause(api, body, cause):
    assert cause in detail(api.post("/v1/tables", content=body))


@pytest.mark.parametrize(("method", "route", "body"), BODY_ROUTES)
def test_every_body_refuses_unknown_fields_and_hostile_values_and_changes_nothing(api, seat, method, route, body):
    def send(content):
        return api.request(method, route.format(table=seat.path), content=content, headers=seat.headers)

    before = seat.view()
    assert detail(send(json.dumps(body | {"colour": 1}))).startswith("colour: the body has no such field.")
    for field in body:
        for value in NEVER_VALID:
            # A long whole number is a well-formed seat, so the host's token is asked for first.
            if (route, value) != ("{table}/bots", "9" * 4300):
                said = detail(send(json.dumps(body | {field: "?"}).replace('"?"', value)))
                assert said.startswith((f"{field}: ", "body: it is not valid JSON")), said
    assert seat.view() == before


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        ("{table}/events?after=x", 'after: expected a whole number from 0, not "x".'),
        ("{table}/events?after=1&after=2", "after: it is given twice."),
        ("{table}/events?waitSeconds=nan", 'waitSeconds: expected a number from 0, not "nan".'),
        ("{table}/events?wait=1", "wait: the query has no such field. It takes after, waitSeconds."),
        ("{table}?token=1", "token: the query has no such field. It takes none."),
        ("{table}/rounds/first", "n: expected a whole number"),
        ("{table}/rounds/99999999999999999999", "n: expected a whole number"),
        ("/v1/tables?cursor=%00", "cursor: expected a string that matches"),
        ("/v1/tables?game=%ff", "The query string is not UTF-8 text."),
        ("/v1/doudizhu/deck?seed=%ed%a0%80", "The query string is not UTF-8 text."),
        ("/v1/doudizhu/deck?seed=%00", "seed: the control character U+0000 is not allowed."),
    ],
)
def test_a_bad_query_or_path_value_is_named(api, seat, route, cause):
    assert detail(api.get(route.format(table=seat.path))).startswith(cause)


@pytest.mark.parametrize(
    "path", ["/%00", "/v1/tables/%00", "/v1/tables/%ff/events", "/..%2fmain.py", "/v1/", "/a" * 3000]
)
def test_odd_paths_are_not_found(api, path):
    assert refusal(api.get(path)) == (404, "not_found")


@pytest.mark.parametrize(
    "value", [b"", b"Bearer", b"Basic YTpi", b"Bearer \xff\xfe", b"Bearer a b", b"Bearer " + b"a" * 9000], ids=len
)
def test_odd_tokens_never_fall_back_to_the_spectators_view(api, seat, value):
    assert refusal(api.get(seat.path, headers={"Authorization": value})) == (401, "bad_token")


@pytest.mark.parametrize("value", [b"x", b"-1", b"1.5", b"\xb2", b"9" * 5000], ids=len)
def test_an_odd_last_event_id_is_named(api, seat, value):
    assert detail(api.get(f"{seat.path}/stream", headers={"Last-Event-ID": value})).startswith("Last-Event-ID: ")


def raw_replies(server, *requests):
    """Each request's status and body, on one connection."""
    with connect(server) as connection:
        for request in requests:
            connection.sendall(request)
            with http.client.HTTPResponse(connection) as reply:
                reply.begin()
                yield reply.status, json.load(reply)


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        (b"POST /v1/tables HTTP/1.1\r\nContent-Length: -1", "Content-Length"),
        (b"POST /v1/tables HTTP/1.1\r\nContent-Length: x", "Content-Length"),
        (b"POST /v1/tables HTTP/1.1\r\nA\x00: b", "header"),
        (b"POST /v1/tables HTTP/1.1\r\nTransfer-Encoding: x", "Transfer-Encoding"),
        (b"GET /v1/tables?game=dou dizhu HTTP/1.1", "Expected HTTP/"),
        (b"GET http://[ HTTP/1.1", "URL"),
        (b"\x16\x03\x01", "method"),
    ],
)
def test_malformed_http_is_refused_with_its_cause(server, head, cause):
    [(status, problem)] = raw_replies(server, head + b"\r\n\r\n")
    assert (status, problem["status"], problem["code"]) == (400, 400, "invalid_request")
    assert cause in problem["detail"]


def test_junk_after_a_request_is_not_answered_as_if_that_request_were_refused(server):
    request = b'POST /v1/tables HTTP/1.1\r\nContent-Length: 14\r\n\r\n{"game":"ddz"}'
    with connect(server, request + b"junk\r\n") as connection:
        assert connection.recv(100) == b""


def test_a_query_may_come_unescaped_as_curl_sends_it(server, api):
    typed = "GET /v1/doudizhu/deck?seed=牌桌%201 HTTP/1.1\r\n\r\n"
    first, again, other_encoding = raw_replies(server, typed.encode(), typed.encode(), typed.encode("gbk"))
    assert first == again == (200, ok(api.get("/v1/doudizhu/deck", params={"seed": "牌桌 1"})))
    assert other_encoding[0] == 422
    assert "not UTF-8" in other_encoding[1]["detail"]


@pytest.mark.parametrize("content_type", ["application/x-www-form-urlencoded", "text/plain;charset=UTF-8", None])
def test_a_json_body_needs_no_json_content_type(api, content_type):
    body = codecs.BOM_UTF8 + '{"game": "斗地主", "seed": "a:b"}\r\n'.encode()
    headers = {"Content-Type": content_type} if content_type else {}
    assert ok(api.post("/v1/tables", content=body, headers=headers))["game"] == "doudizhu"


def test_a_number_stands_for_its_digits_in_a_seed_or_a_deck(api):
    def hand(**setup):
        return api.table(bots=2, **setup).seats[0].view()["round"]["hand"]

    assert hand(seed=42) == hand(seed=42.0) == hand(seed="42") != hand(seed=43)
    ranks = [card["rank"] for card in ok(api.get("/v1/doudizhu/cards"))["cards"]]
    assert hand(deck=[int(rank) if rank.isdigit() else rank for rank in ranks]) == hand(deck=ranks)
