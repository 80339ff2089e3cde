"""The part of an import that runs in a parser's process.

It leaves its results in a folder, to save memory.
"""

import pickle
import shutil
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

from core import limits
from core.errors import Invalid
from procedures.bundles import Bundle, path_of
from procedures.imports.files import Reader
from procedures.imports.guides import TOO_MANY

UPLOADS = "uploads.zip"


def spool(folder: Path) -> list[tuple[str, Path]]:
    """Read the folder's uploads.

    Return, for each guide, its upload's name and the file with its pickled bundle.
    """
    (folder / "screenshots").mkdir()
    reader, found = Reader(lambda bundle: _without_pixels(bundle, folder)), list[tuple[str, Path]]()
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


def _without_pixels(bundle: Bundle, folder: Path) -> Bundle:
    """Each picture's content becomes the name of the file in the folder that has it."""
    pictures = {}
    for name, picture in bundle.pictures.items():
        (folder / (path := path_of(picture))).write_bytes(picture.content)
        pictures[name] = replace(picture, content=path.encode())
    return replace(bundle, pictures=pictures)
