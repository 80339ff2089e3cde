import re

import pytest

from tests.support.processes import ROOT


@pytest.mark.parametrize("page", ["architecture", "life-of-a-step"])
def test_the_paths_that_the_internals_name_exist(page):
    paths = re.findall(r"`([\w.-]+/[\w./-]*)`", (ROOT / f"docs/internals/{page}.md").read_text())
    assert len(paths) > 20
    assert [
        each for each in paths if not ((ROOT / each).exists() or (ROOT / "extension/src" / each).exists())
    ] == []
