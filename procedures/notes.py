"""The notes that readers see under a step: its app, its branch, and the values that it uses."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from core.language.text import shorten
from core.logic import DECISION, Logic
from core.messages import all_of, say, say_count
from infra.languages import words
from procedures.loops import body_of
from procedures.models import Step

YES = DECISION[0]


class Note(NamedTuple):
    start: str
    slot: str = ""
    """The name of an input or a variable."""
    end: str = ""

    def __str__(self) -> str:
        return "".join(self)

    @classmethod
    def naming(cls, sentence: str, name: str, **values: object) -> "Note":
        """Return a note in which `{name}` stands out."""
        start, end = sentence.partition("{name}")[::2]
        return cls(start.format(**values), name, end.format(**values))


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
            notes.append(Note(_("In {app}.").format(app=app) if app else _("In the browser.")))
        if step.original:
            notes.append(
                Note(
                    _("This translation is out of date. The original now says: {text}").format(
                        text=words(step.original.words)
                    )
                )
            )
        if step.depends_on:
            notes.append(_branch_note(step, by_key[step.depends_on], numbers[step.depends_on]))
        if step.kind == Step.Kind.QUESTION:
            notes.append(Note(_("Answers: {answers}").format(answers=" · ".join(step.options))))
        if step.parsed_logic:
            notes += _logic_notes(step, step.parsed_logic, steps)
        captured = [each.slot for each in binding.captures if each.slot.kind != "excerpt"]
        notes += [Note.naming(_("Note the {name} here."), each.label) for each in captured]
        for slot in step.writes:
            notes.append(Note.naming(_("Writes {name}."), slot.label))
            origins[slot.key] = number
        for slot in binding.variables:
            origins.setdefault(slot.key, number)
        used = binding.uses[-1] if binding.uses else None
        if used and (origin := origins.get(used.key, number)) < number:
            sentence = (
                _("Use {name} from step {number}.")
                if used.is_composed
                else _("Use the {name} from step {number}.")
            )
            notes.append(Note.naming(sentence, used.label, number=origin))
        elif step.example:
            notes.append(Note(_("For example: {example}").format(example=shorten(step.example, 200))))
        for slot in binding.uses:
            origins.setdefault(slot.key, number)
        yield step, notes


def _branch_note(step: Step, parent: Step, number: int) -> Note:
    if parent.kind == Step.Kind.REPEAT:
        sentence = (
            _("For each item of step {number}.")
            if parent.bound.operands
            else _("For each row of step {number}.")
        )
        return Note(sentence.format(number=number))
    answer = step.on_answer
    if parent.kind == Step.Kind.DECIDE:
        answer = _("Yes") if answer == YES else _("No")
    return Note(_("Only if the answer in step {number} is “{answer}”.").format(number=number, answer=answer))


def _logic_notes(step: Step, logic: Logic, steps: Sequence[Step]) -> Iterator[Note]:
    if step.kind == Step.Kind.DECIDE:
        for answer in step.options:
            if own := [each for each in steps if (each.depends_on, each.on_answer) == (step.key, answer)]:
                # Translators: {steps} is “step 2”, “steps 2 and 3” or “steps 2 to 5”.
                sentence = _("If yes, do {steps}.") if answer == YES else _("If no, do {steps}.")
                yield Note(sentence.format(steps=words(_span(own, steps))))
    elif step.kind == Step.Kind.REPEAT and (body := body_of(step, steps)):
        yield Note(
            words(
                say(
                    "Do {steps} for each, for at most {limit:,}.", steps=_span(body, steps), limit=logic.bound
                )
            )
        )
    elif step.kind == Step.Kind.WAIT:
        yield Note(words(_time_limit(logic)))
    elif step.kind == Step.Kind.END:
        yield Note(_("The run ends here, as failed.") if logic.is_failure else _("The run ends here."))
    if step.is_about_a_list and step.kind != Step.Kind.WAIT and logic.test != "empty":
        yield Note(
            _("On this page of the list only.") if logic.is_one_page else _("On all pages of the list.")
        )


def _span(own: Sequence[Step], steps: Sequence[Step]) -> str:
    numbers = [at for at, each in enumerate(steps, 1) if each in own]
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return say("steps {first} to {last}", first=numbers[0], last=numbers[-1])
    listed = reduce(lambda others, last: all_of([others, last]), map(str, numbers))
    return say_count("step {numbers}", "steps {numbers}", len(numbers), numbers=listed)


def _time_limit(logic: Logic) -> str:
    if logic.reloads:
        return say_count(
            "For at most {count:,} seconds, loading the page again.",
            "For at most {count:,} seconds, loading the page again.",
            logic.seconds,
        )
    return say_count("For at most {count:,} seconds.", "For at most {count:,} seconds.", logic.seconds)
