"""The entry point of `stepmark` and `python manage.py`."""

import gc
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module

# Given only a file, these commands run without loading Django, which takes longer than their work.
WITHOUT_DJANGO = {
    "resolve": "portal.resolve_command",
    "mine": "recorder.mine_command",
    "compose": "composer.compose_command",
}


def main(program: str = "stepmark") -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    try:
        # The garbage collector need never go through what is loaded.
        gc.disable()
        command = _load(program, sys.argv[1:])
        gc.freeze()
        # Parsing a screen allocates much. Collecting ten such generations at once would stall runs for 0.1 s.
        gc.set_threshold(20_000, 1, 100)
        gc.enable()
        command()
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"stepmark: {' '.join(str(error).split()) or type(error).__name__}")


def _load(program: str, arguments: list[str]) -> Callable[[], object]:
    match arguments:
        case ["--version" | "version"]:
            return partial(sys.stdout.write, f"{import_module('importlib.metadata').version('stepmark')}\n")
        case ["resolve"]:
            return _load(program, ["resolve", "-"])
        case [name, file] if name in WITHOUT_DJANGO and (file == "-" or not file.startswith("-")):
            return partial(import_module(WITHOUT_DJANGO[name]).run, file)
    import_module("django").setup()
    return partial(import_module("django.core.management").execute_from_command_line, [program, *arguments])
