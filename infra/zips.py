"""Reads an untrusted zip. Nothing is unpacked to disk, so its paths cannot reach any file."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from core import limits
from core.errors import Invalid, TooLarge


class Zip:
    def __init__(self, file: IO[bytes], name: str, max_bytes: int) -> None:
        self.name = name
        with refusing_bad_zip(name):
            self._zip = zipfile.ZipFile(file)
        files = [each for each in self._zip.infolist() if not each.is_dir()]
        self.size = sum(each.file_size for each in files)
        if self.size > max_bytes:
            raise TooLarge(f"{name} unpacks to more than {max_bytes // limits.MB} MB.")
        self.entries = {normalise_path(each.filename): each for each in files}

    def require_safe_paths(self) -> None:
        for path, entry in self.entries.items():
            if re.match(r"/|\.\.(/|$)|[a-z]:", path):
                raise Invalid(f"{self.name} has a path that leads out of it: {entry.filename[:200]}")

    def require_few_tags(self, max_tags: int) -> None:
        """Refuse a Word or Excel file with too much XML, which takes 100 times its size to parse."""
        count = size = 0
        with refusing_bad_zip(self.name):
            for path in (each for each in self.entries if each.endswith((".xml", ".rels"))):
                if (size := size + self.entries[path].file_size) > limits.WORKBOOK_BYTES:
                    megabytes = limits.WORKBOOK_BYTES // limits.MB
                    raise TooLarge(f"{self.name} unpacks to more than {megabytes} MB of text.")
                content = self._zip.read(self.entries[path])
                count += content.count(b"<") - content.count(b"</")
        if count > max_tags:
            raise TooLarge(f"{self.name} has more than {max_tags:,} tags. Split it.")

    def open(self, path: str) -> IO[bytes]:
        return self._zip.open(self.entries[path])

    def read(self, path: str, max_bytes: int, field: str | None = None) -> bytes:
        entry = self.entries[path]
        if entry.file_size > max_bytes:
            raise TooLarge(f"“{entry.filename}” is larger than {max_bytes // limits.MB} MB.", field=field)
        with refusing_bad_zip(self.name):
            return self._zip.read(entry)


def normalise_path(path: str) -> str:
    return posixpath.normpath(path.strip().replace("\\", "/")).casefold()


@contextmanager
def refusing_bad_zip(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError) as error:
        raise Invalid(f"{name} is damaged: {error}.") from None
    except (RuntimeError, NotImplementedError):
        raise Invalid(f"{name} has a password or an unusual compression. Zip it with neither.") from None
