"""Reads guides from a CSV or XLSX file with one step a row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time
from typing import IO, Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText

from composer.text.documents import Inline, Link, Text, is_address
from core import limits
from core.errors import Invalid, TooLarge
from core.messages import say, say_count
from infra.text_files import ROWS_ABOVE_THE_HEADER, read_csv
from procedures.imports.columns import Column, StepTable, is_known_header
from procedures.imports.outlines import TOO_MANY, Outline, Reading
from procedures.imports.sources import Files, NoGuide, Source, paragraph, words_of
from procedures.imports.steps import by_numbers

Rows = list[list[list[Inline]]]
_PICTURE = re.compile(r"data:image/.*|[^\n]*\.(?:png|jpe?g|webp|gif)(?:\?\S*)?", re.IGNORECASE)
MOST_COLUMNS, MOST_CHOICES = 100, 4


def read_text(text: str, name: str, files: Files, *, is_chosen: bool) -> list[Reading]:
    """Read a CSV file. Unless a person has chosen this very file, it has to look like a list of steps."""
    source = Source(name, files)
    rows = [[_text_cell(each, source) for each in row] for row in read_csv(text, is_known_header)]
    return _readings([(source, rows)], is_chosen, is_delimited=True)


def read_workbook(file: IO[bytes], name: str, files: Files, *, is_chosen: bool) -> list[Reading]:
    try:
        book = openpyxl.load_workbook(file, data_only=True, rich_text=True)
    except MemoryError:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise.
        raise Invalid(say("It is damaged, or is no Excel workbook.")) from None
    shown = [each for each in book.worksheets if each.sheet_state == "visible" and each.max_row > 1]
    return _readings(
        [_read_sheet(each, each.title if shown[1:] else name, files) for each in shown], is_chosen
    )


def _read_sheet(sheet: Any, name: str, files: Files) -> tuple[Source, Rows]:
    embedded: dict[str, bytes] = {}
    source = Source(name, lambda address: embedded.get(address) or files(address))
    # openpyxl has no public way to list the cells in use, or the pictures.
    used = [
        each
        for _, each in sorted(sheet._cells.items())
        if each.value is not None and each.column <= MOST_COLUMNS
    ]
    cells: dict[int, dict[int, list[Inline]]] = {}
    for cell in used:
        if (
            not sheet.row_dimensions[cell.row].hidden
            and not sheet.column_dimensions[cell.column_letter].hidden
        ):
            cells.setdefault(cell.row, {})[cell.column] = _workbook_cell(cell, source)
    for image in sheet._images:
        if corner := getattr(image.anchor, "_from", None):
            # Translators: It stands for {name} in “The picture {name} was left out.”
            address = say("in row {row}, number {number}", row=corner.row + 1, number=len(embedded) + 1)
            embedded[address] = image._data()
            cells.setdefault(corner.row + 1, {}).setdefault(MOST_COLUMNS + 1, []).append(
                source.add_picture(address)
            )
    columns = sorted({column for row in cells.values() for column in row})
    return source, [[row.get(each, []) for each in columns] for _, row in sorted(cells.items())]


def _text_cell(text: str, source: Source) -> list[Inline]:
    # A sentence may end in a file's name too.
    if _PICTURE.fullmatch(text := text.strip()) and (" " not in text or source.files(text)):
        return [source.add_picture(text)]
    return paragraph(text).children


def _workbook_cell(cell: Any, source: Source) -> list[Inline]:
    value = (
        cell.value.date() if isinstance(cell.value, datetime) and cell.value.time() == time() else cell.value
    )
    if isinstance(value, int | float) and "%" in cell.number_format:
        value = f"{value * 100:.10g}%"
    parts: list[tuple[Any, Any]] = [
        (getattr(each, "text", each), getattr(each, "font", cell.font))
        for each in (value if isinstance(value, CellRichText) else [str(value)])
    ]
    if not (plain := _text_cell("".join(text for text, _ in parts), source)) or not isinstance(
        plain[0], Text
    ):
        return plain
    href = cell.hyperlink and cell.hyperlink.target
    link = [Link(type="link", href=href)] if href and is_address(href) else []
    return paragraph(Text(text=text, marks=[*_marks(font), *link]) for text, font in parts).children


def _marks(font: Any) -> Iterator[Any]:
    flags = {"bold": font.b, "italic": font.i, "strike": font.strike}
    yield from (mark for mark, is_set in flags.items() if is_set)
    yield from {font.vertAlign} & {"superscript", "subscript"}


def _readings(
    sheets: Sequence[tuple[Source, Rows]], is_chosen: bool, is_delimited: bool = False
) -> list[Reading]:
    """Return a reading for each column that may hold the instructions."""
    found = [(source, table) for source, rows in sheets if (table := _find_table(source, rows, is_delimited))]
    likely = [each for each in found if each[1].is_named or each[1].numbering]
    if not (tables := likely or (found if is_chosen else [])):
        raise NoGuide(say("No column in it holds instructions, with one step a row."))
    kept = [source for source, _ in tables]
    kept[0].notes += [
        say("The sheet “{title}” has no steps, and was left out.", title=each.title)
        for each, _ in sheets
        if not any(each is one for one in kept)
    ]
    first = tables[0][1]
    choices = (
        first.candidates[:1]
        if first.is_named
        else [each for each in first.candidates if each.is_distinct] or first.candidates
    )
    return [
        Reading(
            f"column-{column.index}",
            say("The steps are in the column “{label}”", label=column.label or column.index + 1),
            [each for source, table in tables for each in _outlines(source, table, column)],
        )
        for column in choices[:MOST_CHOICES]
    ]


def _outlines(source: Source, table: StepTable, like: Column) -> Iterator[Outline]:
    column = next(
        (each for each in table.candidates if (each.index, each.name) == (like.index, like.name)),
        table.candidates[0],
    )
    if len(guides := table.split()) > limits.GUIDES_AN_IMPORT:
        raise Invalid(TOO_MANY)
    for title, rows in guides.items():
        if (
            outline := by_numbers(replace(source, title=title or source.title), table.to_blocks(column, rows))
        ).steps:
            yield outline


def _find_table(source: Source, rows: Rows, is_delimited: bool) -> StepTable | None:
    """Return the table below the header. A line above that is the guide's title."""
    if not (rows := [each for each in rows if any(each)]):
        return None
    counts = [sum(map(bool, each)) for each in rows]
    usual = min(sorted(counts)[len(counts) // 2], 2)
    named = (
        at
        for at, row in enumerate(rows[:ROWS_ABOVE_THE_HEADER])
        if counts[at] >= usual and any(is_known_header(words_of(each)) for each in row)
    )
    top = next(named, next(at for at, each in enumerate(counts) if each >= usual))
    if above := [" ".join(words_of(cell).split()) for row in rows[:top] for cell in row if cell]:
        source.title = above[0] or source.title
        source.notes += [
            say("“{text}” stood above the header, and was left out.", text=" ".join(above[1:])[:200])
        ] * bool(above[1:])
    for row in rows[top + 1 :] if is_delimited else ():
        if any(row[len(rows[top]) :]):
            raise Invalid(
                say("The row with “{row}” has more cells than the header.", row=words_of(row[0])[:60])
            )
    width = max(at + 1 for row in rows[top:] for at, cell in enumerate(row) if cell)
    if width > MOST_COLUMNS + 1:
        raise TooLarge(
            say_count("It has more than {count} column.", "It has more than {count} columns.", MOST_COLUMNS)
        )
    table = StepTable([[*row, *[[]] * width][:width] for row in rows[top:]])
    return table if table.rows and table.candidates else None
