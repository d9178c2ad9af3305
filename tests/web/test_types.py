import shutil
from pathlib import Path

import pytest

from tests.web.driver import WEB


def test_the_page_agrees_with_the_generated_types(typescript):
    project = typescript.folder / "web"
    shutil.copytree(WEB / "js", project / "js")
    shutil.copy(Path(__file__).with_name("tsconfig.json"), project)
    # One planted mistake shows that the generated types are really in force.
    (project / "js/planted.js").write_text('import { getTable } from "./api/routes.js";\n(await getTable("")).seets;')

    with pytest.raises(AssertionError) as failure:
        typescript.tsc("--project", "web", "--pretty", "false")

    errors = {line.strip() for line in str(failure.value).splitlines() if line.strip().startswith("web/")}
    assert len(errors) == 1, errors
    assert "'seets' does not exist on type 'TableView'" in errors.pop()
