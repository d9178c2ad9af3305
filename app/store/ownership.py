"""The seam that decides which server may write a table."""

import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine, PoolProxiedConnection, event

from app.errors import StartupError

_FORMAT_BYTE, _WITHOUT_WAL = 18, b"\x01"  # In the file's header. A backup has no write-ahead log.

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

    def fence(self, connection: Connection, owner: Owner) -> None:
        """Runs inside a write transaction. Raises `FencedError` unless this owner may commit it."""

    async def release(self) -> None: ...


class SoleOwner:
    """One server owns every table of a SQLite file, by a lock that ends with the process."""

    def __init__(self, engine: Engine, must_exist: bool) -> None:
        self._path = Path(engine.url.database or "")
        self._wal = Path(f"{self._path}-wal")
        self._engine = engine
        self._anchor: PoolProxiedConnection | None = None
        self._lock = FileLock(f"{self._path}.lock", thread_local=False)
        try:
            if must_exist and not self._path.exists():
                raise StartupError(f"The database {self._path} does not exist.")
            if not self._path.parent.is_dir():
                raise StartupError(f"The database's folder {self._path.parent} does not exist.")
            self._lock.acquire(blocking=False)
            self._refuse_foreign_wal()
            if not self._path.exists():
                self._path.touch(mode=0o600)  # It holds the cards of rounds in play.
            self._files = {self._path: self._path.stat()}
        except Timeout:
            raise StartupError(
                f"Another paizhuo is using {self._path}. Stop it, or use PostgreSQL to run several."
            ) from None
        except OSError as error:
            raise StartupError(f"The database {self._path} cannot be opened: {error.strerror}.") from None
        # A new connection would otherwise make an empty file in place of a missing one.
        event.listen(engine, "do_connect", lambda *_: self._check_files())

    async def start(self, on_lost: Callable[[], None], on_orphans: Callable[[], None]) -> None:
        # SQLite keeps one and the same log file for as long as any connection is open.
        self._anchor = self._engine.raw_connection()
        self._anchor.cursor().execute("PRAGMA user_version").fetchall()
        self._files[self._wal] = self._wal.stat()
        on_orphans()

    def current(self) -> Owner:
        return None

    def claim(self, connection: Connection, table_ids: Collection[str]) -> tuple[Owner, Collection[str]]:
        return None, table_ids

    def fence(self, connection: Connection, owner: Owner) -> None:
        # SQLite goes on writing to files that were deleted, and those moves would be lost.
        self._check_files()

    async def release(self) -> None:
        if self._anchor:
            self._anchor.close()
        self._lock.release()

    def _check_files(self) -> None:
        for path, opened in self._files.items():
            try:
                if not os.path.samestat(os.stat(path), opened):
                    raise FencedError(f"{path} was replaced by another file")
            except OSError as error:
                raise FencedError(f"{path}: {error.strerror}") from None

    def _refuse_foreign_wal(self) -> None:
        """SQLite would throw away the latest moves of a missing database, or ruin a restored backup with them."""
        if not (self._wal.exists() and self._wal.stat().st_size):
            return
        if not self._path.exists():
            raise StartupError(f"{self._path} is missing. Put it back, or delete {self._wal.name} to start afresh.")
        with self._path.open("rb") as file:
            if file.read(_FORMAT_BYTE + 1)[_FORMAT_BYTE:] == _WITHOUT_WAL:
                raise StartupError(f"{self._wal} belongs to the database that was here before. Move it away.")
