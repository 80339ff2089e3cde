"""The part of an import that runs in an isolated process. Results go to files, to save memory."""

import pickle
import shutil
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

from core import limits
from core.errors import Invalid
from procedures.bundles import Bundle, picture_path
from procedures.imports.files import Reader
from procedures.imports.guides import TOO_MANY

UPLOADS = "uploads.zip"


def spool(folder: Path) -> list[tuple[str, Path]]:
    """Read the folder's uploads. Return each guide's upload name and the file with its pickled bundle."""
    (folder / "screenshots").mkdir()
    reader, found = Reader(lambda bundle: _spool_pictures(bundle, folder)), list[tuple[str, Path]]()
    with zipfile.ZipFile(folder / UPLOADS) as uploads:
        for entry in uploads.infolist():
            name = entry.filename.partition("/")[2]
            with uploads.open(entry) as packed, tempfile.TemporaryFile(dir=folder) as file:
                shutil.copyfileobj(packed, file)
                for bundle in reader.read(file, name):
                    (path := folder / f"{len(found)}.pickle").write_bytes(pickle.dumps(bundle))
                    found.append((name, path))
    if not 0 < len(found) <= limits.GUIDES_AN_IMPORT:
        raise Invalid(TOO_MANY)
    return found


def _spool_pictures(bundle: Bundle, folder: Path) -> Bundle:
    """Write each picture to a file in the folder, and replace its content with that file's name."""
    pictures = {}
    for name, picture in bundle.pictures.items():
        (folder / (path := picture_path(picture))).write_bytes(picture.content)
        pictures[name] = replace(picture, content=path.encode())
    return replace(bundle, pictures=pictures)
