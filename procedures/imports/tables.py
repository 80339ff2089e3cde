"""Guides in a CSV file, a step a row."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from core.errors import Invalid
from core.screen.text import fold
from procedures.bundles import Bundle
from procedures.imports.documents import Files, Guide

# For each part of a step, the headers that give it. The first that the file has counts.
HEADERS = {
    "title": ("procedure", "guide", "guide title", "title", "process", "task"),
    "instruction": (
        "instruction",
        "instructions",
        "action",
        "step text",
        "step description",
        "text",
        "description",
        "step",
    ),
    "note": ("note", "notes", "tip", "comment"),
    "image": ("image", "screenshot", "picture"),
}
NUMBERING = ("step", "number", "no", "step number", "step no", "")
ROWS_ABOVE_THE_HEADER = 10


def read(text: str, name: str, files: Files) -> list[Bundle]:
    header, rows = _table(text)
    columns = {
        part: next((header.index(each) for each in names if each in header), None)
        for part, names in HEADERS.items()
    }
    unused = [each for at, each in enumerate(header) if at not in columns.values() and each not in NUMBERING]
    guides, title = dict[str, Guide](), name
    for row in rows:
        cells = {part: row[at].strip() for part, at in columns.items() if at is not None and at < len(row)}
        if not any(cells.values()) or _headers(row) == header:
            continue
        # A spreadsheet has the title only in a guide's first row, as often as not.
        title = next(
            (each for each in guides if fold(each) == fold(cells.get("title", ""))),
            cells.get("title") or title,
        )
        guide = guides.setdefault(
            title, Guide(files, notes=[f"The column “{each}” was left out." for each in unused])
        )
        guide.say(cells.get("instruction", ""))
        if cells.get("image"):
            guide.show(cells["image"])
        guide.say(cells.get("note", ""), "note")
        if any(map(str.strip, row[len(header) :])):
            raise Invalid(
                f"The row with “{cells.get('instruction', '')[:60]}” has more cells than the header."
            )
    if not (bundles := [guide.bundle(title) for title, guide in guides.items() if guide.steps]):
        raise Invalid("There is no step below its header.")
    return bundles


def _table(text: str) -> tuple[list[str], list[list[str]]]:
    """With the delimiter that gives a header of the most columns."""
    found = []
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        with suppress(csv.Error):
            headers = map(_headers, islice(reader, ROWS_ABOVE_THE_HEADER))
            if header := next((each for each in headers if set(each) & set(HEADERS["instruction"])), None):
                found.append((header, reader))
    if not found:
        raise Invalid("Its header needs a column named Instruction. Title, Note and Image are optional.")
    header, reader = max(found, key=lambda each: len(each[0]))
    try:
        return header, list(reader)
    except csv.Error as error:
        raise Invalid(f"Line {reader.line_num} cannot be read: {error}.") from None


def _headers(row: Sequence[str]) -> list[str]:
    return [" ".join(re.findall(r"[^\W_]+", fold(cell))) for cell in row]
