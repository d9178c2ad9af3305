import sqlite3
import subprocess
import sys

import pytest

from app.errors import StartupError
from app.store.copy import copy_database
from tests.cluster.harness import SELF_PLAYING, one_round
from tests.support.client import eventually
from tests.support.load import Load


def test_live_games_carry_on_after_a_copy_to_postgresql(cluster, start_server, tmp_path):
    source = f"sqlite:///{tmp_path}/old.db"
    old = start_server(source)
    bots, finished = old.api.table("mahjong", bots=4, **SELF_PLAYING), old.api.table(bots=3, botLevel="easy")
    finished.spectator.wait_for("end")
    with Load([old.url], tables=2, setup=one_round) as load:
        load.wait_for_actions(30)
        with pytest.raises(StartupError, match="Stop it"):
            copy_database(source, cluster.database_url)
        old.kill()  # The last moves are then in the write-ahead log alone.
        command = [sys.executable, "-m", "app", "copy", source, cluster.database_url]
        copied = subprocess.run(command, capture_output=True, text=True, check=True)
        assert "100%" in copied.stderr
        assert "Copied" in copied.stdout
        with sqlite3.connect(tmp_path / "old.db") as connection:
            for name in ("tables", "seats", "states", "rounds", "log"):
                count = f"SELECT count(*) FROM {name}"
                assert cluster.value(count) == connection.execute(count).fetchone()[0] > 0

        entries = cluster.entries(bots)
        new = cluster.start(1)
        eventually(lambda: cluster.entries(bots) > entries)
        load.urls[:] = cluster.urls
        load.finish()
    assert new[0].api.get(f"{finished.path}/events").json()["events"] == finished.spectator.events

    with pytest.raises(StartupError, match="Servers are running"):
        copy_database(cluster.database_url, f"sqlite:///{tmp_path}/back.db")
    with pytest.raises(StartupError, match="already has tables"):
        copy_database(source, cluster.database_url)


def test_a_copy_that_fails_leaves_the_target_empty(cluster, start_server, tmp_path):
    source = f"sqlite:///{tmp_path}/old.db"
    old = start_server(source)
    old.api.table()
    old.stop()
    with sqlite3.connect(tmp_path / "old.db") as connection:
        connection.execute("UPDATE states SET seq = 1 << 40")
    with pytest.raises(StartupError, match="Nothing was copied"):
        copy_database(source, cluster.database_url)
    assert cluster.value("SELECT count(*) FROM tables") == cluster.value("SELECT count(*) FROM log") == 0


def test_a_copy_needs_a_source_and_another_target(tmp_path):
    source = f"sqlite:///{tmp_path}/none.db"
    with pytest.raises(StartupError, match="does not exist"):
        copy_database(source, f"sqlite:///{tmp_path}/new.db")
    with pytest.raises(StartupError, match="same database"):
        copy_database(source, f"sqlite:///{tmp_path}/./none.db")
    assert not list(tmp_path.iterdir())
