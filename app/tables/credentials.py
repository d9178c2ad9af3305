"""Table ids, tokens and stream keys. Only digests of tokens and keys are kept."""

import base64
import hashlib
import re
import secrets
import time

TABLE_ID = re.compile("[0-9a-v]{32}")
ROUTE_CHARACTERS = 3
"""A balancer may choose a server by this much of an id's end."""

Credentials = tuple[str | None, str | None]
"""A token and a stream key, each as far as it was given."""


def new_table_id(ending: str = "") -> str:
    return _table_id(time.time(), secrets.token_bytes(14), ending)


def successor_id(table_id: str, secret: str, ended_at: float) -> str:
    """Follows from a secret that the table never shows, so every server finds the same id and stores no link."""
    return _table_id(ended_at, bytes.fromhex(digest(f"successor:{secret}"))[:14], table_id[-ROUTE_CHARACTERS:])


def successor_host_token(secret: str) -> str:
    return digest(f"host:{secret}")


def _table_id(at: float, noise: bytes, ending: str) -> str:
    """The time, then 112 random bits less `ending`. Ids sort by age, so live tables share their index pages."""
    drawn = base64.b32hexencode(int(at * 1000).to_bytes(6) + noise).decode().lower()
    return drawn[: len(drawn) - len(ending)] + ending


def new_token() -> str:
    return secrets.token_urlsafe(32)


def stream_key(table_id: str, token: str) -> str:
    """Derived from the token, so that joining again can repeat it without its being stored."""
    return digest(f"stream:{table_id}:{token}")[:32]


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
