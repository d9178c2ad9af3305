import shutil
from pathlib import Path

import pytest

from app import cli
from app.errors import StartupError
from app.store.backup import back_up
from tests.support.client import refusal


def test_a_backup_taken_in_play_restores_its_moment(start_on_file, database_file, tmp_path, monkeypatch):
    server, backup = start_on_file(), tmp_path / "backup.db"
    table = server.api.table()
    table.step()
    bots = server.api.table(bots=3, botLevel="easy", rounds=1000)
    monkeypatch.setattr("sys.argv", ["paizhuo", "backup", str(backup), "--database", server.database_url])
    cli.main()
    assert backup.stat().st_mode & 0o777 == 0o600
    seat = table.seats[1]
    then = seat.view()
    table.step()
    latest = seat.view()["lastEventId"]

    # Put in place under a running server, a backup is left alone, and so is its log file on the next start.
    Path(shutil.copy(backup, tmp_path / "copy.db")).rename(database_file)
    assert refusal(table.seats[0].autoplay(True)) == (503, "unavailable")
    server.kill()
    assert server.launch().wait_for_exit() == 1
    assert "belongs to the database that was here before" in server.log.splitlines()[-1]
    assert database_file.read_bytes() == backup.read_bytes()

    Path(f"{database_file}-wal").unlink()
    server.start()
    with seat.stream(latest) as events:
        assert next(events)["table"]["round"] == then["round"]
    assert table.step() is seat
    assert bots.spectator.poll()


@pytest.mark.parametrize(
    ("url", "target", "cause"),
    [
        ("sqlite:///{}/missing.db", "new.db", "does not exist"),
        ("sqlite:///{}/notes.txt", "notes.txt", "already exists"),
        ("sqlite:///{}/notes.txt", "new.db", "not a database"),
        ("sqlite:///{}/notes.txt", "nowhere/new.db", "No such file"),
        ("postgresql://127.0.0.1/paizhuo", "new.db", "pg_dump"),
    ],
)
def test_a_backup_that_fails_says_why_and_leaves_nothing(tmp_path, url, target, cause):
    (tmp_path / "notes.txt").write_text("some notes " * 100)
    with pytest.raises(StartupError, match=cause):
        back_up(url.format(tmp_path), tmp_path / target)
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]
