"""Guides in a CSV file, a step a row."""

import csv
import io
from contextlib import suppress
from itertools import islice

from core import limits
from core.errors import Invalid
from core.screen.text import fold
from procedures.bundles import Bundle
from procedures.imports.columns import HEADERS, NUMBERING, columns_of, headers_in
from procedures.imports.documents import DESCRIPTION_CHARS
from procedures.imports.guides import TOO_MANY, Files, Guide, NoGuide

Cells = dict[str, str]
DELIMITERS = ",;\t|"
ROWS_ABOVE_THE_HEADER = 10


def read(text: str, name: str, files: Files) -> list[Bundle]:
    header, rows = _table(text)
    rows = [row for row in rows if headers_in(row) != header]
    columns = columns_of(header, rows)
    unused = [each for at, each in enumerate(header) if at not in columns.values() and each not in NUMBERING]
    titles, guides, title = dict[str, str](), dict[str, list[Cells]](), name
    for row in rows:
        cells = dict.fromkeys(HEADERS, "") | {
            part: row[at].strip() for part, at in columns.items() if row[at:]
        }
        if not any(cells.values()):
            continue
        if any(map(str.strip, row[len(header) :])):
            raise Invalid(f"The row with “{cells['instruction'][:60]}” has more cells than the header.")
        # A spreadsheet has the title only in a guide's first row, as often as not.
        title = titles.setdefault(fold(cells["title"] or title), cells["title"] or title)
        guides.setdefault(title, []).append(cells)
    if len(guides) > limits.GUIDES_AN_IMPORT:
        raise Invalid(TOO_MANY)
    notes = [f"The column “{each}” was left out." for each in unused]
    bundles = [
        _bundle(title, own, Guide(files, notes=list(notes)))
        for title, own in guides.items()
        if any(each["instruction"] or each["note"] for each in own)
    ]
    if not bundles:
        raise NoGuide("There is no step below its header.")
    return bundles


def _bundle(title: str, rows: list[Cells], guide: Guide) -> Bundle:
    """A description is the guide's if its first row has the only one. Otherwise each is its step's."""
    description = rows[0]["description"]
    others = {fold(each["description"]) for each in rows} - {fold(description), ""}
    if others or len(description) > DESCRIPTION_CHARS:
        description = ""
    for cells in rows:
        guide.say(cells["instruction"])
        if cells["image"]:
            guide.show(cells["image"])
        guide.say("" if description else cells["description"], "note")
        guide.say(cells["note"], "note")
    return guide.bundle(title, description)


def _table(text: str) -> tuple[list[str], list[list[str]]]:
    """With the delimiter that gives a header of the most columns."""
    found = []
    for delimiter in DELIMITERS:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        with suppress(csv.Error):
            headers = map(headers_in, islice(reader, ROWS_ABOVE_THE_HEADER))
            if header := next((each for each in headers if set(each) & set(HEADERS["instruction"])), None):
                found.append((header, reader))
    if not found:
        raise NoGuide("Its header needs a column named Instruction. Title, Note and Image are optional.")
    header, reader = max(found, key=lambda each: len(each[0]))
    try:
        return header, list(reader)
    except csv.Error as error:
        raise Invalid(f"Line {reader.line_num} cannot be read: {error}.") from None
