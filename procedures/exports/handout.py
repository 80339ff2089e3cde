"""The content shared by the document formats and the video."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from uuid import UUID

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from composer.text.documents import Paragraph, Text, TextDocument
from composer.text.implied import add_implied
from composer.text.plain import from_plain, map_texts, with_lead
from core import limits
from core.errors import Conflict
from core.messages import say_count
from infra.languages import active_language, words
from procedures.exports.pictures import render_picture
from procedures.localising import localise
from procedures.models import Collection, Step, Version
from procedures.notes import with_notes
from recorder.images import Picture
from teams.models import Brand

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
        label = {"note": _("Note:"), "tip": _("Tip:"), "warning": _("Warning:")}.get(self.step.kind)
        lead = [Text(text=label, marks=["bold"]), Text(text=" ")] if label else []
        return _clean(with_lead(self.step.filled_document({}), lead))

    @property
    def alt_text(self) -> str:
        return _one_line(self.step.alt_text) or _("Step {number}").format(number=self.number)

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


def build_booklet(source: Version | Collection, hidden: Container[UUID | None]) -> Booklet:
    """Build what an export holds, without the procedures that are in the `hidden` folders."""
    brand = Brand.of(source.team_id)
    if isinstance(source, Version):
        return Booklet((handout := build_handout(source, hidden)).title, [handout], brand)
    parts = [
        build_handout(each.procedure.current, hidden) if each.procedure else _clean(each.document)
        for each in source.shown_items(hidden)
    ]
    booklet = Booklet(_one_line(source.title), parts, brand, is_collection=True)
    _require_few(each for handout in booklet.handouts for each in handout.entries)
    return booklet


def build_handout(version: Version, hidden: Container[UUID | None]) -> Handout:
    """Build a version's handout. Included procedures are written out, since a reader cannot open them."""
    version, own_steps = localise(version)
    steps, site = (
        list(islice(_expand_steps(own_steps, (), hidden), limits.RUN_STEPS + 1)),
        version.procedure.site,
    )
    _require_few(steps)
    entries = []
    for at, (step, own) in enumerate(with_notes(steps)):
        notes = [*[_("Optional.")] * step.is_optional, *map(str, own), *_include_notes(steps, at)]
        entries.append(Entry(at + 1, step, list(map(_one_line, notes))))
    count = ngettext("{count} step", "{count} steps", len(entries)).format(count=len(entries))
    byline = " · ".join(filter(None, [site.name if site else "", count, _edition(version)]))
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
        raise Conflict(
            say_count(
                "With the procedures that it includes, it has more than {count:,} step.",
                "With the procedures that it includes, it has more than {count:,} steps.",
                limits.RUN_STEPS,
            )
        )


def _edition(version: Version) -> str:
    if not (version.number and version.published_at):
        return _("draft")
    date = date_format(version.published_at, "Y-m-d" if active_language() == "en" else "DATE_FORMAT")
    return _("version {number} of {date}").format(number=version.number, date=date)


def _start(version: Version) -> str:
    if not ((step := version.start) and step.site):
        return ""
    sentence = _("Start in {site}, at {address}") if step.address else _("Start in {site}.")
    return sentence.format(site=step.site.name, address=step.address)


def _expand_steps(
    steps: Sequence[Step], includers: Sequence[Step], hidden: Container[UUID | None]
) -> Iterator[Step]:
    for step in steps:
        yield step.within(includers) if includers else step
        is_circular = step.included_id in [each.version.procedure_id for each in (*includers, step)]
        if (
            step.included
            and step.included.is_in_use
            and step.included.folder_id not in hidden
            and not is_circular
        ):
            yield from _expand_steps(localise(step.included.current).steps, (*includers, step), hidden)


def _include_notes(steps: Sequence[Step], at: int) -> Iterator[str]:
    depth = len(steps[at].includers)
    if depth:
        outer = next(each for each in reversed(range(at)) if len(steps[each].includers) < depth)
        yield _("Part of step {number}.").format(number=outer + 1)
    if steps[at].kind == Step.Kind.PROCEDURE:
        outside = (each for each in range(at + 1, len(steps)) if len(steps[each].includers) <= depth)
        end = next(outside, len(steps))
        if end == at + 1:
            yield _("That procedure is not available.")
        elif end == at + 2:
            yield _("That is step {number}.").format(number=end)
        else:
            yield _("That is steps {first} to {last}.").format(first=at + 2, last=end)


def _clean(document: TextDocument) -> TextDocument:
    return add_implied(map_texts(document, lambda text: _CONTROL.sub("", text)))


def _one_line(text: str) -> str:
    return _CONTROL.sub("", " ".join(words(text).split()))
