"""Reads a CSV or XLSX file into a header and the rows below it."""

import re
from collections.abc import Callable, Collection
from functools import partial
from itertools import islice
from statistics import mode
from typing import NamedTuple

from babel import Locale, numbers
from openpyxl.utils import get_column_letter

from automation.batches.sheets import non_data_rows, workbooks
from automation.batches.sheets.cells import Cell, Lines, trimmed
from core import limits
from core.errors import Invalid, TooLarge
from core.language.text import shorten
from core.messages import say, say_count
from infra.isolation import run_isolated
from infra.spreadsheets import FORMULA_STARTS
from infra.text_files import ROWS_ABOVE_THE_HEADER, decode, read_csv
from procedures.imports.columns import normalise_headers

# What makes a spreadsheet take a cell for a formula.
# A spreadsheet may pad a row with this many empty cells.
SPREADSHEET_COLUMNS = 16_384
_ZIP, _OLD_OR_LOCKED = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SHORTENED = re.compile(r"\d(?:[.,](\d+))?E\+(\d\d)")
_DECIMAL_COMMA = re.compile(r"-?[\d.]+,\d\d?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


class Table(NamedTuple):
    header: list[str]
    rows: Lines
    notes: list[str]


def normalise_name(name: str) -> str:
    return normalise_headers([name])[0].replace(" ", "") or name


def read_isolated(content: bytes, names: Collection[str], locale: Locale) -> Table:
    """Call `read` in an isolated parser process."""
    return run_isolated(read, content, partial(_is_among, names), locale)


def _is_among(names: Collection[str], name: str) -> bool:
    return normalise_name(name) in names


def read(content: bytes, is_wanted: Callable[[str], bool], locale: Locale) -> Table:
    """Parse a file. `is_wanted` recognises the names that the header is likely to have."""
    if len(content) > limits.BATCH_BYTES:
        raise TooLarge(say("It is larger than {size} MB.", size=limits.BATCH_BYTES // limits.MB))
    if content.startswith(_OLD_OR_LOCKED):
        raise Invalid(say("It has a password, or is in Excel’s old format. Save it as plain XLSX or CSV."))
    if content.startswith(_ZIP):
        lines, notes = workbooks.read(content, is_wanted, locale)
    else:
        text, notes = decode(content)
        lines = _mark_ambiguous(_csv_lines(text, is_wanted), locale)
    if not lines:
        raise Invalid(say("It is empty."))
    top = _find_header(lines, is_wanted)
    header = [each.text or _unnamed(at) for at, each in enumerate(lines[top][:1000], 1)]
    rows = {number: cells for number, cells in lines.items() if number > top and cells != lines[top]}
    if repeats := [str(number) for number in lines if number > top and number not in rows]:
        notes.append(
            say(
                "Rows that repeat the header were left out: {numbers}.",
                numbers=shorten(", ".join(repeats), 80),
            )
        )
    if not rows:
        raise Invalid(say("There is no row below its header."))
    if len(rows) > limits.BATCH_ROWS:
        raise TooLarge(
            say_count(
                "It has more than {count:,} row. Split it.",
                "It has more than {count:,} rows. Split it.",
                limits.BATCH_ROWS,
            )
        )
    if (width := max(len(header), *map(len, rows.values()))) > limits.BATCH_COLUMNS:
        raise TooLarge(
            say_count(
                "It has more than {count} column.", "It has more than {count} columns.", limits.BATCH_COLUMNS
            )
        )
    if content.startswith(_ZIP):
        header += [_unnamed(at + 1) for at in range(len(header), width)]
    if top != min(lines):
        notes.append(say("Row {number} is taken for the header. What is above it was left out.", number=top))
    return Table(header, non_data_rows.mark_roles(rows), notes)


def _unnamed(column: int) -> str:
    return say("Column {letter}", letter=get_column_letter(column))


def _find_header(lines: Lines, is_wanted: Callable[[str], bool]) -> int:
    """Return the header's row number: the most wanted names, or else the first row of the usual width."""
    usual = mode(map(len, lines.values()))

    def score(number: int) -> tuple[int, bool]:
        return len({each.text for each in lines[number] if is_wanted(each.text)}), len(lines[number]) >= usual

    return max(islice(lines, ROWS_ABOVE_THE_HEADER), key=score)


def _mark_ambiguous(lines: Lines, locale: Locale) -> Lines:
    """Mark numbers such as 1.234 as ambiguous, if the locale or the file writes decimal commas."""
    texts = (each.text for cells in lines.values() for each in cells)
    if numbers.get_group_symbol(locale) != "." and not any(map(_DECIMAL_COMMA.fullmatch, texts)):
        return lines
    return {
        number: [each.replace(is_ambiguous=True) if _GROUPED.fullmatch(each.text) else each for each in cells]
        for number, cells in lines.items()
    }


def _csv_lines(text: str, is_wanted: Callable[[str], bool]) -> Lines:
    lines = Lines()
    for number, row in enumerate(read_csv(text, is_wanted), 1):
        if any(row[SPREADSHEET_COLUMNS:]):
            raise TooLarge(
                say_count(
                    "It has more than {count} column.",
                    "It has more than {count} columns.",
                    limits.BATCH_COLUMNS,
                )
            )
        if any(row):
            lines[number] = list(map(_cell, row[:SPREADSHEET_COLUMNS]))
        if len(lines) > 2 * limits.BATCH_ROWS:
            break
    return trimmed(lines)


def _cell(text: str) -> Cell:
    """Parse a CSV cell, removing the ="…" or ' with which programs stop a spreadsheet changing text."""
    text = text.strip()
    if guarded := re.fullmatch(r'="([^"]*)"', text):
        return Cell(text=guarded[1])
    if (found := _SHORTENED.fullmatch(text)) and int(found[2]) > len(found[1] or ""):
        # Translators: It follows an input's name: “Amount” is 1E+15, a long number…
        problem = say("is {text}, a long number that a spreadsheet has cut short.", text=text)
        return Cell(text=text, problem=problem)
    return Cell(text=text[1:] if text[:1] == "'" and text[1:].startswith(FORMULA_STARTS) else text)
