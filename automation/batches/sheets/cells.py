"""What both kinds of file are read into."""

from typing import Literal

from core.documents import Document

Role = Literal["unit", "total"]


class Cell(Document):
    text: str = ""
    value: str | None = None
    """A workbook's number as 1234.5, or its date or time in ISO's form, for a field that takes no other."""
    problem: str | None = None
    """Why it cannot be entered. It goes on from the name of its column."""
    role: Role | None = None
    """What its row seems to be, if that is no record. The person may overrule it."""
    is_ambiguous: bool | None = None
    """Its point may mark decimals or thousands, as in 1.234 from a place that writes 1,5."""


Lines = dict[int, list[Cell]]
"""By the number that a spreadsheet gives the row. None is empty, or ends in an empty cell."""


def trimmed(lines: Lines) -> Lines:
    for cells in lines.values():
        while cells and not (cells[-1].text or cells[-1].problem):
            cells.pop()
    return {number: cells for number, cells in lines.items() if cells}
