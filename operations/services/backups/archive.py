import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal, cast

from django.utils.crypto import salted_hmac

from core.documents import Document
from core.errors import Conflict, Invalid

MANIFEST, TABLES, FILES = "stepmark.json", "tables/", "files/"
# Only version 1 has this entry.
SECRET_KEY = "keys/secret-key"
VERSION = 2
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, RuntimeError, ValueError)


class Manifest(Document):
    format: Literal["backup"]
    version: int
    release: str
    migrations: list[tuple[str, str]]
    digests: dict[str, str]
    """The SHA-256 of each entry. Entries that are not listed here are ignored."""
    key_id: str = ""
    """Identifies the secret key that encrypted the backup's secrets, without revealing it."""

    def names_under(self, folder: str) -> list[str]:
        return [each.removeprefix(folder) for each in self.digests if each.startswith(folder)]


class Writer:
    def __init__(self, file: IO[bytes]) -> None:
        self.zip, self.digests = zipfile.ZipFile(file, "w"), dict[str, str]()

    def add(self, name: str, chunks: Iterable[bytes]) -> None:
        entry, digest = zipfile.ZipInfo(name), hashlib.sha256()
        entry.compress_type = zipfile.ZIP_STORED if name.startswith(FILES) else zipfile.ZIP_DEFLATED
        with self.zip.open(entry, "w", force_zip64=True) as output:
            for chunk in chunks:
                output.write(chunk)
                digest.update(chunk)
        self.digests[name] = digest.hexdigest()


def key_file_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.key")


def key_fingerprint(key: str) -> str:
    return salted_hmac("backup", "", key, algorithm="sha256").hexdigest()


@contextmanager
def open_verified(path: Path) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    """Open a backup, after comparing every entry with its digest."""
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise Invalid(f"Cannot read {path}: {error.strerror}.") from None
    except _DAMAGE:
        raise Invalid(f"{path} is not a backup, or was cut short.") from None
    with archive:
        manifest = _read_manifest(archive, path)
        for name, digest in manifest.digests.items():
            if _hash_entry(archive, name) != digest or ".." in Path(name).parts or "//" in name:
                raise Invalid(f"The backup is damaged: {name} is missing or has changed.")
        yield archive, manifest


def _read_manifest(archive: zipfile.ZipFile, path: Path) -> Manifest:
    try:
        data = json.loads(archive.read(MANIFEST))
        if data["format"] == "backup" and data["version"] > VERSION:
            raise Conflict(f"A later Stepmark has written {path}. Upgrade to restore it.")
        manifest = Manifest.read(data)
    except (Invalid, KeyError, TypeError, *_DAMAGE):
        raise Invalid(f"{path} is not a backup: it has no {MANIFEST} that says so.") from None
    if not (manifest.key_id or SECRET_KEY in manifest.digests):
        raise Invalid("The backup is damaged: its key is missing.")
    return manifest


def _hash_entry(archive: zipfile.ZipFile, name: str) -> str | None:
    try:
        with archive.open(name) as entry:
            return hashlib.file_digest(cast(zipfile.ZipExtFile, entry), "sha256").hexdigest()
    except (KeyError, *_DAMAGE):
        return None
