"""Reads text and CSV files as people save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator

import chardet

from core import limits
from core.documents import storable_text
from core.errors import Invalid, TooLarge
from core.messages import say

# What Excel and Notepad save. With every encoding allowed, a short text would match too many.
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "ascii")
WINDOWS = (*(f"cp{each}" for each in (874, 932, 949, *range(1250, 1257))), "big5", "gb18030")
# The same bytes spell “Muñoz” and “Muńoz”. Where chardet scores them alike, the commoner code page wins.
COMMONEST, TIE = "cp1252", 0.98
DELIMITERS = ",;\t|"
ROWS_ABOVE_THE_HEADER = 10
SAMPLE_CHARS = 10_000
_FENCED = re.compile(r"(?s)\s*```\w*(\r?\n.*\n)```\s*")


def decode(content: bytes, most: int = limits.BODY_BYTES) -> tuple[str, list[str]]:
    """Return the text, and a note for the reader if its encoding was a guess."""
    if len(content) > most:
        raise TooLarge(say("It is larger than {size} MB.", size=most // limits.MB))
    found = chardet.detect_all(
        content, max_bytes=most, include_encodings=UNICODE + WINDOWS, compat_names=False
    )
    best = [each["encoding"] for each in found if each["confidence"] >= found[0]["confidence"] * TIE]
    if (encoding := COMMONEST if COMMONEST in best else best[0]) is None:
        raise Invalid(say("It is not text. Save it as UTF-8."))
    is_sure = encoding in (*UNICODE, COMMONEST) and encoding == best[0]
    note = say("It was read as {encoding} text. If letters look wrong, save it as UTF-8.", encoding=encoding)
    return storable_text(content.decode(encoding, "replace")), [] if is_sure else [note]


def read_csv(text: str, is_column: Callable[[str], bool]) -> Iterator[list[str]]:
    """Yield the rows. `is_column` recognises column names, by which the header line is found."""
    from clevercsv import Detector  # Its import is slow, and few commands need it.

    if fenced := _FENCED.fullmatch(text):  # As a chat shows a table.
        text = fenced[1]
    if named := re.match(r'"?sep=(.)"?\r?\n', text):  # Excel's way to name the delimiter.
        text, delimiter = text[named.end() :], named[1]
    else:
        sample = text[:SAMPLE_CHARS]
        lines = [each for each in sample.splitlines() if each.strip()][:ROWS_ABOVE_THE_HEADER]
        headers = [line for line in lines if any(map(is_column, re.findall(r'[^,;\t|"]+', line)))]
        # A file of one column has commas in its values, and none in its header.
        possible = [each for each in DELIMITERS if each in "".join(headers or lines)]
        dialect = Detector().detect(sample, delimiters=possible) if possible else None
        delimiter = (dialect and dialect.delimiter) or next(iter(possible), "\x1f")
    number = 0
    stream = io.StringIO(text, newline=None)
    rows = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for number, row in enumerate(rows, 1):  # noqa: B007  The error names it.
            yield row
    except csv.Error as error:
        raise Invalid(
            say(
                "Row {number} cannot be read: {error}. Look at its quotation marks.",
                number=number + 1,
                error=error,
            )
        ) from None
