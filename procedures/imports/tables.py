"""Import of guides from a CSV file with one step a row."""

from itertools import islice

from core import limits
from core.errors import Invalid
from core.language.text import fold
from infra.text_files import ROWS_ABOVE_THE_HEADER, read_csv
from procedures.bundles import Bundle
from procedures.imports.columns import HEADERS, NUMBERING, match_columns, normalise_headers
from procedures.imports.documents import DESCRIPTION_CHARS
from procedures.imports.guides import TOO_MANY, Files, Guide, NoGuide

Cells = dict[str, str]


def read(text: str, name: str, files: Files) -> list[Bundle]:
    header, rows = _read_table(text)
    rows = [row for row in rows if normalise_headers(row) != header]
    columns = match_columns(header, rows)
    unused = [each for at, each in enumerate(header) if at not in columns.values() and each not in NUMBERING]
    titles, guides, title = dict[str, str](), dict[str, list[Cells]](), name
    for row in rows:
        cells = dict.fromkeys(HEADERS, "")
        cells |= {part: row[at].strip() for part, at in columns.items() if row[at:]}
        if not any(cells.values()):
            continue
        if any(map(str.strip, row[len(header) :])):
            raise Invalid(f"The row with “{cells['instruction'][:60]}” has more cells than the header.")
        # A spreadsheet often has the title only in a guide's first row.
        title = titles.setdefault(fold(cells["title"] or title), cells["title"] or title)
        guides.setdefault(title, []).append(cells)
    if len(guides) > limits.GUIDES_AN_IMPORT:
        raise Invalid(TOO_MANY)
    notes = [f"The column “{each}” was left out." for each in unused]
    bundles = [
        _build_bundle(title, own, Guide(files, notes=list(notes)))
        for title, own in guides.items()
        if any(each["instruction"] or each["note"] for each in own)
    ]
    if not bundles:
        raise NoGuide("There is no step below its header.")
    return bundles


def _build_bundle(title: str, rows: list[Cells], guide: Guide) -> Bundle:
    """Build one guide. If all rows' descriptions are blank or equal the first, it describes the guide."""
    description = rows[0]["description"]
    others = {fold(each["description"]) for each in rows} - {fold(description), ""}
    if others or len(description) > DESCRIPTION_CHARS:
        description = ""
    for cells in rows:
        guide.add_text(cells["instruction"])
        if cells["image"]:
            guide.add_picture(cells["image"])
        guide.add_text("" if description else cells["description"], "note")
        guide.add_text(cells["note"], "note")
    return guide.to_bundle(title, description)


def _read_table(text: str) -> tuple[list[str], list[list[str]]]:
    """Return the header, and the rows below it."""
    rows = read_csv(text, lambda name: normalise_headers([name])[0] in HEADERS["instruction"])
    for header in map(normalise_headers, islice(rows, ROWS_ABOVE_THE_HEADER)):
        if set(header) & set(HEADERS["instruction"]):
            return header, list(rows)
    raise NoGuide("Its header needs a column named Instruction. Title, Note and Image are optional.")
