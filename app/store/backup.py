"""A copy of a SQLite database as of one moment, taken while its server plays on."""

import contextlib
import os
import sqlite3
import tempfile
from pathlib import Path

from app.errors import StartupError
from app.store.database import read_url


def back_up(url_text: str, target: Path) -> None:
    """The target appears whole or not at all, and only its owner can read it: it holds the cards of rounds in play."""
    url = read_url(url_text)
    if url.get_backend_name() != "sqlite":
        raise StartupError("This command is for SQLite. Back up PostgreSQL with pg_dump.")
    source = Path(url.database or "")
    if not source.exists():
        raise StartupError(f"The database {source} does not exist. See --database.")
    if target.exists():
        raise StartupError(f"{target} already exists. Name a new file.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            partial = Path(folder, "partial")
            partial.touch(mode=0o600)
            with contextlib.closing(sqlite3.connect(source)) as connection:
                connection.execute("VACUUM INTO ?", [str(partial)])
            with partial.open("r+b") as file:
                os.fsync(file)
            partial.rename(target)
    except (OSError, sqlite3.Error) as error:
        raise StartupError(f"Nothing was written to {target}: {getattr(error, 'strerror', error)}.") from None
