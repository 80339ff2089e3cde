"""Tells what a file is, and reads it."""

import io
import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import unquote

from charset_normalizer import from_bytes

from core import limits
from core.documents import read_json, storable_text
from core.errors import Invalid, Refusal, TooLarge
from core.zips import Zip, plain
from procedures import bundles
from procedures.bundles import Bundle
from procedures.imports import documents, recorder, tables
from procedures.imports.documents import Files
from recorder.images import Picture, read_picture

MARKDOWN, HTML, TABLES = (".md", ".markdown", ".txt"), (".html", ".htm"), (".csv", ".tsv")
GUIDES = (*MARKDOWN, *HTML, *TABLES, ".json", ".docx", ".zip")
# What Windows and Excel save, beside UTF-8. Among all encodings, a short text fits too many.
ENCODINGS = ["utf_16", "cp1252", "gb18030", "cp1256"]
PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg")


class Reader:
    """All that it unpacks counts against one limit, however the archives are nested."""

    def __init__(self) -> None:
        self.room = limits.GUIDES_BYTES

    def read(self, content: bytes, name: str, files: Files = lambda _: None, depth: int = 0) -> list[Bundle]:
        path = PurePosixPath(name.replace("\\", "/"))
        title, suffix = path.stem.replace("_", " ").strip() or "Imported guide", path.suffix.lower()
        if content.startswith(b"PK") and suffix not in (*MARKDOWN, *HTML, *TABLES):
            archive = Zip(io.BytesIO(content), name, self.room)
            self.room -= archive.size
            archive.require_contained()
            with _naming(name):
                if "word/document.xml" in archive.entries:
                    return [documents.read_docx(content, title)]
                return self._read_zip(archive, depth)
        with _naming(name):
            if suffix == ".json":
                return [recorder.read(read_json(content, field="file"), title)]
            if suffix in TABLES:
                return tables.read(_text(content), title, files)
            if suffix in (*MARKDOWN, *HTML):
                read = documents.read_html if suffix in HTML else documents.read_markdown
                return [read(_text(content), title, files)]
            if suffix in GUIDES:
                raise Invalid("It is damaged.")
            raise Invalid(f"Its name has to end in one of: {', '.join(GUIDES)}.")

    def _read_zip(self, archive: Zip, depth: int) -> list[Bundle]:
        paths = [
            each for each in archive.entries if not re.search(r"(^|/)(\.|~\$|__macosx/)|thumbs\.db$", each)
        ]
        folders = [
            each.removesuffix(bundles.MANIFEST)
            for each in paths
            if posixpath.basename(each) == bundles.MANIFEST
        ]
        found = [bundles.read(archive, folder) for folder in folders]
        rest = [each for each in sorted(paths) if not each.startswith(tuple(folders))]
        if depth > 1:
            raise Invalid("It is a zip within a zip within a zip.")
        for path in (each for each in rest if each.endswith(GUIDES)):
            content, name = archive.read(path, limits.GUIDES_BYTES), archive.entries[path].filename
            found += self.read(
                content, name, partial(_picture_in, archive, posixpath.dirname(path), {}), depth + 1
            )
        if not found:
            raise Invalid(f"It holds no file that ends in one of: {', '.join(GUIDES)}.")
        others = [
            archive.entries[each].filename
            for each in rest
            if not each.endswith((*GUIDES, *PICTURES, ".css", ".js"))
        ]
        found[0].notes += [
            f"{each} in the same zip is of no kind that can be imported." for each in others[:20]
        ]
        return found


def _picture_in(archive: Zip, folder: str, known: dict[str, Picture], source: str) -> Picture | None:
    path = plain(posixpath.join(folder, unquote(source.partition("?")[0])))
    if path in archive.entries and path not in known:
        known[path] = read_picture(archive.read(path, limits.IMAGE_BYTES))
    return known.get(path)


def _text(content: bytes) -> str:
    if len(content) > limits.BODY_BYTES:
        raise TooLarge(f"It is larger than {limits.BODY_BYTES // limits.MB} MB.")
    with suppress(UnicodeError):
        # UTF-16 without a BOM may pass for UTF-8, but half of it is NULs.
        if content.count(0) * 4 <= len(content):
            return storable_text(content.decode("utf-8-sig"))
    if (guess := from_bytes(content, cp_isolation=ENCODINGS).best()) is None:
        raise Invalid("It is not text. Save it as UTF-8.")
    return storable_text(str(guess))


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        cause = refusal.message if refusal.field in ("file", "body") else str(refusal)
        raise type(refusal)(cause if cause.startswith(name) else f"{name}: {cause}") from None
