"""Reads JSON and JSON Lines files. The latter may be gzipped, or UTF-16 as PowerShell saves them."""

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
from core.messages import say

D = TypeVar("D", bound=Document)
_GZIP = b"\x1f\x8b"


def read_file_lines(file: str) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines of a file, or of standard input for `-`."""
    try:
        with io.FileIO(sys.stdin.fileno() if file == "-" else file) as raw:
            yield from read_lines(raw, file)
    except OSError as error:
        raise Invalid(f"Cannot read {file}: {error.strerror}.") from None


def read_json_file(file: str) -> Any:
    """Parse a whole file as JSON, or standard input for `-`."""
    try:
        with open(sys.stdin.fileno() if file == "-" else file, "rb") as source:  # noqa: PTH123
            content = source.read(limits.BODY_BYTES + 1)
    except OSError as error:
        raise Invalid(f"Cannot read {file}: {error.strerror}.") from None
    if len(content) > limits.BODY_BYTES:
        raise Invalid(f"{file} is larger than {limits.BODY_BYTES // limits.MB} MB.")
    return read_json(content, field=file)


def read_lines(source: Any, name: str) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number. `source` is left open."""
    raw = io.BufferedReader(_UnclosableStream(source))
    try:
        stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP) else raw
        # With surrogateescape, a byte that cannot be decoded spoils only its own line.
        with io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "surrogateescape") as text:
            for number, line in enumerate(iter(partial(text.readline, limits.BODY_BYTES), ""), 1):
                if len(line) == limits.BODY_BYTES:
                    raise Invalid(
                        say(
                            "Line {number}: It is longer than {size} MB.",
                            number=number,
                            size=limits.BODY_BYTES // limits.MB,
                        )
                    )
                if line.strip():
                    yield number, line.rstrip()
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise Invalid(
            say("Cannot read {name}: {error}.", name=name, error=getattr(error, "strerror", None) or error)
        ) from None


class _UnclosableStream(io.RawIOBase):
    """A raw stream over any object with `read`, which protects that object from being closed."""

    def __init__(self, source: Any) -> None:
        self._source = source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._source.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def parse_line(document: type[D], line: str) -> D:
    # Try pydantic's parser, which is several times faster. `read_json` repairs a line, or explains its error.
    if len(line) <= limits.JSON_VALUES and "\\u0000" not in line:
        with suppress(ValueError):
            return document.model_validate_json(line)
    try:
        line.encode()
    except UnicodeError:
        raise Invalid(say("This is not UTF-8. Save the file as UTF-8."), field="line") from None
    data = read_json(line, field="line")
    if not isinstance(data, dict):
        raise Invalid(say("Each line must be one JSON object."), field="line")
    return document.read(data)


def format_line_error(number: int, error: Refusal) -> str:
    problem = error.message if error.field == "line" else error.detail
    return say("Line {number}: {problem}", number=number, problem=problem)
