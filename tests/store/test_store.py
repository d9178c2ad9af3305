import asyncio
import contextlib

import pytest
from sqlalchemy import event, func, insert, select

from app.errors import RefusedError
from app.settings import Settings
from app.store import queries
from app.store.models import LogRow
from app.store.store import Database, Store
from app.tables.hall import Hall


@contextlib.asynccontextmanager
async def open_hall(database):
    hall = Hall(Store(database), Settings())
    await hall.open()
    try:
        yield hall
    finally:
        await hall.close()
        hall.store.close()


@pytest.fixture
def database(new_database):
    return Database.open(new_database(), "http://127.0.0.1:1")


def test_a_read_sees_the_database_as_of_one_moment(database):
    count = select(func.count()).select_from(LogRow)

    def count_around_a_commit(connection):
        before = connection.scalar(count)
        with database.engine.begin() as other:
            other.execute(insert(LogRow), {"table_id": "t", "seq": before, "events": b""})
        return before, connection.scalar(count)

    async def read_twice():
        async with open_hall(database) as hall:
            return [await hall.store.read(count_around_a_commit) for _ in range(2)]

    assert asyncio.run(read_twice()) == [(0, 0), (1, 1)]


def test_requests_that_wait_for_one_load_share_its_failure(database, monkeypatch):
    reads, read = [], queries.tables
    monkeypatch.setattr(queries, "tables", lambda connection, ids: reads.append(ids) or read(connection, ids))

    async def ask_together():
        async with open_hall(database) as hall:
            return await asyncio.gather(*(hall.table("0" * 32).read(id) for _ in range(20)), return_exceptions=True)

    refusals = asyncio.run(ask_together())
    assert {(type(refusal), refusal.code) for refusal in refusals} == {(RefusedError, "not_found")}
    assert len(reads) == 1


def test_the_health_check_finds_a_full_disk_before_any_commit_has_failed(tmp_path):
    database = Database.open(f"sqlite:///{tmp_path}/full.db", own_url="")
    event.listen(database.engine, "checkout", lambda driver, *_: driver.execute("PRAGMA max_page_count = 1"))

    async def check():
        async with open_hall(database) as hall:
            await hall.store.check()

    with pytest.raises(RefusedError):
        asyncio.run(check())
