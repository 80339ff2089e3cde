"""Files of JSON lines, as people save them."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from core import limits
from core.documents import Document, read_json
from core.errors import Invalid, Refusal

D = TypeVar("D", bound=Document)
_GZIP = b"\x1f\x8b"


def lines_of(file: str) -> Iterator[tuple[int, str]]:
    """`-` is standard input."""
    try:
        with io.FileIO(sys.stdin.fileno() if file == "-" else file) as raw:
            yield from lines_in(raw, file)
    except OSError as error:
        raise Invalid(f"Cannot read {file}: {error.strerror}.") from None


def json_of(file: str) -> Any:
    """Read a whole file of JSON. `-` is standard input."""
    try:
        with open(sys.stdin.fileno() if file == "-" else file, "rb") as source:  # noqa: PTH123
            content = source.read(limits.BODY_BYTES + 1)
    except OSError as error:
        raise Invalid(f"Cannot read {file}: {error.strerror}.") from None
    if len(content) > limits.BODY_BYTES:
        raise Invalid(f"{file} is larger than {limits.BODY_BYTES // limits.MB} MB.")
    return read_json(content, field=file)


def lines_in(source: Any, name: str) -> Iterator[tuple[int, str]]:
    """With their numbers, and without blank ones. Windows PowerShell saves UTF-16. `source` is left open."""
    raw = io.BufferedReader(_Borrowed(source))
    try:
        stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP) else raw
        # A byte that cannot be decoded spoils its own line alone.
        with io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "surrogateescape") as text:
            for number, line in enumerate(iter(partial(text.readline, limits.BODY_BYTES), ""), 1):
                if len(line) == limits.BODY_BYTES:
                    raise Invalid(f"Line {number}: It is longer than {limits.BODY_BYTES // limits.MB} MB.")
                if line.strip():
                    yield number, line.rstrip()
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise Invalid(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.") from None


class _Borrowed(io.RawIOBase):
    """Any file with `read`, for the wrappers that would close it."""

    def __init__(self, source: Any) -> None:
        self._source = source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._source.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def read_line(document: type[D], line: str) -> D:
    # Several times as fast as our own reader, which is left to mend a line or to say what is wrong with it.
    if len(line) <= limits.JSON_VALUES and "\\u0000" not in line:
        with suppress(ValueError):
            return document.model_validate_json(line)
    try:
        line.encode()
    except UnicodeError:
        raise Invalid("This is not UTF-8. Save the file as UTF-8.", field="line") from None
    data = read_json(line, field="line")
    if not isinstance(data, dict):
        raise Invalid("Each line must be one JSON object.", field="line")
    return document.read(data)


def on_line(number: int, error: Refusal) -> str:
    return f"Line {number}: {error.message if error.field == 'line' else error}"
