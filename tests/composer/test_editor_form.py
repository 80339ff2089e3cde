import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings

from composer.text.documents import TextDocument
from tests.support.processes import ROOT, run
from tests.support.texts import documents


@pytest.fixture(scope="module")
def editor_side(tmp_path_factory):
    script, source = tmp_path_factory.mktemp("trip") / "trip.cjs", Path(__file__).with_name("trip.ts")
    run(ROOT / "node_modules/.bin/esbuild", source, "--bundle", "--platform=node", f"--outfile={script}")
    with subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:
        yield node


@settings(max_examples=300, deadline=None, suppress_health_check=list(HealthCheck))
@given(documents)
def test_any_document_survives_the_trip_to_the_editor_and_back(editor_side, given_document):
    stored = TextDocument.read(given_document).as_json()
    editor_side.stdin.write(f"{json.dumps(stored)}\n".encode())
    editor_side.stdin.flush()
    assert json.loads(editor_side.stdout.readline()) == stored
    assert TextDocument.read(stored).as_json() == stored
