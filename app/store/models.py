"""The database schema. Text columns that hold JSON are described in docs/architecture.md."""

from datetime import datetime

from sqlalchemy import DateTime, ForeignKey, Index, LargeBinary, MetaData, Text, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class Base(DeclarativeBase):
    metadata = MetaData(naming_convention={"pk": "pk_%(table_name)s", "fk": "fk_%(table_name)s_%(column_0_name)s"})
    type_annotation_map = {str: Text, bytes: LargeBinary, datetime: DateTime(timezone=True)}  # noqa: RUF012


_ONE_TREE = {"sqlite_with_rowid": False}
"""Small rows go in their key's own tree, so a change writes one page and not two."""


def _partial_index(name: str, where: str, *columns: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


class ServerRow(Base):
    """A running server's lease. Only PostgreSQL has rows here."""

    __tablename__ = "servers"

    id: Mapped[str] = mapped_column(primary_key=True)
    url: Mapped[str]
    key: Mapped[str]
    expires_at: Mapped[datetime]


class TableRow(Base):
    """A table's settings, and what lists and sweeps search by."""

    __tablename__ = "tables"
    __table_args__ = (
        _partial_index("ix_tables_listed", "listed", "game", "status", "id"),
        _partial_index("ix_tables_unfinished", "active_at IS NOT NULL", "active_at"),
        _partial_index("ix_tables_awake", "awake", "id"),
        _partial_index("ix_tables_owner", "owner IS NOT NULL", "owner"),
        _ONE_TREE,
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    game: Mapped[str]
    setup: Mapped[bytes]
    host_hash: Mapped[str]
    listed: Mapped[bool]
    status: Mapped[str]
    started: Mapped[bool]
    matchable: Mapped[bool]
    awake: Mapped[bool]
    """A clock or a bot may act with no request, so some server must keep the table in memory."""
    active_at: Mapped[float | None]
    """No later than the last change, in Unix time. None once the table is finished."""
    owner: Mapped[str | None] = mapped_column(ForeignKey("servers.id", ondelete="SET NULL"))


class SeatRow(Base):
    __tablename__ = "seats"
    __table_args__ = _ONE_TREE

    table_id: Mapped[str] = mapped_column(ForeignKey("tables.id"), primary_key=True)
    seat: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str | None]
    bot: Mapped[bool]
    ready: Mapped[bool]
    autoplay: Mapped[bool]
    left: Mapped[bool]
    entropy: Mapped[str]
    token_hash: Mapped[str | None]
    key_hash: Mapped[str | None]
    since: Mapped[int]


class StateRow(Base):
    """The game state as of log entry `seq`. Every later entry is a move to apply again."""

    __tablename__ = "states"

    table_id: Mapped[str] = mapped_column(ForeignKey("tables.id"), primary_key=True)
    seq: Mapped[int]
    state: Mapped[bytes]


class RoundRow(Base):
    """A finished round, whose moves are the log entries from `first_seq` to `last_seq`."""

    __tablename__ = "rounds"

    table_id: Mapped[str] = mapped_column(ForeignKey("tables.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    first_seq: Mapped[int]
    last_seq: Mapped[int]
    record: Mapped[bytes]


class LogRow(Base):
    """One change to a table, with what each viewer was told. Never updated or deleted."""

    __tablename__ = "log"

    # No foreign key: on PostgreSQL it would lock the table's row for every move.
    table_id: Mapped[str] = mapped_column(primary_key=True)
    seq: Mapped[int] = mapped_column(primary_key=True)
    move: Mapped[bytes | None]
    events: Mapped[bytes]
