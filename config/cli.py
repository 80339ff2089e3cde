"""The entry point of `stepmark` and `python manage.py`."""

import gc
import os
import sys
from importlib.metadata import version

import django
from django.core.management import ManagementUtility


def main(program: str = "stepmark") -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    if sys.argv[1:] in (["--version"], ["version"]):
        sys.stdout.write(f"{version('stepmark')}\n")
        return
    try:
        _setup()
        ManagementUtility([program, *sys.argv[1:]]).execute()
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"stepmark: {' '.join(str(error).split()) or type(error).__name__}")


def _setup() -> None:
    """Load Django, and keep the garbage collector from ever going through what was loaded."""
    gc.disable()
    django.setup()
    gc.freeze()
    gc.set_threshold(20_000)  # Parsing a screen allocates much, and leaves no garbage.
    gc.enable()
