"""The generated TypeScript client, with the compiler to check code against it."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from app.main import app

PROJECT = Path(__file__).parents[1] / "clients"


def run(*command, cwd):
    """Gives what the command printed, on both streams."""
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    assert done.returncode == 0, done.stdout
    return done.stdout


@dataclass
class TypeScript:
    folder: Path
    """Holds `node_modules/`, and the generated code in `client/`."""
    generator_output: str

    def tsc(self, *arguments):
        return run("node", "node_modules/typescript/bin/tsc", *arguments, cwd=self.folder)


@pytest.fixture(scope="session")
def typescript(tmp_path_factory):
    npm = shutil.which("npm")
    if not npm:
        pytest.skip("Node.js and npm are not installed")
    # Each xdist worker has a folder of its own, so installs cannot collide.
    folder = tmp_path_factory.mktemp("typescript")
    for name in ("package.json", "package-lock.json", "tsconfig.json"):
        shutil.copy(PROJECT / name, folder)
    run(npm, "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund", cwd=folder)
    (folder / "openapi.json").write_text(json.dumps(app.openapi()))
    output = run(npm, "exec", "--no", "--", "openapi-ts", "-i", "./openapi.json", "-o", "client", cwd=folder)
    return TypeScript(folder, output)
