"""Table ids, tokens and stream keys. Only digests of tokens and keys are kept."""

import base64
import hashlib
import re
import secrets
import time

TABLE_ID = re.compile("[0-9a-v]{32}")


Credentials = tuple[str | None, str | None]
"""A token and a stream key, each as far as it was given."""


def new_table_id(ending: str = "") -> str:
    """The time, then 112 random bits less `ending`. Ids sort by age, so live tables share their index pages."""
    drawn = base64.b32hexencode((time.time_ns() // 10**6).to_bytes(6) + secrets.token_bytes(14)).decode().lower()
    return drawn[: len(drawn) - len(ending)] + ending


def new_token() -> str:
    return secrets.token_urlsafe(32)


def stream_key(table_id: str, token: str) -> str:
    """Derived from the token, so that joining again can repeat it without its being stored."""
    return digest(f"stream:{table_id}:{token}")[:32]


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
