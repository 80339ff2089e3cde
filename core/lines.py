"""Files of JSON lines, as people save them."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

from core.documents import Document, read_json
from core.errors import Invalid

D = TypeVar("D", bound=Document)
_GZIP = b"\x1f\x8b"


def lines_of(file: str) -> Iterator[tuple[int, str]]:
    """With their numbers, and without blank ones. `-` is standard input. Windows PowerShell saves UTF-16."""
    try:
        with io.BufferedReader(io.FileIO(sys.stdin.fileno() if file == "-" else file)) as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP) else raw
            is_wide = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            # A byte that cannot be decoded spoils its own line alone.
            text = io.TextIOWrapper(stream, "utf-16" if is_wide else "utf-8-sig", "surrogateescape")
            yield from ((number, line.rstrip()) for number, line in enumerate(text, 1) if line.strip())
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise Invalid(f"Cannot read {file}: {getattr(error, 'strerror', None) or error}.") from None


def read_line(document: type[D], line: str) -> D:
    # Several times as fast as our own reader, which is left to mend a line or to say what is wrong with it.
    if "\\u0000" not in line:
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


def on_line(number: int, error: Invalid) -> str:
    return f"Line {number}: {error.message if error.field == 'line' else error}"
