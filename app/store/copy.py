"""Copying everything from one database to another."""

from sqlalchemy import Connection, func, insert, select
from sqlalchemy.exc import SQLAlchemyError
from tqdm import tqdm

from app.errors import StartupError
from app.store.database import describe, read_url
from app.store.models import Base, ServerRow, TableRow
from app.store.store import Database

_CHUNK_ROWS = 2000
_COPIED = [table for table in Base.metadata.sorted_tables if table is not ServerRow.__table__]


def copy_database(source: str, target: str) -> None:
    """All or nothing. The source must have no server running, so that no later move is left behind."""
    if read_url(source) == read_url(target):
        raise StartupError("The two URLs name the same database.")
    old = Database.open(source, own_url="", must_exist=True)
    new = Database.open(target, own_url="")
    try:
        with old.engine.begin() as reading, new.engine.begin() as writing:
            if reading.scalar(select(ServerRow.id).where(ServerRow.expires_at > func.now())):
                raise StartupError(f"Servers are running on {old.engine.url}. Stop them first.")
            if writing.scalar(select(TableRow.id).limit(1)):
                raise StartupError(f"The database {new.engine.url} already has tables. Copy into an empty one.")
            _copy_rows(reading, writing)
            count = writing.scalar(select(func.count()).select_from(TableRow))
    except SQLAlchemyError as error:
        raise StartupError(f"Nothing was copied: {describe(error)}") from None
    finally:
        old.engine.dispose()
        new.engine.dispose()
    print(f"Copied {count} tables to {new.engine.url}.")


def _copy_rows(reading: Connection, writing: Connection) -> None:
    total = sum(reading.execute(select(func.count()).select_from(table)).scalar_one() for table in _COPIED)
    with tqdm(total=total, unit=" rows") as progress:
        for table in _COPIED:
            columns = [column for column in table.columns if column is not TableRow.__table__.c.owner]
            rows = reading.execute(select(*columns).execution_options(yield_per=_CHUNK_ROWS)).mappings()
            for chunk in rows.partitions():
                writing.execute(insert(table), [dict(row) for row in chunk])
                progress.update(len(chunk))
