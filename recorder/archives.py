"""A recording as a file: `events.ndjson` alone, or in a zip with its screenshots and screens."""

import json
import posixpath
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO, Literal

from core import limits
from core.documents import Document, read_json
from core.errors import Invalid
from core.messages import say
from core.protocol.uploads import Footage
from core.screen.elements import Screen, Text
from core.screen.events import Event, Limitation
from infra.json_lines import read_lines
from infra.zips import Zip, normalise_path, refusing_bad_zip
from recorder.images import Picture, read_data_url, read_picture

EVENTS = "events.ndjson"
MANIFEST = "stepmark.json"


class FiledClip(Footage):
    file: Text


class Manifest(Document):
    format: Literal["recording"] = "recording"
    version: int = 1
    clips: list[FiledClip] = []
    limitations: list[Limitation] = []


class Line(Event):
    screenshot: str | None = None
    """A file in the zip, or a data URL."""
    result_screenshot: str | None = None
    screen_before: Text | None = None
    screen_after: Text | None = None
    """Files in the zip."""
    summary: Text | None = None

    @property
    def event(self) -> Event:
        return Event(**{name: getattr(self, name) for name in Event.model_fields})


def write_archive(
    output: IO[bytes],
    manifest: Manifest,
    lines: Iterable[tuple[Line, dict[str, bytes]]],
    videos: Iterable[bytes],
) -> None:
    """Write the zip. Each line comes with the files that it names first. `videos` follow `manifest.clips`."""
    texts = []
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json())
        for clip, content in zip(manifest.clips, videos, strict=True):
            archive.writestr(clip.file, content, zipfile.ZIP_STORED)
        for line, files in lines:
            texts.append(json.dumps(line.as_json(), ensure_ascii=False) + "\n")
            for name, content in files.items():
                is_text = name.endswith(".json")
                archive.writestr(name, content, zipfile.ZIP_DEFLATED if is_text else zipfile.ZIP_STORED)
        archive.writestr(EVENTS, "".join(texts))


class Archive:
    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._name, self._folder = file, name, ""
        is_zip = file.read(2) == b"PK"
        file.seek(0)
        self._zip = Zip(file, name, 4 * limits.IMPORT_BYTES) if is_zip else None
        self.manifest = Manifest()
        if self._zip:
            self._folder = _folder_of_events(self._zip)
            self._read_manifest(self._zip)

    def lines(self) -> Iterator[tuple[int, str]]:
        self._file.seek(0)
        with refusing_bad_zip(self._name):
            file = self._zip.open(self._folder + EVENTS) if self._zip else self._file
            yield from read_lines(file, self._name)

    def picture(self, name: str) -> Picture:
        if name.lstrip().lower().startswith("data:"):
            return read_data_url(name)
        return read_picture(self._content(name, limits.IMAGE_BYTES, "screenshot"))

    def video(self, name: str) -> bytes:
        return self._content(name, limits.CLIP_BYTES, "clips")

    def screen(self, name: str, field: str) -> Screen:
        content = self._content(name, limits.SOCKET_MESSAGE_BYTES, field)
        try:
            return Screen.read(read_json(content, field="file"))
        except Invalid as error:
            problem = say("“{name}” is not a valid screen. {problem}", name=name, problem=error.detail)
            raise Invalid(problem, field=field) from None

    def _content(self, name: str, most: int, field: str) -> bytes:
        path = self._folder + normalise_path(name)
        if self._zip is None:
            problem = say(
                "“{name}” is not here. Zip {events} together with its files.", name=name[:200], events=EVENTS
            )
            raise Invalid(problem, field=field)
        if path not in self._zip.entries:
            raise Invalid(say("“{name}” is not in the zip.", name=name[:200]), field=field)
        return self._zip.read(path, most, field)

    def _read_manifest(self, archive: Zip) -> None:
        if self._folder + MANIFEST in archive.entries:
            try:
                self.manifest = Manifest.read(read_json(self._content(MANIFEST, limits.MB, MANIFEST)))
            except Invalid as error:
                raise Invalid(
                    say(
                        "{name} does not describe a recording. {problem}", name=MANIFEST, problem=error.detail
                    )
                ) from None
            if self.manifest.version > Manifest().version:
                raise Invalid(say("A later Stepmark exported this recording. Upgrade to import it."))


def _folder_of_events(archive: Zip) -> str:
    """Return the folder that holds the events, since people zip a folder as often as its contents."""
    logs = [name for name in archive.entries if posixpath.basename(name) == EVENTS]
    if not logs:
        raise Invalid(say("The zip must hold one {name}, and it holds none.", name=EVENTS))
    if len(logs) > 1:
        raise Invalid(
            say("The zip must hold one {name}, and it holds {number}.", name=EVENTS, number=len(logs))
        )
    return logs[0].removesuffix(EVENTS)
