"""Matching of a table's columns to the parts of a step."""

import re
from collections.abc import Sequence

from core.language.text import fold

Rows = Sequence[Sequence[str]]

# The possible headers for each part of a step, in order of preference.
HEADERS = {
    "title": ("procedure", "guide", "guide title", "title", "process", "task"),
    "instruction": (
        "instruction",
        "instructions",
        "action",
        "actions",
        "what to do",
        "step text",
        "step description",
        "step",
        "steps",
        "text",
        "description",
    ),
    "description": ("description", "details"),
    "note": ("note", "notes", "tip", "comment"),
    "image": ("image", "screenshot", "picture"),
}
NUMBERING = ("step", "steps", "number", "no", "step number", "step no", "")
_NUMBER = re.compile(r"(?:step\s*|#)?\d[\d.,]*[a-z]?[.):]?", re.IGNORECASE)


def normalise_headers(row: Sequence[str]) -> list[str]:
    return [" ".join(re.findall(r"[^\W_]+", fold(cell))) for cell in row]


def match_columns(header: list[str], rows: Rows) -> dict[str, int]:
    """Return each part's column index. No column is used twice, and step numbers are not used at all."""
    columns: dict[str, int] = {}
    for part, names in HEADERS.items():
        places = (header.index(each) for each in names if each in header)
        free = [at for at in places if at not in columns.values()]
        worded = [at for at in free if header[at] not in NUMBERING or not is_numbering(rows, at)]
        if worded:
            columns[part] = worded[0]
    return columns


def is_numbering(rows: Rows, at: int) -> bool:
    cells = [text for row in rows if at < len(row) and (text := row[at].strip())]
    return 2 * sum(_NUMBER.fullmatch(each) is not None for each in cells) >= len(cells)
