"""What every readable format shows."""

import re
import unicodedata
from dataclasses import dataclass

from procedures.exports.pictures import jpeg_of
from procedures.models import Version
from procedures.notes import with_notes

# No document format has a place for these.
_CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Entry:
    number: int
    heading: str
    instruction: str
    notes: list[str]
    jpeg: bytes | None


@dataclass(frozen=True)
class Handout:
    title: str
    description: str
    byline: str
    entries: list[Entry]


def handout_of(version: Version) -> Handout:
    steps, site = version.steps.select_related("screenshot"), version.procedure.site
    edition = f"version {version.number} of {version.published_at:%Y-%m-%d}" if version.number else "draft"
    entries = [
        Entry(
            step.position + 1,
            " ".join(_clean(step.heading).split()),
            _clean(step.lead + step.words),
            [*(["Optional."] if step.is_optional else []), *(_clean(str(each)) for each in notes)],
            jpeg_of(step),
        )
        for step, notes in with_notes(steps)
    ]
    count = f"{len(entries)} step{'' if len(entries) == 1 else 's'}"
    byline = " · ".join(filter(None, [site.name if site else "", count, edition]))
    return Handout(
        " ".join(_clean(version.title).split()), _clean(version.description), _clean(byline), entries
    )


def parts_of(sentence: str) -> list[str]:
    """Every second one is a quoted name, to be shown in bold."""
    return re.split(r"“([^“”\s](?:[^“”\n]*[^“”\s])?)”", sentence)


def is_right_to_left(text: str) -> bool:
    directions = (unicodedata.bidirectional(char) for char in text)
    return next((each != "L" for each in directions if each in ("L", "R", "AL")), False)


def _clean(text: str) -> str:
    return _CONTROL.sub("", "\n".join(text.splitlines()))
