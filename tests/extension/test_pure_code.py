"""Runs the extension's own unit tests, which are the TypeScript files beside this one."""

from pathlib import Path

import pytest

from tests.support.processes import ROOT, run


@pytest.mark.parametrize(
    "source", sorted(Path(__file__).parent.glob("*.test.ts")), ids=lambda path: path.name
)
def test_in_node(source, tmp_path):
    bundle = tmp_path / "tests.cjs"
    run(ROOT / "node_modules/.bin/esbuild", source, "--bundle", "--platform=node", f"--outfile={bundle}")
    assert "\nok 1 " in run("node", "--test-reporter=tap", bundle)
