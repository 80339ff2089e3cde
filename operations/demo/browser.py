"""Opens Chromium with the extension in it."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from automation.runner.browser import snap_folder
from teams.views.extension import extension_files

# An exit within this time counts as a failure to start. It allows for a busy machine.
STARTING_SECONDS = 15
LAST_LINES = 3


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def unpack_extension(server: str) -> Path:
    folder = Path(snap_folder() or settings.DATA_DIR, "demo", "extension")
    for name, content in extension_files(server).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@dataclass
class Window:
    process: "subprocess.Popen[bytes]"
    log: Path
    is_closed_by_us: bool = False

    def wait_for_failure(self) -> str | None:
        """Wait while Chromium starts, and return a message if it exits with an error instead."""
        with suppress(subprocess.TimeoutExpired):
            if (status := self.process.wait(STARTING_SECONDS)) and not self.is_closed_by_us:
                said = quote_output(self.log.read_text(errors="replace").splitlines())
                return f"Chromium exited at once, with status {status}. {said}"
        return None


def quote_output(lines: list[str]) -> str:
    """Quote the end of Chromium's output, without each line's process and source prefix."""
    said = [re.sub(r"^\[.*?\] ", "", each).strip() for each in lines if each.strip()][-LAST_LINES:]
    return "\n  ".join(["It said:", *said]) if said else "It said nothing."


@contextmanager
def open_browser(chromium: str, extension: Path, url: str) -> Iterator[Window]:
    """Open Chromium with a new profile, which keeps it apart from the person's own and earlier demos."""
    profile, log = extension.with_name("profile"), extension.with_name("chromium.log")
    shutil.rmtree(profile, ignore_errors=True)
    flags = [f"--user-data-dir={profile}", f"--load-extension={extension}", "--no-first-run"]
    if sys.platform == "linux" and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium refuses to run as root with its sandbox.
    with log.open("wb") as output:
        window = Window(subprocess.Popen([chromium, *flags, url], stdout=output, stderr=output), log)
    try:
        yield window
    finally:
        window.is_closed_by_us = True
        window.process.terminate()
