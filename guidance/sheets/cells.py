"""What both kinds of file are read into."""

from core.documents import Document


class Cell(Document):
    text: str = ""
    value: str | None = None
    """A workbook's number as 1234.5, or its date or time in ISO's form, for a field that takes no other."""
    problem: str | None = None
    """Why it cannot be entered. It goes on from the name of its column."""


Lines = dict[int, list[Cell]]
"""By the number that a spreadsheet gives the row. None is empty, or ends in an empty cell."""


def trimmed(lines: Lines) -> Lines:
    for cells in lines.values():
        while cells and not (cells[-1].text or cells[-1].problem):
            cells.pop()
    return {number: cells for number, cells in lines.items() if cells}
