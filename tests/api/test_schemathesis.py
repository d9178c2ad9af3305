"""For a longer run: FUZZ_SECONDS=400 FUZZ_SEED=2 pytest -s --timeout 0 tests/api/test_schemathesis.py"""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from tests.support.client import ok

# Not "negative_data_rejection": the server reads more than the document asks for, such as "2" for 2.
CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "unsupported_method",
)


def test_no_server_error_and_no_reply_outside_the_document(start_server, tmp_path):
    server, log = start_server(max_wait_seconds=0.05), tmp_path / "replies.log"
    options = {
        "--checks": ",".join(CHECKS),
        "--phases": "examples,fuzzing,stateful",
        "--max-examples": "10",
        "--seed": os.environ.get("FUZZ_SEED", "1"),
        "--generation-database": "none",
        "--suppress-health-check": "all",
        "--request-timeout": "60",
    }
    if seconds := os.environ.get("FUZZ_SECONDS"):
        options |= {"--phases": "examples,coverage,fuzzing,stateful", "--max-examples": "50", "--max-time": seconds}
    environment = {
        "SCHEMATHESIS_HOOKS": "tests.api.schemathesis_hooks",
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "SERVER_URL": server.url,
        "REPLY_LOG": str(log),
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", "--no-shrink"]
    command += [f"{name}={value}" for name, value in options.items()]
    exit_code = subprocess.call(command, cwd=tmp_path, env=os.environ | environment)
    assert exit_code == 0, "Schemathesis's report is in the captured output"
    assert "Traceback" not in server.log

    replies = [line.split() for line in log.read_text().splitlines()]
    print(len(replies), "replies:", sorted(Counter(status for _, status in replies).items()))
    paths = ok(server.api.get("/openapi.json"))["paths"]
    operations = {operation["operationId"] for path in paths.values() for operation in path.values()}
    assert {operation for operation, status in replies if status.startswith("2")} == operations
