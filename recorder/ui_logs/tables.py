"""Reads a log's file into a header and rows of text."""

import gzip
import io
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from statistics import mode
from typing import IO, NamedTuple, TypeVar

from core import limits
from core.documents import storable_text
from core.errors import Invalid, TooLarge
from core.messages import say
from infra.spreadsheets import FORMULA_STARTS
from infra.text_files import ROWS_ABOVE_THE_HEADER, decode, read_csv
from infra.zips import Zip
from recorder.ui_logs import xes
from recorder.ui_logs.columns import meaning_of

_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BLANK = b" \t\r\n\0\xef\xbb\xbf\xff\xfe"  # With the BOMs of UTF-8 and UTF-16.
PEEK_BYTES = 1000

_Row = TypeVar("_Row")


class Table(NamedTuple):
    header: list[str]
    rows: list[tuple[int, list[str]]]
    """Each with its number in the file, and as many cells as the header."""
    is_xes: bool = False


def is_a_log(file: IO[bytes], name: str) -> bool:
    """Whether the file is a table or XES, and so neither a recording's zip nor its events as JSON."""
    start = file.read(PEEK_BYTES)
    file.seek(0)
    if start.startswith(_ZIP):
        found = "xl/workbook.xml" in Zip(file, name, 4 * limits.IMPORT_BYTES).entries
        file.seek(0)
        return found
    if start.startswith(_GZIP):
        with suppress(zlib.error):
            start = zlib.decompressobj(wbits=31).decompress(start, PEEK_BYTES)
    is_json = name.lower().removesuffix(".gz").endswith(("json", "jsonl")) or start.startswith(_GZIP)
    return not is_json and start.lstrip(_BLANK)[:1] not in (b"{", b"[", b"")


def read_table(content: bytes) -> Table:
    if content.startswith(_GZIP):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.LOG_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise Invalid(say("The gzip file is damaged.")) from None
    if len(content) > limits.LOG_BYTES:
        raise TooLarge(say("It is larger than {size} MB. Split it.", size=limits.LOG_BYTES // limits.MB))
    if content.startswith(_OLD_EXCEL):
        raise Invalid(say("It has a password, or is in Excel’s old format. Save it as plain XLSX or CSV."))
    if content.lstrip(_BLANK).startswith(b"<"):
        events = _limited(xes.read(content))
        header = list(dict.fromkeys(key for each in events for key in each))[: limits.LOG_COLUMNS]
        rows = [[each.get(key, "") for key in header] for each in events]
        return Table(header, list(enumerate(rows, 1)), is_xes=True)
    lines = (
        _sheet_rows(content)
        if content.startswith(_ZIP)
        else read_csv(decode(content, limits.LOG_BYTES)[0], _is_a_column)
    )
    numbered = ((number, [_plain(each) for each in row]) for number, row in enumerate(lines, 1))
    return _under_the_header(_limited((number, row) for number, row in numbered if any(row)))


def _limited(rows: Iterable[_Row]) -> list[_Row]:
    kept = list(islice(rows, most := limits.RECORDING_EVENTS + ROWS_ABOVE_THE_HEADER))
    if len(kept) == most:
        raise TooLarge(say("It has more than {most:,} events. Split it.", most=limits.RECORDING_EVENTS))
    if not kept:
        raise Invalid(say("The file has no events."))
    return kept


def _under_the_header(rows: list[tuple[int, list[str]]]) -> Table:
    usual = mode(sum(map(bool, row)) for _, row in rows)
    first = rows[:ROWS_ABOVE_THE_HEADER]
    top, names = max(
        first, key=lambda each: (sum(map(bool, each[1])) >= usual, len(set(map(meaning_of, each[1])) - {""}))
    )
    if any(names[limits.LOG_COLUMNS :]):
        raise TooLarge(say("It has more than {most} columns.", most=limits.LOG_COLUMNS))
    below = [(number, row) for number, row in rows if number > top and row != names]
    if not below:
        raise Invalid(say("There is no row below its header. Is it a log, with one action in each row?"))
    if long := next((number for number, row in below if any(row[len(names) :])), None):
        raise Invalid(
            say(
                "Row {number} has more cells than the header. Look at its separators and quotation marks.",
                number=long,
            )
        )
    header = [name or f"Column {at}" for at, name in enumerate(names, 1)][: limits.LOG_COLUMNS]
    return Table(header, [(number, (row + [""] * len(header))[: len(header)]) for number, row in below])


def _sheet_rows(content: bytes) -> Iterator[list[str]]:
    from openpyxl import load_workbook  # It takes a third of a second to import.

    Zip(io.BytesIO(content), say("The file"), 10 * limits.LOG_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
            for each in book.worksheets:
                each.reset_dimensions()
            sheet = max(book.worksheets, key=lambda each: (_known_columns(each.values), each is book.active))
            rows = list(islice(sheet.values, 2 * limits.RECORDING_EVENTS))
    except Exception:  # openpyxl passes on whatever its parsers raise.
        raise Invalid(say("The workbook is damaged. Open it in a spreadsheet, and save it again.")) from None
    width = max(map(len, rows), default=0)
    for row in rows:
        cells = [
            each.isoformat() if isinstance(each, datetime) else "" if each is None else str(each)
            for each in row
        ]
        yield [*cells, *[""] * (width - len(cells))]


def _known_columns(rows: Iterable[Iterable[object]]) -> int:
    first = islice(rows, ROWS_ABOVE_THE_HEADER)
    return max((len({meaning_of(str(each)) for each in row} - {""}) for row in first), default=0)


def _is_a_column(name: str) -> bool:
    return bool(meaning_of(name))


def _plain(cell: str) -> str:
    """Drop the ' with which a program stops a spreadsheet taking text for a formula."""
    text = storable_text(cell).strip()
    return text[1:] if text[:1] == "'" and text[1:].startswith(FORMULA_STARTS) else text
