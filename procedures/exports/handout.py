"""The content shared by the document formats and the video."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from composer.text.documents import Paragraph, Text, TextDocument
from composer.text.implied import add_implied
from composer.text.plain import from_plain, map_texts, with_lead
from core import limits
from core.errors import Conflict
from procedures.exports.pictures import render_picture
from procedures.models import Collection, Step, Version
from procedures.notes import with_notes
from recorder.images import Picture
from teams.models import Brand

RESULT = "The result"
# Control characters, which no document format allows.
_CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Entry:
    number: int
    step: Step
    notes: list[str]

    @property
    def heading(self) -> str:
        return _one_line(self.step.heading)

    @property
    def document(self) -> TextDocument:
        """The instruction. A note, a tip or a warning says so, since not every format has colours."""
        lead = [Text(text=f"{self.step.kind.capitalize()}:", marks=["bold"]), Text(text=" ")]
        return _clean(with_lead(self.step.filled_document({}), lead if self.step.is_informational else []))

    @property
    def alt_text(self) -> str:
        return _one_line(self.step.alt_text) or f"Step {self.number}"

    @cached_property
    def picture(self) -> Picture | None:
        return render_picture(self.step)


@dataclass(frozen=True)
class Handout:
    title: str
    description: TextDocument
    byline: str
    entries: list[Entry]
    result: Step | None = None
    """The picture of the page after the last step."""

    @property
    def result_picture(self) -> Picture | None:
        return render_picture(self.result) if self.result else None


@dataclass(frozen=True)
class Booklet:
    """What one export holds: a guide, or a collection's guides with the texts between them."""

    title: str
    parts: list[Handout | TextDocument]
    brand: Brand
    is_collection: bool = False

    @property
    def handouts(self) -> list[Handout]:
        return [each for each in self.parts if isinstance(each, Handout)]


def build_booklet(source: Version | Collection) -> Booklet:
    brand, title = Brand.of(source.team_id), _one_line(source.title)
    if isinstance(source, Version):
        return Booklet(title, [build_handout(source)], brand)
    parts = [
        build_handout(each.procedure.current) if each.procedure else _clean(each.document)
        for each in source.shown_items()
    ]
    booklet = Booklet(title, parts, brand, is_collection=True)
    _require_few(each for handout in booklet.handouts for each in handout.entries)
    return booklet


def build_handout(version: Version) -> Handout:
    """Build a version's handout. Included procedures are written out, since a reader cannot open them."""
    steps, site = list(islice(_expand_steps(version, ()), limits.RUN_STEPS + 1)), version.procedure.site
    _require_few(steps)
    edition = f"version {version.number} of {version.published_at:%Y-%m-%d}" if version.number else "draft"
    entries = []
    for at, (step, own) in enumerate(with_notes(steps)):
        notes = [*["Optional."] * step.is_optional, *map(str, own), *_include_notes(steps, at)]
        entries.append(Entry(at + 1, step, list(map(_one_line, notes))))
    count = f"{len(entries)} step{'' if len(entries) == 1 else 's'}"
    byline = " · ".join(filter(None, [site.name if site else "", count, edition]))
    blocks = [
        each
        for each in (*version.document.blocks, *from_plain(_start(version)).blocks)
        if each != Paragraph()
    ]
    return Handout(
        _one_line(version.title), _clean(TextDocument.of(blocks)), _one_line(byline), entries, version.result
    )


def _require_few(steps: Iterable[object]) -> None:
    if len(list(steps)) > limits.RUN_STEPS:
        raise Conflict(f"With the procedures that it includes, it has more than {limits.RUN_STEPS:,} steps.")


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


def _clean(document: TextDocument) -> TextDocument:
    return add_implied(map_texts(document, lambda text: _CONTROL.sub("", text)))


def _one_line(text: str) -> str:
    return _CONTROL.sub("", " ".join(text.split()))
