"""The tests that run without word lists prove something only if the lists are really empty."""

import sys
from importlib import import_module

from core.resolver import suggests_write
from tests.support.builders import SAVE, on
from tests.support.no_words import LISTS, without_words
from tests.support.processes import run

ASK = """
from core.resolver import suggests_write
from core.screen.targets import Target
from guidance.engine.pixels import _CONFIRMING
print(suggests_write(Target(dom={"role": "button", "name": "Save"})), _CONFIRMING.search("Saved"))
"""


def test_the_lists_are_empty_here_and_in_a_child_process_and_then_come_back():
    assert suggests_write(on(SAVE))
    with without_words():
        assert not suggests_write(on(SAVE))
        assert run(sys.executable, "-c", ASK) == "False None"
    assert suggests_write(on(SAVE))


def test_a_child_process_has_an_extension_without_its_lists():
    ask = "from config import settings; print((settings.EXTENSION_DIR / 'page-world.js').read_text('utf-8'))"
    assert "failure|" in run(sys.executable, "-c", ask)
    with without_words():
        assert "failure|" not in run(sys.executable, "-c", ask)


def test_each_list_that_is_emptied_exists():
    assert [
        name for module in LISTS for name in LISTS[module] if not hasattr(import_module(module), name)
    ] == []
