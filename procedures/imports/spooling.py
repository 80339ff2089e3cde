"""The part of an import that runs in an isolated process. Results go to files, to save memory."""

import pickle
import posixpath
import shutil
import tempfile
import unicodedata
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from core import limits
from core.errors import Invalid, TooLarge
from core.messages import say
from infra.zips import normalise_path
from procedures.bundles import Bundle, picture_path
from procedures.imports.export_phrases import Phrases, use_phrases
from procedures.imports.files import PICTURES, Reader
from procedures.imports.outlines import TOO_MANY
from procedures.imports.sources import Files

UPLOADS = "uploads.zip"


class Spooled(NamedTuple):
    bundles: list[tuple[str, Path]]
    """Each guide's upload name, and the file with its pickled bundle."""
    questions: list[dict[str, Any]]


def spool(folder: Path, answers: Mapping[str, str], phrases: Sequence[Phrases]) -> Spooled:
    """Read the folder's uploads. Pictures among them are there for the guides."""
    use_phrases(phrases)
    (folder / "screenshots").mkdir()
    reader, found = Reader(lambda bundle: _spool_pictures(bundle, folder), answers), list[tuple[str, Path]]()
    with zipfile.ZipFile(folder / UPLOADS) as uploads:
        entries = [(each.filename.partition("/")[2], each) for each in uploads.infolist()]
        pictures = [each for each in entries if each[0].lower().endswith(PICTURES)]
        for name, entry in [each for each in entries if each not in pictures] or entries:
            with uploads.open(entry) as packed, tempfile.TemporaryFile(dir=folder) as file:
                shutil.copyfileobj(packed, file)
                for bundle in reader.read(file, name, _by_file_name(uploads, pictures)):
                    (path := folder / f"{len(found)}.pickle").write_bytes(pickle.dumps(bundle))
                    found.append((name, path))
    if not 0 < len(found) <= limits.GUIDES_AN_IMPORT:
        raise Invalid(TOO_MANY)
    return Spooled(found, reader.questions)


def _by_file_name(uploads: zipfile.ZipFile, pictures: list[tuple[str, zipfile.ZipInfo]]) -> Files:
    """Find pictures by their names alone, since a browser sends no folders."""
    asked: dict[str, str] = {}

    def read(address: str) -> bytes | None:
        path = normalise_path(unicodedata.normalize("NFC", unquote(address.partition("?")[0])))
        name = posixpath.basename(path)
        same = [each for own, each in pictures if unicodedata.normalize("NFC", own).casefold() == name]
        if same[1:] or (same and asked.setdefault(name, path) != path):
            raise Invalid(say("Several pictures have its name. Zip the guide with its folders."))
        if same and same[0].file_size > limits.IMAGE_BYTES:
            raise TooLarge(say("It is larger than {limit} MB.", limit=limits.IMAGE_BYTES // limits.MB))
        return uploads.read(same[0]) if same else None

    return read


def _spool_pictures(bundle: Bundle, folder: Path) -> Bundle:
    """Write each picture to a file in the folder, and replace its content with that file's name."""
    pictures = {}
    for name, picture in bundle.pictures.items():
        (folder / (path := picture_path(picture))).write_bytes(picture.content)
        pictures[name] = replace(picture, content=path.encode())
    return replace(bundle, pictures=pictures)
