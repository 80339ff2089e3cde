"""Opens Chromium with the extension in it."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from core.teams.extension import extension_files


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
