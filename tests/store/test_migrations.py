import os
import subprocess
import sys
from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import inspect

from app.store.database import connect, migrate, read_url
from app.store.models import Base


def test_the_migrations_build_exactly_the_models(new_database):
    engine = connect(read_url(new_database()))
    migrate(engine)
    migrate(engine)
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
    engine.dispose()


def test_the_alembic_command_goes_up_and_down_from_a_checkout(new_database):
    url = new_database()
    for arguments, tables in ((["upgrade", "head"], set(Base.metadata.tables)), (["downgrade", "base"], set())):
        environment = os.environ | {"PAIZHUO_DATABASE_URL": url}
        command = [sys.executable, "-m", "alembic", *arguments]
        subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, check=True)
        engine = connect(read_url(url))
        assert set(inspect(engine).get_table_names()) == tables | {"alembic_version"}
        engine.dispose()
