"""The cells of one sheet of an XLSX."""

import io
import warnings
from collections.abc import Callable
from datetime import date, time, timedelta
from typing import Any, cast

from babel import Locale
from openpyxl import Workbook, load_workbook
from openpyxl.styles.numbers import BUILTIN_FORMATS_MAX_SIZE
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.worksheet import Worksheet

from automation.batches.sheets.cells import Cell, Lines, trimmed
from automation.batches.sheets.format_codes import UnknownFormat, built_in_code
from automation.batches.sheets.formats import format_text, number_cell
from core import limits
from core.documents import storable_text
from core.errors import Invalid, TooLarge
from core.messages import say, say_count
from infra.text_files import ROWS_ABOVE_THE_HEADER
from infra.zips import Zip

# Translators: It follows an input's name: “Amount” has a formula…
UNCOMPUTED = say("has a formula that was never worked out. Open the file in a spreadsheet, and save it.")


def read(content: bytes, is_wanted: Callable[[str], bool], locale: Locale) -> tuple[Lines, list[str]]:
    """Return the rows of the workbook's table, and notes on what was left out."""
    archive = Zip(io.BytesIO(content), say("The file"), limits.WORKBOOK_BYTES)
    if "xl/workbook.xml" not in archive.entries:
        raise Invalid(say("It is no Excel workbook. Save it as XLSX or CSV."))
    archive.require_few_tags(limits.WORKBOOK_TAGS)
    book = _open(content, data_only=True)
    sheet = _find_sheet(book, is_wanted)
    own, cells = _cells_of(sheet), dict[tuple[int, int], Cell]()
    has_gaps = any(each.value is None for each in own.values())
    formulas = _formulas_in(content, sheet.title) if has_gaps else set()
    while own:  # Each is freed as it is read.
        place, source = own.popitem()
        if (cell := _cell(source, place in formulas, locale)).text or cell.problem:
            cells[place] = cell
    for merged in sheet.merged_cells.ranges:
        # One that spans rows holds for each of them. One that spans columns is a title.
        if first := cells.get((merged.min_row, merged.min_col)):
            cells |= {(row, merged.min_col): first for row in range(merged.min_row, merged.max_row + 1)}
    if any(column > limits.BATCH_COLUMNS for _, column in cells):
        raise TooLarge(
            say_count(
                "It has more than {count} column.", "It has more than {count} columns.", limits.BATCH_COLUMNS
            )
        )
    lines: Lines = {}
    for (row, column), cell in sorted(cells.items()):
        line = lines.setdefault(row, [])
        line += [Cell()] * (column - 1 - len(line)) + [cell]
    hidden = {row for row in lines if sheet.row_dimensions[row].hidden}
    notes: list[str] = (
        [say("Rows that are hidden or filtered out were left out: {rows}.", rows=len(hidden))]
        if hidden
        else []
    )
    if len(book.sheetnames) > 1:
        notes.append(say("Only the sheet “{title}” was read.", title=sheet.title))
    return trimmed({row: line for row, line in lines.items() if row not in hidden}), notes


def _formulas_in(content: bytes, title: str) -> set[tuple[int, int]]:
    cells = _cells_of(_open(content, data_only=False)[title])
    places = {place for place, each in cells.items() if each.data_type == "f"}
    cells.clear()
    return places


def _open(content: bytes, *, data_only: bool) -> Workbook:
    try:
        with warnings.catch_warnings(action="ignore"):
            return load_workbook(io.BytesIO(content), data_only=data_only, keep_links=False)
    except Exception:  # openpyxl passes on whatever its parsers raise.
        raise Invalid(say("The workbook is damaged. Open it in a spreadsheet, and save it again.")) from None


def _find_sheet(book: Workbook, is_wanted: Callable[[str], bool]) -> Worksheet:
    """Return the only visible sheet that has a wanted column, or else the active sheet."""

    def has_a_header(sheet: Worksheet) -> bool:
        top = (each for (row, _), each in _cells_of(sheet).items() if row <= ROWS_ABOVE_THE_HEADER)
        return sheet.sheet_state == "visible" and any(is_wanted(str(each.value or "")) for each in top)

    tables = list(filter(has_a_header, book.worksheets))
    sheet = tables[0] if len(tables) == 1 else book.active
    if not isinstance(sheet, Worksheet):
        raise Invalid(say("The workbook opens on a chart. Save it with the table in front."))
    return sheet


def _cells_of(sheet: Any) -> dict[tuple[int, int], Any]:
    """Return the stored cells. openpyxl's iterators would create one for every place up to the last style."""
    return cast("dict[tuple[int, int], Any]", sheet._cells)


def _cell(cell: Any, is_a_formula: bool, locale: Locale) -> Cell:
    value = cell.value
    if cell.data_type == "e":
        # Translators: It follows an input's name: “Amount” has the error #REF!.
        return Cell(text=str(value or ""), problem=say("has the error {error}.", error=value))
    if value is None:
        # A formula whose result is the empty text says that it is text.
        return Cell(problem=UNCOMPUTED if is_a_formula and cell.data_type == "n" else None)
    if isinstance(value, bool):
        return Cell(text=str(value).upper())
    # openpyxl calls every built-in format that it does not know General.
    number = cell._style.numFmtId if cell.has_style else 0
    is_built_in = number < BUILTIN_FORMATS_MAX_SIZE
    if isinstance(value, str):
        text = storable_text(unescape(value)).replace("\r\n", "\n").strip()
        shown = Cell(text=text and storable_text(format_text(text, cell.number_format)))
    else:
        text, epoch = str(value), cell.parent.parent.epoch
        try:
            code = built_in_code(number, locale) if is_built_in else cell.number_format
            stored = to_excel(value, epoch) if isinstance(value, date | time | timedelta) else value
            shown = number_cell(stored, code, locale, epoch)
        except (UnknownFormat, ArithmeticError):
            # Translators: A cell's format that is known only by its number.
            numbered = say("number {number}", number=number)
            # Translators: It follows an input's name: “Amount” has the format…
            problem = say(
                "has the format {format} in cell {cell}, which cannot be read with certainty. "
                "Give it a simpler one, or make it text.",
                format=numbered if cell.number_format == "General" else cell.number_format,
                cell=cell.coordinate,
            )
            return Cell(text=text, problem=problem)
    if text and not shown.text:
        # Translators: It follows an input's name: “Amount” has a value…
        return Cell(problem=say("has a value in cell {cell} that its format hides.", cell=cell.coordinate))
    return shown
