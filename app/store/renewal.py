"""Keeping one lease alive, on a thread and a connection of its own: a server that is merely busy must not lose it."""

import contextlib
import threading
import time
from collections.abc import Sequence

from sqlalchemy import Connection, Engine, TextClause, text
from sqlalchemy.exc import SQLAlchemyError

from app.store.queries import AnyRow

LEASE_SECONDS = 2.5
RENEW_SECONDS = 0.25
HUNG_SECONDS = 10.0
"""A lease is left to run out once the event loop has not been seen for this long."""

LEASE_END = f"clock_timestamp() + interval '{LEASE_SECONDS} seconds'"
_RENEW = text(f"UPDATE servers SET expires_at = {LEASE_END} WHERE id = :id RETURNING id")

Rows = Sequence[AnyRow]


class Line:
    """A connection for one thread. Each statement is its own transaction, so a paused server holds no row locks."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._connection: Connection | None = None

    def execute(self, statement: TextClause, values: dict[str, str]) -> Rows:
        try:
            if self._connection is None:
                self._connection = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
                # A slow disk must not cost every server its lease. The fence holds even if a crash undoes these.
                self._connection.exec_driver_sql("SET synchronous_commit = off")
            result = self._connection.execute(statement, values)
            return result.all() if result.returns_rows else ()
        except SQLAlchemyError:
            self.close()
            raise

    def close(self) -> None:
        if self._connection:
            self._connection.invalidate()  # Back in the pool, it would keep its settings and advisory locks.
            self._connection.close()
            self._connection = None


class Renewal:
    def __init__(self, engine: Engine, name: str, asked_at: float, interrupted: bool) -> None:
        """`asked_at` is from before the lease was written, so that it ends here no later than in the database."""
        self.name = name
        self.loop_seen_at = time.monotonic()
        self._interrupted_at = asked_at if interrupted else -LEASE_SECONDS
        """When renewals last resumed after a gap."""
        self._asked_at = asked_at
        self._stopped = threading.Event()
        threading.Thread(target=self._renew, args=[Line(engine)], name="lease", daemon=True).start()

    @property
    def held(self) -> bool:
        return time.monotonic() < self._asked_at + LEASE_SECONDS and not self._stopped.is_set()

    @property
    def steady(self) -> bool:
        """After an outage of the database, every lease looks run out, and the others need time to come back."""
        now = time.monotonic()
        return now - self._asked_at < LEASE_SECONDS / 2 < now - self._interrupted_at

    def stop(self) -> None:
        self._stopped.set()

    def _renew(self, line: Line) -> None:
        while not self._stopped.wait(RENEW_SECONDS):
            asked_at = time.monotonic()
            if asked_at - self.loop_seen_at > HUNG_SECONDS:
                continue
            with contextlib.suppress(SQLAlchemyError):  # The lease runs out if this goes on.
                if not line.execute(_RENEW, {"id": self.name}):
                    self.stop()
                if time.monotonic() - self._asked_at > LEASE_SECONDS / 2:
                    self._interrupted_at = time.monotonic()
                self._asked_at = asked_at
        line.close()
