"""Marks the rows that are not records, by comparing their cells with the rest of each column.

The batch shows such a row as left out, and the person may override that.
"""

import re
import unicodedata
from decimal import Decimal
from typing import Literal

from babel.numbers import is_currency

from automation.batches.sheets.cells import Cell, Lines, Role

Row = list[Cell]
Kind = Literal["empty", "mark", "figure", "email", "mixed", "words"]

# Units, and a line of hints or a second header above or below them.
ROWS_OF_UNITS = 2
# This many rows show what a column holds, or make it unlikely that one is their sum by chance.
ENOUGH_ROWS = 3
# The share of a column's cells that gives it its kind. The others may say "n/a".
USUAL = 0.75
# This many rows below the header are compared with it.
SAMPLE_ROWS = 200
_EMPTY = Cell()
# These words only add caution: a total is also found without them.
_TOTAL = re.compile(r"((grand )?totals?|sum):?", re.IGNORECASE)


def mark_roles(rows: Lines) -> Lines:
    """Set the role of the cells in rows of units at the top, and in a total at the bottom."""
    numbers, lines = list(rows), list(rows.values())
    roles: dict[int, Role] = {}
    for count in range(ROWS_OF_UNITS, 0, -1):
        below = lines[count : count + SAMPLE_ROWS]
        if (below or count == 1) and all(_is_unit_row(each, below) for each in lines[:count]):
            roles = dict.fromkeys(numbers[:count], "unit")
            break
    if (above := lines[len(roles) : -1]) and _is_a_total(lines[-1], above):
        roles[numbers[-1]] = "total"
    return rows | {at: [each.replace(role=role) for each in rows[at]] for at, role in roles.items()}


def _is_unit_row(row: Row, below: list[Row]) -> bool:
    """Whether the row has no value like a record's, and has words or signs where records have figures."""
    outliers: list[Kind] = []
    has_gap = False
    for at in range(max(map(len, [row, *below]))):
        cell, column = _at(row, at), [_at(each, at) for each in below]
        kind, kinds = _kind(cell), [each for each in map(_kind, column) if each != "empty"]
        if kind == "empty":
            has_gap |= bool(below) and len(kinds) == len(below)
        elif kind in ("figure", "email") or any(each.text == cell.text for each in column):
            return False
        elif kind == "mark" and "mark" not in kinds:
            outliers.append(kind)
        elif kinds and kinds.count("figure") + kinds.count("email") >= USUAL * len(kinds):
            outliers.append("mark" if is_currency(cell.text) else kind)
        elif kind == "mixed" and "mixed" in kinds:
            return False
    marks = [_at(each, at) for each in below for at, cell in enumerate(row) if _kind(cell) == "mark"]
    if set(outliers) == {"mark"} and marks and all(_kind(each) in ("words", "empty") for each in marks):
        # Above words, one remark in brackets does not make a row of units.
        return all(_kind(each) in ("mark", "empty") for each in row)
    is_plain = has_gap or len(outliers) > 1 or "mark" in outliers
    return bool(outliers) and (is_plain or (outliers == ["words"] and len(below) >= ENOUGH_ROWS))


def _is_a_total(row: Row, above: list[Row]) -> bool:
    """Whether each of its figures is the sum of its column, and that is unlikely to be chance."""
    if _TOTAL.fullmatch(next((each.text for each in row if each.text), "")):
        return True
    sums = {at: _amount(cell) for at, cell in enumerate(row) if _kind(cell) in ("figure", "email")}
    for at, total in sums.items():
        addends = [amount for each in above if (amount := _amount(_at(each, at)))]
        if total is None or len(addends) < 2 or abs(sum(addends) - total) >= Decimal("0.005"):
            return False
    width = max(map(len, above))
    has_gap = any(not _at(row, at).text and all(_at(each, at).text for each in above) for at in range(width))
    digits = sum(len(each.normalize().as_tuple().digits) for each in sums.values() if each)
    return bool(sums) and (has_gap or len(above) >= ENOUGH_ROWS or digits >= 3)


def _kind(cell: Cell) -> Kind:
    """Classify a cell. A mark is in brackets or all signs, such as (kg) or $. Mixed is like m2 or INV-7."""
    text = unicodedata.normalize("NFKC", cell.text)
    categories = [unicodedata.category(each) for each in text]
    letters, digits = sum(each[0] == "L" for each in categories), categories.count("Nd")
    if cell.value or (digits and not letters):
        return "figure"
    if set(categories) <= {"Pd"}:
        return "empty"
    if (categories[0], categories[-1]) == ("Ps", "Pe") or not letters:
        return "mark"
    if re.fullmatch(r"\S+@\S+\.\S+", text):
        return "email"
    if digits:
        # A date with its month's name, or an amount with its unit, unless that is a scale such as 1000 t.
        is_a_figure = text[0].isdigit() and (digits >= letters or letters <= 3)
        return "figure" if is_a_figure and not re.fullmatch(r"(1|1?[\s,.']?000)\D+", text) else "mixed"
    return "mark" if any(each in ("Sc", "So") for each in categories) and letters <= 3 else "words"


def _amount(cell: Cell) -> Decimal | None:
    """Read a figure in order to add it. The last separator marks decimals unless three digits follow."""
    if cell.value:
        return Decimal(cell.value) if re.fullmatch(r"-?[\d.]+", cell.value) else None
    found = re.fullmatch(r"(-?)[^\d-]{0,4}(\d[\d\s.,']{0,30}?)(?:[.,](\d\d?))?\D{0,4}", cell.text)
    return Decimal(f"{found[1]}{''.join(filter(str.isdigit, found[2]))}.{found[3] or 0}") if found else None


def _at(row: Row, at: int) -> Cell:
    return row[at] if at < len(row) else _EMPTY
