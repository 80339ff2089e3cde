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
from core.messages import say


class Zip:
    def __init__(self, file: IO[bytes], name: str, max_bytes: int) -> None:
        self.name = name
        with refusing_bad_zip(name):
            self._zip = zipfile.ZipFile(file)
        files = [each for each in self._zip.infolist() if not each.is_dir()]
        self.size = sum(each.file_size for each in files)
        if self.size > max_bytes:
            raise TooLarge(
                say("{name} unpacks to more than {size} MB.", name=name, size=max_bytes // limits.MB)
            )
        self.entries = {normalise_path(each.filename): each for each in files}

    def require_safe_paths(self) -> None:
        for path, entry in self.entries.items():
            if re.match(r"/|\.\.(/|$)|[a-z]:", path):
                raise Invalid(
                    say(
                        "{name} has a path that leads out of it: {path}",
                        name=self.name,
                        path=entry.filename[:200],
                    )
                )

    def require_few_tags(self, max_tags: int) -> None:
        """Refuse a Word or Excel file with too much XML, which takes 100 times its size to parse."""
        count = size = 0
        with refusing_bad_zip(self.name):
            for path in (each for each in self.entries if each.endswith((".xml", ".rels"))):
                if (size := size + self.entries[path].file_size) > limits.WORKBOOK_BYTES:
                    megabytes = limits.WORKBOOK_BYTES // limits.MB
                    raise TooLarge(
                        say("{name} unpacks to more than {size} MB of text.", name=self.name, size=megabytes)
                    )
                content = self._zip.read(self.entries[path])
                count += content.count(b"<") - content.count(b"</")
        if count > max_tags:
            raise TooLarge(
                say("{name} has more than {most:,} tags. Split it.", name=self.name, most=max_tags)
            )

    def open(self, path: str) -> IO[bytes]:
        return self._zip.open(self.entries[path])

    def read(self, path: str, max_bytes: int, field: str | None = None) -> bytes:
        entry = self.entries[path]
        if entry.file_size > max_bytes:
            raise TooLarge(
                say("“{name}” is larger than {size} MB.", name=entry.filename, size=max_bytes // limits.MB),
                field=field,
            )
        with refusing_bad_zip(self.name):
            return self._zip.read(entry)


def normalise_path(path: str) -> str:
    return posixpath.normpath(path.strip().replace("\\", "/")).casefold()


@contextmanager
def refusing_bad_zip(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError) as error:
        raise Invalid(say("{name} is damaged: {error}.", name=name, error=error)) from None
    except (RuntimeError, NotImplementedError):
        raise Invalid(
            say("{name} has a password or an unusual compression. Zip it with neither.", name=name)
        ) from None
