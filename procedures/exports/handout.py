"""The content shared by the document formats: PDF, Word, HTML and Markdown."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from core import limits
from core.errors import Conflict
from procedures.exports.pictures import render_jpeg
from procedures.models import Step, Version
from procedures.notes import with_notes

# Control characters, which no document format allows.
_CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Entry:
    number: int
    kind: str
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
    start: str = ""
    """A sentence that says where to start."""
    result: bytes | None = None
    """A JPEG of the page after the last step."""


def build_handout(version: Version) -> Handout:
    """Build a version's handout. Included procedures are written out, since a reader cannot open them."""
    steps, site = list(islice(_expand_steps(version, ()), limits.RUN_STEPS + 1)), version.procedure.site
    if len(steps) > limits.RUN_STEPS:
        raise Conflict(f"With the procedures that it includes, it has more than {limits.RUN_STEPS:,} steps.")
    edition = f"version {version.number} of {version.published_at:%Y-%m-%d}" if version.number else "draft"
    entries = []
    for at, (step, own) in enumerate(with_notes(steps)):
        notes = ["Optional."] if step.is_optional else []
        notes += [*(_clean(str(each)) for each in own), *_include_notes(steps, at)]
        heading = " ".join(_clean(step.heading).split())
        instruction = _clean(step.lead + step.words)
        entries.append(Entry(at + 1, step.kind, heading, instruction, notes, render_jpeg(step)))
    count = f"{len(entries)} step{'' if len(entries) == 1 else 's'}"
    byline = " · ".join(filter(None, [site.name if site else "", count, edition]))
    title = " ".join(_clean(version.title).split())
    result = render_jpeg(version.result) if version.result else None
    return Handout(
        title, _clean(version.description), _clean(byline), entries, _clean(_start(version)), result
    )


def _start(version: Version) -> str:
    if not ((step := version.start) and step.site):
        return ""
    return f"Start in {step.site.name}, at {step.address}" if step.address else f"Start in {step.site.name}."


def _expand_steps(version: Version, includers: Sequence[Step]) -> Iterator[Step]:
    for step in version.steps.select_related("screenshot", "included__published"):
        yield step.within(includers) if includers else step
        is_circular = step.included_id in [each.version.procedure_id for each in (*includers, step)]
        if step.included and step.included.is_in_use and not is_circular:
            yield from _expand_steps(step.included.current, (*includers, step))


def _include_notes(steps: Sequence[Step], at: int) -> Iterator[str]:
    depth = len(steps[at].includers)
    if depth:
        outer = next(each for each in reversed(range(at)) if len(steps[each].includers) < depth)
        yield f"Part of step {outer + 1}."
    if steps[at].kind == Step.Kind.PROCEDURE:
        outside = (each for each in range(at + 1, len(steps)) if len(steps[each].includers) <= depth)
        end = next(outside, len(steps))
        if end == at + 1:
            yield "That procedure is not available."
        else:
            yield f"That is step {end}." if end == at + 2 else f"That is steps {at + 2} to {end}."


def split_names(sentence: str) -> list[str]:
    """Split a sentence so that the parts at odd indexes are quoted names, to be shown in bold."""
    return re.split(r"“([^“”\s](?:[^“”\n]*[^“”\s])?)”", sentence)


def is_right_to_left(text: str) -> bool:
    directions = (unicodedata.bidirectional(char) for char in text)
    return next((each != "L" for each in directions if each in ("L", "R", "AL")), False)


def _clean(text: str) -> str:
    return _CONTROL.sub("", "\n".join(text.splitlines()))
