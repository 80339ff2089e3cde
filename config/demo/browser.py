"""Opens Chromium with the extension in it. Branded Chrome ignores `--load-extension`."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from core.errors import NotFound
from core.teams.extension import extension_files

NAMES = ("chromium", "chromium-browser", "/Applications/Chromium.app/Contents/MacOS/Chromium")


def find_chromium() -> str | None:
    if not (chosen := os.environ.get("CHROMIUM")):
        return next(filter(None, map(shutil.which, NAMES)), None)
    if found := shutil.which(chosen):
        return found
    raise NotFound(f"CHROMIUM is set to {chosen}, which is not a program.")


def unpack_extension(server: str) -> Path:
    folder = Path(settings.DATA_DIR, "demo", "extension")
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in extension_files(server).items():
        (folder / name).write_bytes(content)
    return folder


@contextmanager
def open_browser(chromium: str, extension: Path, url: str) -> Iterator[None]:
    """With a new profile, so that the person's own is untouched and nothing is left of an earlier demo."""
    profile = extension.with_name("profile")
    shutil.rmtree(profile, ignore_errors=True)
    flags = [f"--user-data-dir={profile}", f"--load-extension={extension}", "--no-first-run"]
    browser = subprocess.Popen([chromium, *flags, url], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield
    finally:
        browser.terminate()
