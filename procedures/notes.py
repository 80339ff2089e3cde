"""The notes that readers see under a step: its app, its branch, and the values that it uses."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from uuid import UUID

from core.language.text import shorten
from procedures.models import Step


class Note(NamedTuple):
    start: str
    slot: str = ""
    """The name of an input or a variable."""
    end: str = ""

    def __str__(self) -> str:
        return "".join(self)


def with_notes(steps: Iterable[Step]) -> Iterator[tuple[Step, list[Note]]]:
    origins, numbers = dict[str, int](), dict[UUID, int]()
    app: str | None = None
    for number, step in enumerate(steps, 1):
        notes, binding = [], step.bound
        numbers[step.key] = number
        if step.kind == Step.Kind.ACTION and step.app != app:
            app = step.app
            notes.append(Note(f"In {app or 'the browser'}."))
        if step.depends_on:
            number_asked = numbers[step.depends_on]
            notes.append(Note(f"Only if the answer in step {number_asked} is “{step.on_answer}”."))
        if step.options:
            notes.append(Note(f"Answers: {' · '.join(step.options)}"))
        captured = [each.slot for each in binding.captures if each.slot.kind != "excerpt"]
        notes += [Note("Note the ", each.label, " here.") for each in captured]
        for slot in step.writes:
            notes.append(Note("Writes ", slot.label, "."))
            origins[slot.key] = number
        for capture in binding.reads:
            origins.setdefault(capture.slot.key, number)
        used = binding.uses[-1] if binding.uses else None
        if used and (origin := origins.get(used.key, number)) < number:
            start = "Use " if used.is_composed else "Use the "
            notes.append(Note(start, used.label, f" from step {origin}."))
        elif step.example:
            notes.append(Note(f"For example: {shorten(step.example, 200)}"))
        for slot in binding.uses:
            origins.setdefault(slot.key, number)
        yield step, notes
