"""
Empties every word list that has a say about writes, success or sameness.

`without_words()` does so in this process, and in the Python programs that are started while it lasts.
Those programs also serve and load an extension without its lists.
"""

import os
import re
import shutil
import sys
import tempfile
import tomllib
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from unittest import mock

PACKAGES = ("core.", "automation.", "guidance.", "procedures.", "recorder.", "desktop.")
VOCABULARY = "core.language.vocabulary"
NOTHING = re.compile(r"(?!)")
# The lists that stand outside words.toml, and the tables that are worked out from it on import.
LISTS = {
    "core.language.counts": dict.fromkeys(("_COUNTED_THINGS", "_COUNTED_WORDS", "_MEASURES"), NOTHING),
    "core.language.meaning": {"_TO_AND_FROM": ()},
    "core.resolver.shortlist": {"_SPELLINGS": {}},
    "core.language.text": {"_COUNTED_NOUN": NOTHING},
    "core.effects.shapes": {"ERROR_KEYS": NOTHING},
    "guidance.engine.pixels": {"_CONFIRMING": NOTHING},
    "guidance.advisers.matching.by_words": {"_VOCABULARY": {}},
}
# The regular expressions in the extension's bundles, by their names.
BUNDLED_LISTS = {"page-world.js": ["FAILURE"], "content.js": ["FAILURE", "NOTICE"]}
SETTINGS = "config.settings"
SITECUSTOMIZE = f"import runpy\nrunpy.run_path({__file__!r})['empty_on_import']()\n"


@contextmanager
def without_words():
    """Gives the variables for a child process that does not inherit this one's environment."""
    modules = [import_module(name) for name in (VOCABULARY, *LISTS)]
    swaps = [
        (name, vars(module)[name], empty)
        for module in modules
        for name, empty in _empty_lists(module).items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sitecustomize.py").write_text(SITECUSTOMIZE)
        variables = {"PYTHONPATH": os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))}
        variables["WORDLESS_EXTENSION"] = str(_copy_extension(Path(folder, "extension")))
        _swap(swaps)
        try:
            with mock.patch.dict(os.environ, variables):
                yield variables
        finally:
            _swap([(name, empty, full) for name, full, empty in swaps])


def _copy_extension(folder):
    shutil.copytree(import_module(SETTINGS).EXTENSION_DIR, folder)
    for bundle, names in BUNDLED_LISTS.items():
        lists = rf"(var (?:{'|'.join(names)}) = )/.*;"
        code, count = re.subn(lists, r"\1/(?!)/;", (folder / bundle).read_text("utf-8"))
        assert count == len(names), f"{bundle} no longer has the lists {names}."
        (folder / bundle).write_text(code, "utf-8")
    return folder


def empty_on_import():
    """For a process that has imported none of Stepmark yet."""
    sys.meta_path.insert(0, _EmptyingFinder)


class _EmptyingFinder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name not in (VOCABULARY, SETTINGS, *LISTS) or not (spec := PathFinder.find_spec(name, path)):
            return None
        execute = spec.loader.exec_module

        def execute_and_empty(module):
            execute(module)
            vars(module).update(_empty_lists(module))

        spec.loader.exec_module = execute_and_empty
        return spec


def _empty_lists(module):
    if module.__name__ == SETTINGS:
        return {"EXTENSION_DIR": Path(os.environ["WORDLESS_EXTENSION"])}
    if module.__name__ != VOCABULARY:
        return {name: empty for name, empty in LISTS[module.__name__].items() if name in vars(module)}
    table = {key: type(value)() for key, value in module._TABLE.items()}
    with mock.patch.object(tomllib, "loads", return_value=table):
        names = {"__name__": VOCABULARY, "__package__": module.__package__}
        exec(compile(Path(module.__file__).read_text("utf-8"), module.__file__, "exec"), names)
    return {name: value for name, value in names.items() if name.isupper()}


def _swap(swaps):
    """Also where a module has imported a list by name. What was cached from the old lists is dropped."""
    memoized = import_module("core.documents").memoized(len).__code__
    for names in [vars(module) for name, module in list(sys.modules.items()) if name.startswith(PACKAGES)]:
        names.update({name: new for name, old, new in swaps if names.get(name) is old})
        for value in list(names.values()):
            if hasattr(type(value), "cache_clear") and value.__module__.startswith("core."):
                value.cache_clear()
            elif getattr(value, "__code__", None) is memoized:
                # Its results are kept on each document, under the function that computed them.
                value.__closure__[0].cell_contents = partial(value.__wrapped__)
