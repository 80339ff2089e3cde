"""Detection of an uploaded file's format, and dispatch to its reader."""

import io
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, cast
from urllib.parse import unquote

from core import limits
from core.documents import read_json
from core.errors import Invalid, Refusal, TooLarge
from core.language.text import shorten
from core.messages import say, say_count, sentences
from infra.text_files import decode
from infra.zips import Zip, normalise_path
from procedures import bundles
from procedures.bundles import Bundle
from procedures.imports import markdown, pages, pdf, plain_text, recorder, sheets, word
from procedures.imports.guides import BundleBuilder
from procedures.imports.outlines import TOO_MANY, Reading
from procedures.imports.sources import Files, NoGuide, no_files
from procedures.imports.steps import find_readings

MARKDOWN, HTML, TABLES = (".md", ".markdown"), (".html", ".htm"), (".csv", ".tsv")
SINGLE_FILE_PAGES = (".mht", ".mhtml")
TEXTS = (*MARKDOWN, ".txt", *HTML, *SINGLE_FILE_PAGES, *TABLES)
GUIDES = (*TEXTS, ".json", ".docx", ".xlsx", ".pdf", ".zip")
_SYSTEM_FILE = re.compile(r"(^|/)(\.|~\$|__macosx/)|thumbs\.db$")
LISTED_SKIPS = 20
PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg")


class Reader:
    """A reader of uploads. All that it unpacks counts against one limit, however archives are nested."""

    def __init__(self, on_guide: Callable[[Bundle], Bundle], answers: Mapping[str, str] = {}) -> None:
        """`on_guide` is called with each guide as soon as it is read, and returns the bundle to keep.

        `answers` choose a reading for the files that an earlier pass had `questions` about.
        """
        self.room, self.count, self._on_guide = limits.GUIDES_BYTES, 0, on_guide
        self.answers, self.questions = answers, list[dict[str, Any]]()

    def read(self, file: IO[bytes], name: str, files: Files = no_files, depth: int = 0) -> list[Bundle]:
        path = PurePosixPath(name.replace("\\", "/"))
        title, suffix = path.stem.replace("_", " ").strip() or say("Imported guide"), path.suffix.lower()
        file.seek(0)
        if file.read(2) == b"PK" and suffix not in TEXTS:
            archive = Zip(file, name, self.room)
            self.room -= archive.size
            archive.require_safe_paths()
            with _prefix_errors(name):
                if "word/document.xml" in archive.entries:
                    return self._choose(name, find_readings(word.read(archive, title)))
                if "xl/workbook.xml" in archive.entries:
                    archive.require_few_tags(limits.WORD_TAGS)
                    return self._choose(name, sheets.read_workbook(file, title, files, is_chosen=not depth))
                return self._read_zip(archive, depth)
        file.seek(0)
        with _prefix_errors(name):
            if suffix not in GUIDES:
                raise Invalid(say("Its name has to end in one of: {endings}.", endings=", ".join(GUIDES)))
            if suffix == ".pdf":
                return self._choose(name, find_readings(pdf.read(file, title)))
            if suffix not in (".json", *TEXTS):
                raise Invalid(say("It is damaged."))
            content = file.read(limits.BODY_BYTES + 1)
            if len(content) > limits.BODY_BYTES:
                raise TooLarge(say("It is larger than {limit} MB.", limit=limits.BODY_BYTES // limits.MB))
            if suffix == ".json":
                return self._accept([_read_flow(content, title)])
            return self._choose(name, _read_text(content, suffix, title, files, is_chosen=not depth))

    def _choose(self, name: str, readings: list[Reading]) -> list[Bundle]:
        """Take the likeliest reading, unless someone has chosen another."""
        question = str(len(self.questions))
        chosen = next((each for each in readings if each.key == self.answers.get(question)), readings[0])
        if readings[1:]:
            options = [
                {
                    "id": each.key,
                    "label": each.label,
                    "guides": len(each.outlines),
                    "steps": sum(len(one.steps) for one in each.outlines),
                }
                for each in readings
            ]
            self.questions.append({"id": question, "name": name, "chosen": chosen.key, "options": options})
        if not chosen.outlines:
            raise NoGuide(say("There is no step in it."))
        return [bundle for each in chosen.outlines for bundle in self._accept([BundleBuilder(each).build()])]

    def _accept(self, found: list[Bundle]) -> list[Bundle]:
        self.count += len(found)
        if self.count > limits.GUIDES_AN_IMPORT:
            raise Invalid(TOO_MANY)
        return list(map(self._on_guide, found))

    def _read_zip(self, archive: Zip, depth: int) -> list[Bundle]:
        paths = [each for each in archive.entries if not _SYSTEM_FILE.search(each)]
        manifests = [each for each in paths if posixpath.basename(each) == bundles.MANIFEST]
        folders = [each.removesuffix(bundles.MANIFEST) for each in manifests]
        found = [each for folder in folders for each in self._accept([bundles.read(archive, folder)])]
        rest = [each for each in sorted(paths) if not each.startswith(tuple(folders))]
        if sum(each.endswith((*MARKDOWN, ".docx")) for each in rest) > limits.GUIDES_AN_IMPORT:
            raise Invalid(TOO_MANY)
        if depth > 1:
            raise Invalid(say("It is a zip within a zip within a zip."))
        guides, skipped = dict[str, list[Bundle]](), list[str]()
        # Where a browser puts what a saved page needs.
        assets = tuple(f"{posixpath.splitext(each)[0]}_files/" for each in rest if each.endswith(HTML))
        for path in rest:
            name = archive.entries[path].filename
            if not path.endswith(GUIDES):
                if not (path.endswith((*PICTURES, ".css", ".js")) or path.startswith(assets)):
                    skipped.append(
                        say("{name} in the same zip is of no kind that can be imported.", name=name)
                    )
            elif path.startswith(assets):
                skipped.append(
                    say("{name} in the same zip is part of a saved page, and was left out.", name=name)
                )
            else:
                files = partial(_read_picture_file, archive, posixpath.dirname(path))
                try:
                    file = io.BytesIO(archive.read(path, limits.GUIDES_BYTES))
                    guides[name] = self.read(file, name, files, depth + 1)
                except NoGuide as refusal:
                    cause = cast(Refusal, refusal.__cause__).message
                    skipped.append(
                        say(
                            "{name} in the same zip is no guide, and was left out. {cause}",
                            name=name,
                            cause=cause,
                        )
                    )
        for name, folder in _name_folders(list(guides)).items():
            found += [_set_folder(each, folder) for each in guides[name]]
        if not found:
            raise NoGuide(sentences(say("It holds no guide."), *skipped[:3]))
        found[0].notes += skipped[:LISTED_SKIPS]
        if more := len(skipped[LISTED_SKIPS:]):
            found[0].notes.append(
                say("Other files in the same zip that were left out: {number}.", number=more)
            )
        return found


def _read_flow(content: bytes, title: str) -> Bundle:
    try:
        data = read_json(content, field="file")
    except Invalid as damage:
        is_a_flow = re.search(rb'"(steps|title)"', content.replace(b"\0", b""))
        raise (damage if is_a_flow else NoGuide(damage.message)) from None
    if not (isinstance(data, dict) and "steps" in data):
        raise NoGuide(say("It is no flow from Chrome’s Recorder: it has no “steps”."))
    return recorder.read(data, title)


def _read_text(content: bytes, suffix: str, title: str, files: Files, *, is_chosen: bool) -> list[Reading]:
    if suffix in SINGLE_FILE_PAGES:
        content, files = pages.unpack(content)
    text, notes = decode(content)
    marks = sum(map(text.count, "*_`[")) // 2 if suffix in MARKDOWN else 0
    if max(text.count("\n"), text.count("<") - text.count("</") + marks) > limits.GUIDE_TAGS:
        raise TooLarge(
            say_count(
                "It has more than {count:,} line or tag. Split it.",
                "It has more than {count:,} lines or tags. Split it.",
                limits.GUIDE_TAGS,
            )
        )
    if suffix in TABLES:
        readings = sheets.read_text(text, title, files, is_chosen=is_chosen)
    elif suffix == ".txt":
        readings = find_readings(plain_text.read(text, title))
    else:
        readings = find_readings((markdown if suffix in MARKDOWN else pages).read(text, title, files))
    for outline in (each for reading in readings for each in reading.outlines[:1]):
        outline.source.notes += notes
    return readings


def _name_folders(names: list[str]) -> dict[str, str]:
    """Return the path of each file's folder in the library."""
    paths = {name: PurePosixPath(name.replace("\\", "/")) for name in names}
    sizes = Counter(each.parent for each in paths.values())
    places = {}
    for name, path in paths.items():
        is_its_own = sizes[path.parent] == 1 and path.stem.lower() in (path.parent.name.lower(), "index")
        places[name] = path.parts[: -2 if is_its_own else -1]
    # A folder that only holds the others is the one that was zipped.
    while all(each[1:] for each in places.values()) and len({each[0] for each in places.values()}) == 1:
        places = {name: each[1:] for name, each in places.items()}
    # Notion ends every name with an id.
    return {
        name: shorten(re.sub(r" [\da-f]{32}\b", "", " / ".join(each)), 800) for name, each in places.items()
    }


def _set_folder(bundle: Bundle, folder: str) -> Bundle:
    first, *included = bundle.manifest.procedures
    procedures = [first.replace(folder=first.folder or folder or None), *included]
    return replace(bundle, manifest=bundle.manifest.replace(procedures=procedures))


def _read_picture_file(archive: Zip, folder: str, source: str) -> bytes | None:
    path = normalise_path(posixpath.join(folder, unquote(source.partition("?")[0])))
    return archive.read(path, limits.IMAGE_BYTES) if path in archive.entries else None


@contextmanager
def _prefix_errors(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        cause = refusal.message if refusal.field in ("file", "body") else refusal.detail
        named = cause if cause.startswith(name) else say("{name}: {message}", name=name, message=cause)
        raise type(refusal)(named) from refusal
