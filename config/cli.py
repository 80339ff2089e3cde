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
    gc.set_threshold(20_000)  # Start-up and parsing a screen allocate much, and leave no garbage.
    try:
        django.setup()
        ManagementUtility([program, *sys.argv[1:]]).execute()
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"stepmark: {' '.join(str(error).split()) or type(error).__name__}")
