"""The notes that readers see under a step: its app, its branch, and the values that it uses."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

from core.language.text import shorten
from core.logic import Logic
from procedures.loops import body_of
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
    steps = list(steps)
    by_key = {each.key: each for each in steps}
    app: str | None = None
    for number, step in enumerate(steps, 1):
        notes, binding = [], step.bound
        numbers[step.key] = number
        if step.kind == Step.Kind.ACTION and step.app != app:
            app = step.app
            notes.append(Note(f"In {app or 'the browser'}."))
        if step.depends_on:
            notes.append(_branch_note(step, by_key[step.depends_on], numbers[step.depends_on]))
        if step.kind == Step.Kind.QUESTION:
            notes.append(Note(f"Answers: {' · '.join(step.options)}"))
        if step.parsed_logic:
            notes += _logic_notes(step, step.parsed_logic, steps)
        captured = [each.slot for each in binding.captures if each.slot.kind != "excerpt"]
        notes += [Note("Note the ", each.label, " here.") for each in captured]
        for slot in step.writes:
            notes.append(Note("Writes ", slot.label, "."))
            origins[slot.key] = number
        for slot in binding.variables:
            origins.setdefault(slot.key, number)
        used = binding.uses[-1] if binding.uses else None
        if used and (origin := origins.get(used.key, number)) < number:
            start = "Use " if used.is_composed else "Use the "
            notes.append(Note(start, used.label, f" from step {origin}."))
        elif step.example:
            notes.append(Note(f"For example: {shorten(step.example, 200)}"))
        for slot in binding.uses:
            origins.setdefault(slot.key, number)
        yield step, notes


def _branch_note(step: Step, parent: Step, number: int) -> Note:
    if parent.kind == Step.Kind.REPEAT:
        return Note(f"For each {'item' if parent.bound.operands else 'row'} of step {number}.")
    return Note(f"Only if the answer in step {number} is “{step.on_answer}”.")


def _logic_notes(step: Step, logic: Logic, steps: Sequence[Step]) -> Iterator[Note]:
    def span(own: Sequence[Step]) -> str:
        numbers = [at for at, each in enumerate(steps, 1) if each in own]
        if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
            return f"steps {numbers[0]} to {numbers[-1]}"
        return f"step{'s' * (len(numbers) > 1)} {' and '.join(map(str, numbers))}"

    if step.kind == Step.Kind.DECIDE:
        for answer in step.options:
            own = [each for each in steps if (each.depends_on, each.on_answer) == (step.key, answer)]
            yield from [Note(f"If {answer.lower()}, do {span(own)}.")] * bool(own)
    elif step.kind == Step.Kind.REPEAT and (body := body_of(step, steps)):
        yield Note(f"Do {span(body)} for each, for at most {logic.bound:,}.")
    elif step.kind == Step.Kind.WAIT:
        yield Note(f"For at most {logic.seconds:,} seconds{', loading the page again' * logic.reloads}.")
    elif step.kind == Step.Kind.END:
        yield Note(f"The run ends here{', as failed' * logic.is_failure}.")
    if step.is_about_a_list and step.kind != Step.Kind.WAIT and logic.test != "empty":
        yield Note("On this page of the list only." if logic.is_one_page else "On all pages of the list.")
