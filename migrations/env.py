from alembic import context
from sqlalchemy import Connection

from app.settings import Settings
from app.store.database import connect, read_url
from app.store.models import Base


def run_migrations(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=Base.metadata, render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()


# The server passes its connection; the alembic command has none.
if given := context.config.attributes.get("connection"):
    run_migrations(given)
else:
    with connect(read_url(Settings.load().database_url)).begin() as opened:
        run_migrations(opened)
