"""The seam that decides which server may write a table."""

import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine, event

from app.errors import StartupError

Owner = str | None
"""Under which name a server holds a table, as stored in `tables.owner`."""


class FencedError(Exception):
    """This server may not write, or answer from memory, at the moment."""


class Ownership(Protocol):
    async def start(self, on_lost: Callable[[], None], on_orphans: Callable[[], None]) -> None:
        """Calls `on_lost` when this server has lost all its tables, and `on_orphans` when some have no owner."""

    def current(self) -> Owner:
        """The owner of a table created now. Raises `FencedError` while this server cannot be sure of its tables."""

    def claim(self, connection: Connection, table_ids: Collection[str]) -> tuple[Owner, Collection[str]]:
        """Takes what is free. Gives the tables that this server may now load."""

    def fence(self, connection: Connection, owners: Collection[Owner]) -> None:
        """Runs inside each write transaction. Raises `FencedError` unless these owners may commit it."""

    async def release(self) -> None: ...


class SoleOwner:
    """One server owns every table of a SQLite file, by a lock that ends with the process."""

    def __init__(self, engine: Engine, must_exist: bool) -> None:
        self._path = Path(engine.url.database or "")
        self._wal = f"{self._path}-wal"
        self._lock = FileLock(f"{self._path}.lock", thread_local=False)
        if must_exist and not self._path.exists():
            raise StartupError(f"The database {self._path} does not exist.")
        if not self._path.parent.is_dir():
            raise StartupError(f"The database's folder {self._path.parent} does not exist.")
        try:
            self._lock.acquire(blocking=False)
            if not self._path.exists():
                self._path.touch(mode=0o600)  # It holds the cards of rounds in play.
            self._file = self._path.stat()
        except Timeout:
            raise StartupError(
                f"Another paizhuo is using {self._path}. Stop it, or use PostgreSQL to run several."
            ) from None
        except OSError as error:
            raise StartupError(f"The database {self._path} cannot be opened: {error.strerror}.") from None
        # A new connection would otherwise make an empty file in place of a missing one.
        event.listen(engine, "do_connect", lambda *_: self._check_file())

    async def start(self, on_lost: Callable[[], None], on_orphans: Callable[[], None]) -> None:
        on_orphans()

    def current(self) -> Owner:
        return None

    def claim(self, connection: Connection, table_ids: Collection[str]) -> tuple[Owner, Collection[str]]:
        return None, table_ids

    def fence(self, connection: Connection, owners: Collection[Owner]) -> None:
        # SQLite goes on writing to files that were deleted, and those moves would be lost.
        self._check_file()
        if not os.path.exists(self._wal):
            raise FencedError(f"{self._wal} is gone")

    async def release(self) -> None:
        self._lock.release()

    def _check_file(self) -> None:
        try:
            if not os.path.samestat(os.stat(self._path), self._file):
                raise FencedError(f"{self._path} was replaced by another file")
        except OSError as error:
            raise FencedError(f"{self._path}: {error.strerror}") from None
