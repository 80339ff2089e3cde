"""The values that a step's templates and prompts can refer to, by path."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from composer.text import paths
from core.language.text import shorten
from core.screen.bindings import Slot, inputs_by_step
from procedures.loops import loops_by_step
from procedures.models import Step

ROOTS = ("inputs", "vars", "run", "user", "procedure", "steps")


@dataclass(frozen=True)
class Datum:
    path: str
    label: str
    group: str
    sample: str | int
    slot: Slot | None = None


def _general() -> list[Datum]:
    user, procedure, run = _("Whoever runs it"), _("The procedure"), _("The run")
    return [
        Datum("user.name", _("Their name"), user, _("Their name")),
        Datum("user.email", _("Their e-mail address"), user, "someone@example.com"),
        Datum("procedure.title", _("Procedure’s title"), procedure, _("The procedure’s title")),
        Datum("procedure.description", _("Procedure’s description"), procedure, _("What it is for.")),
        Datum(
            "procedure.url", _("Link to the procedure"), procedure, "https://stepmark.example/procedures/…"
        ),
        Datum("run.date", _("Date of the run"), run, "2030-01-31"),
        Datum("run.time", _("Time of the run"), run, "09:30"),
        Datum("run.steps_done", _("Steps done so far"), run, _("Open the form.\nPress Save.")),
        Datum("run.url", _("Link to the run"), run, "https://stepmark.example/runs/…"),
        Datum("run.files", _("Link to the run’s files"), run, "https://stepmark.example/runs/…#files"),
        Datum("run.id", _("Id of the run"), run, "00000000-0000-0000-0000-000000000000"),
    ]


def step_name(step: Step) -> str:
    """Return the step's NAME in `steps.NAME`. It does not change when the step moves."""
    return f"s{step.key.hex[:8]}"


def list_available(steps: Sequence[Step], at: int) -> list[Datum]:
    """Return the values, without secrets, that the step at `at` can use. `len(steps)` means at the end."""
    branch = _required_answers(steps[at], steps) if at < len(steps) else {}
    earlier = [each for each in steps[:at] if _agree(_required_answers(each, steps), branch)]
    # What a loop's steps note and write belongs to one row. The rows that they read add up.
    loops = loops_by_step(steps)
    own = loops.get(steps[at].key) if at < len(steps) else None
    tables = [datum for each in earlier for datum in _table_data(each)]
    earlier = [e for e in earlier if (e if e.kind == Step.Kind.REPEAT else loops.get(e.key)) in (None, own)]
    secrets = {slot.key for each in steps for slot in each.bound.uses if slot.kind in ("secret", "file")}
    found = [
        *_inputs(steps, at),
        *_variables([*earlier, *steps[at : at + 1]]),
        *_texts(earlier),
        *tables,
        *_general(),
    ]
    found += (datum for each in earlier for datum in _step_data(each))
    return list({each.path: each for each in found if not (each.slot and each.slot.key in secrets)}.values())


def is_among(path: str, data: Sequence[Datum]) -> bool:
    """Whether a path names one of these values or a group of them. A variable's `vars.` is optional."""
    full = path if paths.parse(path)[0] in ROOTS else f"vars.{path}"
    return any(each.path == full or each.path.startswith(f"{full}.") for each in data)


def build_samples(data: Sequence[Datum]) -> dict[str, object]:
    return build_context({each.path: each.sample for each in data})


def build_context(values: dict[str, object]) -> dict[str, object]:
    """Build a nested context from values by path. Variables are also given under their bare names."""
    context: dict[str, object] = {}
    for path, value in values.items():
        *names, last = path.split(".")
        place = context
        for name in names:
            if not isinstance(inner := place.get(name), dict):
                inner = place[name] = {}
            place = inner
        place[last] = value
    if not isinstance(variables := context.get("vars"), dict):
        return context
    return {name: each for name, each in variables.items() if name not in ROOTS} | context


def _inputs(steps: Sequence[Step], at: int) -> Iterator[Datum]:
    for index, slots in inputs_by_step(each.bound for each in steps).items():
        group = _("Inputs") if index < at else _("Later inputs, if they are given at the start")
        for slot in slots:
            sample = slot.default or steps[index].example or _("The {label}").format(label=slot.label.lower())
            yield Datum(f"inputs.{slot.key}", slot.label, group, sample, slot)


def _variables(steps: Sequence[Step]) -> Iterator[Datum]:
    for slot in (slot for each in steps if each.kind != Step.Kind.READ for slot in each.bound.variables):
        yield Datum(
            f"vars.{slot.key}",
            slot.label,
            _("Noted from the app"),
            _("The {label}").format(label=slot.label.lower()),
            slot,
        )


def _table_data(step: Step) -> Iterator[Datum]:
    if step.kind == Step.Kind.READ and (slot := step.bound.sets):
        group = _("Read in step {number}").format(number=step.position + 1)
        yield Datum(
            f"vars.{slot.key}.lines",
            _("{label}, a line for each row").format(label=slot.label),
            group,
            "Ann · 12\nBo · 7",
        )
        yield Datum(f"vars.{slot.key}.count", _("{label}, how many").format(label=slot.label), group, 2)


def _texts(steps: Sequence[Step]) -> Iterator[Datum]:
    for step in steps:
        group = _("Written in step {number}").format(number=step.position + 1)
        yield from (Datum(f"vars.{slot.key}", slot.label, group, slot.label, slot) for slot in step.writes)


def _step_data(step: Step) -> Iterator[Datum]:
    path, number, group = f"steps.{step_name(step)}", step.position + 1, _("Earlier steps")
    if step.options and step.kind != Step.Kind.REPEAT:
        yield Datum(
            f"{path}.answer",
            _("Answer to “{words}”").format(words=shorten(str(step), 50)),
            group,
            step.options[0],
        )
    yield Datum(
        f"{path}.instruction",
        _("Step {number}: {words}").format(number=number, words=shorten(str(step), 50)),
        group,
        step.words,
    )
    yield Datum(f"{path}.outcome", _("Outcome of step {number}").format(number=number), group, "verified")


def _required_answers(step: Step | None, steps: Sequence[Step]) -> dict[object, str]:
    """Return the answers that the step depends on, directly or through its question."""
    answers: dict[object, str] = {}
    while step and step.depends_on:
        answers[question := step.depends_on] = step.on_answer
        step = next((each for each in steps if each.key == question), None)
    return answers


def _agree(ours: dict[object, str], theirs: dict[object, str]) -> bool:
    return all(theirs.get(question, answer) == answer for question, answer in ours.items())
