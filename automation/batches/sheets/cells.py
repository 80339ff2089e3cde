"""The cells into which CSV and XLSX files are read."""

from typing import Literal

from core.documents import Document
from core.messages import Text

Role = Literal["unit", "total"]


class Cell(Document):
    text: str = ""
    value: str | None = None
    """A workbook's number as 1234.5, or its date or time in ISO format, for fields that need that format."""
    problem: Text | None = None
    """Why it cannot be entered, worded to follow its column's name."""
    role: Role | None = None
    """What its row seems to be, if not a record. The person may override this."""
    is_ambiguous: bool | None = None
    """Whether its point may mark either decimals or thousands, as in 1.234 from a locale that writes 1,5."""


Lines = dict[int, list[Cell]]
"""Rows by their number in the spreadsheet. No row is empty or ends in an empty cell."""


def trimmed(lines: Lines) -> Lines:
    for cells in lines.values():
        while cells and not (cells[-1].text or cells[-1].problem):
            cells.pop()
    return {number: cells for number, cells in lines.items() if cells}
