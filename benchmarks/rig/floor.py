"""The same traffic as Doudizhu's on an empty uvicorn handler: no rules, checks, storage or JSON work.

An action is answered with 204 and one write to each of three streams. Sizes, and the moves in a round, are the means
of real tables that always play the lowest single.
"""

import asyncio
import itertools
import sys
from dataclasses import dataclass, field

import uvicorn
from starlette.types import Receive, Scope, Send

SEATS = 3
MOVES_A_ROUND = 62

_JSON = [(b"content-type", b"application/json")]
_SSE = [(b"content-type", b"text/event-stream; charset=utf-8"), (b"cache-control", b"no-store, no-transform")]


def _frame(name: str, fields: str, size: int) -> bytes:
    start = f'id: 1\nevent: {name}\ndata: {{{fields},"pad":"'
    return (start.ljust(size - 4, "x") + '"}\n\n').encode()


_OPTIONS = '"id":1,"options":[{"type":"play","kind":"single","cards":["3"]}]'
_USE = _frame("use", '"id":1', 130)
_TURN, _WAIT = _USE + _frame("hint", _OPTIONS, 400), _USE + _frame("wait", '"id":1', 135)
_END = _USE + _frame("settle", '"id":1', 900) + _frame("end", '"id":1', 70)
_FIRST, _OTHER = (_frame("snapshot", f'"table":{{"hint":{hint}}}', 1700) for hint in (f"{{{_OPTIONS}}}", "null"))


@dataclass
class _Table:
    streams: list[Send] = field(default_factory=list)
    moves: int = 0
    over: asyncio.Event = field(default_factory=asyncio.Event)


_tables: dict[str, _Table] = {}
_numbers = itertools.count()


async def app(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    match scope["path"].split("/")[2:]:
        case [_, table_id, "actions"]:
            await send({"type": "http.response.start", "status": 204})
            await send({"type": "http.response.body"})
            await _move(table_id)
        case [_, table_id, "stream"]:
            table = _tables[table_id]
            await send({"type": "http.response.start", "status": 200, "headers": _SSE})
            await send({"type": "http.response.body", "body": _OTHER if table.streams else _FIRST, "more_body": True})
            table.streams.append(send)
            await table.over.wait()
        case [_, table_id, "seats"]:
            await _reply(
                send, 201, f'{{"token":"{"t" * 43}","streamUrl":"/v1/tables/{table_id}/stream?key={"k" * 32}"}}'
            )
        case ["tables"]:
            _tables[table_id := f"{next(_numbers):032}"] = _Table()
            await _reply(send, 201, f'{{"id":"{table_id}"}}'.ljust(850))
        case _:
            await _reply(send, 200, "{}")


async def _move(table_id: str) -> None:
    table = _tables[table_id]
    table.moves += 1
    more = table.moves < MOVES_A_ROUND
    for seat, send in enumerate(table.streams):
        body = _END if not more else _TURN if seat == table.moves % SEATS else _WAIT
        await send({"type": "http.response.body", "body": body, "more_body": more})
    if not more:
        _tables.pop(table_id).over.set()


async def _reply(send: Send, status: int, body: str) -> None:
    headers = [*_JSON, (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body.encode()})


if __name__ == "__main__":
    options = {"access_log": False, "server_header": False, "proxy_headers": False, "timeout_keep_alive": 75}
    uvicorn.run(app, port=int(sys.argv[1]), lifespan="off", ws="none", log_level="warning", **options)
