"""Opening a database, and bringing its schema up to date."""

import sqlite3
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from app.errors import StartupError

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the migrations inside the package; a checkout has them beside it.
MIGRATIONS = _PACKAGE / "migrations" if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parent / "migrations"
_MIGRATION_LOCK = 0x7061697A68756F
# A database that is locked or out of reach must fail a request, not hang it.
_POSTGRESQL_PATIENCE = {
    "connect_timeout": 2,
    "tcp_user_timeout": 3000,
    "keepalives_idle": 2,
    "keepalives_interval": 1,
    "options": "-c lock_timeout=1000",
}
_WAL_KEPT_BYTES = 64 * 2**20
NEEDS_EXTRA = "PostgreSQL needs the postgres extra: install paizhuo[postgres]."
_URL_FORMS = "Use sqlite:///path/to/file.db or postgresql://user:password@host/database."


def read_url(text: str) -> URL:
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise StartupError(f"The database URL cannot be read. {_URL_FORMS}") from None
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        # Messages hide a password only in its usual place.
        password = url.normalized_query.get("password", [url.password])[0]
        return url.set(drivername="postgresql+psycopg", password=password).difference_update_query(["password"])
    if url.drivername not in ("sqlite", "sqlite+pysqlite") or url.host or url.username:
        raise StartupError(f"The database URL {url.set(query={})} is not supported. {_URL_FORMS}")
    if url.database in (None, "", ":memory:") or url.query:
        raise StartupError(f"The database URL {url} must name a plain file, since every move goes to disk.")
    try:
        return url.set(database=str(Path(url.database or "").expanduser().resolve()))
    except (RuntimeError, ValueError, OSError) as error:
        raise StartupError(f"The database path {url.database!r} cannot be read: {error}") from None


def connect(url: URL) -> Engine:
    # Parameters hold hidden cards, so they stay out of error messages.
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, hide_parameters=True, connect_args={"timeout": 1, "isolation_level": None})
        event.listen(engine, "connect", _make_durable)
        # The driver would begin no transaction for reads or schema changes.
        event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
        return engine
    try:
        return create_engine(url, hide_parameters=True, connect_args=_POSTGRESQL_PATIENCE | dict(url.query))
    except ImportError:
        raise StartupError(NEEDS_EXTRA) from None
    except ArgumentError as error:
        raise StartupError(f"The database URL {url} cannot be read: {describe(error)}") from None


def _make_durable(connection: Any, _: object) -> None:
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA fullfsync=ON")
    connection.execute(f"PRAGMA journal_size_limit={_WAL_KEPT_BYTES}")


def migrate(engine: Engine) -> None:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        with engine.begin() as connection:
            if engine.name == "postgresql":
                connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
                connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            _refuse_newer_schema(connection, config)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except SQLAlchemyError as error:
        raise StartupError(f"The database {engine.url} cannot be opened: {describe(error)}") from None


def _refuse_newer_schema(connection: Connection, config: Config) -> None:
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if unknown := set(MigrationContext.configure(connection).get_current_heads()) - known:
        raise StartupError(
            f"The database {connection.engine.url} is from a newer version of paizhuo"
            f" (schema {min(unknown)}). Upgrade paizhuo to open it."
        )


def is_damage(error: Exception) -> bool:
    """Whether a read failed on what it found, so that other rows may still be read."""
    cause = getattr(error, "orig", error)
    if isinstance(cause, sqlite3.DatabaseError):
        # Text that is not UTF-8 has no code.
        return getattr(cause, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF == sqlite3.SQLITE_CORRUPT
    return isinstance(cause, TypeError | ValueError)


def describe(error: Exception) -> str:
    """The first line of the driver's message. Later lines may quote rows."""
    return str(getattr(error, "orig", None) or error).partition("\n")[0].partition(" with text ")[0]
