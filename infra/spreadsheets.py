"""Writing rows of text as CSV or XLSX, so that no cell becomes a formula or loses its leading zeros."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

FORMULA_STARTS = ("=", "+", "-", "@")
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def xml_text(text: str) -> str:
    """Drop the characters that XML cannot hold."""
    return _NOT_XML.sub("", text)


def write_csv(lines: Iterable[Sequence[str]]) -> bytes:
    """Return CSV with the BOM that Excel needs, and with formula-like cells escaped."""
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(
        [f"'{each}" if each.startswith(FORMULA_STARTS) else each for each in line] for line in lines
    )
    return file.getvalue().encode("utf-8-sig")


def write_xlsx(lines: Iterable[Sequence[str]], title: str) -> bytes:
    from openpyxl import Workbook  # It takes a third of a second to import.
    from openpyxl.cell import WriteOnlyCell

    workbook, file = Workbook(write_only=True), io.BytesIO()
    sheet = workbook.create_sheet(title)
    for line in lines:
        cells = [WriteOnlyCell(sheet, xml_text(each)) for each in line]
        for cell in cells:
            cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    workbook.save(file)
    return file.getvalue()
