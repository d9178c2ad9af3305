import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.support.client import Api, eventually, ok

ROOT = Path(__file__).parents[1]


def test_the_wheel_migrates_and_serves_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site, log = tmp_path / "site", tmp_path / "log"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
        assert not [name for name in archive.namelist() if "__pycache__" in name]
    assert {folder.name.partition("-")[0] for folder in site.iterdir()} == {"app", "paizhuo"}

    environment = {name: value for name, value in os.environ.items() if not name.startswith("PAIZHUO_")}
    program = f"import app.cli; assert app.cli.__file__.startswith({str(site)!r}); app.cli.main()"
    command = [sys.executable, "-c", program, "serve", "--port", "0"]
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=tmp_path, env=environment | {"PYTHONPATH": str(site)}, stderr=output)
    try:
        eventually(lambda: "\n" in log.read_text(), seconds=90)
        with Api(log.read_text().split('"')[3]) as api:
            ok(api.get("/healthz"))
            assert "<title>" in api.get("/").text
            assert sum(api.table(bots=2).play_round()["scores"]) == 0
        assert (tmp_path / "paizhuo.db").exists()
    finally:
        process.terminate()
    assert process.wait(30) == 0
