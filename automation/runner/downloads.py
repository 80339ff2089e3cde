"""Keeps the files that a headless run downloads."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from django.core.files import File

from core import limits
from core.messages import say, say_count
from guidance.runs.models import Execution
from guidance.runs.services import files
from procedures.models import Step

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext, Download, Page

# The browser may announce a download a moment after the step that began it was verified.
LATE_SECONDS = 3


@dataclass
class Downloads:
    folder: Path
    is_expected: bool
    saved: list[tuple[str, Path]] = field(default_factory=list)
    problem: str = ""

    @contextmanager
    def caught_in(self, context: "BrowserContext") -> Iterator[None]:
        begun: list[Download] = []

        def watch(page: "Page") -> None:
            page.on("download", lambda download: begun.append(download))

        context.on("page", watch)
        for page in context.pages:
            watch(page)
        yield
        deadline = time.monotonic() + LATE_SECONDS
        while self.is_expected and not begun and context.pages and time.monotonic() < deadline:
            context.pages[0].wait_for_timeout(100)
        for each in begun:
            self._save(each)

    def store(self, execution: Execution) -> None:
        """Store the files with the run. Call it once the browser is closed."""
        for name, path in self.saved:
            with path.open("rb") as content:
                files.store(execution, name, File(content))

    def _save(self, download: "Download") -> None:
        name, path = download.suggested_filename, self.folder / str(len(self.saved))
        if failure := download.failure():
            self.problem = say("The download of “{name}” failed ({error}).", name=name, error=failure)
        elif download.path().stat().st_size > limits.RUN_FILE_BYTES or len(self.saved) >= limits.RUN_FILES:
            self.problem = say_count(
                "“{name}” was not kept. A run keeps at most {count:,} file of {size} MB.",
                "“{name}” was not kept. A run keeps at most {count:,} files of {size} MB.",
                limits.RUN_FILES,
                name=name,
                size=limits.RUN_FILE_BYTES // limits.MB,
            )
        else:
            download.save_as(path)
            self.saved.append((name, path))


def has_download_step(execution: Execution) -> bool:
    return any(map(_downloads, execution.steps))


def missing_download(execution: Execution) -> str:
    """Say so if a step has downloaded a file and the run has none, as when its browser was killed."""
    done = (
        step
        for step, outcome in zip(execution.steps, execution.state.outcomes, strict=False)
        if outcome == "verified"
    )
    if any(map(_downloads, done)) and not execution.files.filter(input="").exists():
        return say("The run was to download a file, but none was kept.")
    return ""


def _downloads(step: Step) -> bool:
    return any(each.content == "file" for each in step.recorded.requests or ())
