"""Which steps a loop repeats. They depend on its step, directly or through a decision inside it."""

from collections.abc import Iterator, Mapping, Sequence
from uuid import UUID

from core.logic import EACH_ROW
from core.messages import say
from procedures.models import Step


def loops_by_step(steps: Sequence[Step]) -> dict[UUID, Step]:
    """Return the loop that each step is in, by the step's key. The steps are those of one version."""
    by_key, loops = {each.key: each for each in steps}, dict[UUID, Step]()
    for step in steps:
        if loop := _loop_at(by_key.get(step.depends_on) if step.depends_on else None, loops):
            loops[step.key] = loop
    return loops


def body_of(loop: Step, steps: Sequence[Step]) -> list[Step]:
    loops = loops_by_step(steps)
    return [each for each in steps if loops.get(each.key) is loop]


def place(step: Step, steps: Sequence[Step]) -> None:
    """Put an added or moved step into the loop around it, or take it out of one that it has left."""
    at, loops = (
        [each.key for each in steps].index(step.key),
        loops_by_step([e for e in steps if e is not step]),
    )
    before = steps[at - 1] if at else None
    above = _loop_at(before, loops)
    below = loops.get(steps[at + 1].key) if steps[at + 1 :] else None
    parent = next((each for each in steps if each.key == step.depends_on), None)
    own = _loop_at(parent, loops)
    if below and own is not below:
        step.depends_on, step.on_answer = below.key, EACH_ROW
    elif own and own is not above:
        step.depends_on, step.on_answer = own.depends_on, own.on_answer


def find_faults(steps: Sequence[Step]) -> Iterator[tuple[Step, str]]:
    loops = loops_by_step(steps)
    for at, loop in enumerate(steps):
        if loop.kind != Step.Kind.REPEAT or not (item := loop.bound.sets):
            continue
        body = [each for each in steps if loops.get(each.key) is loop]
        if loop.key in loops:
            yield loop, say("A loop cannot be inside another.")
        elif not body:
            yield loop, say("It repeats no step. Choose “For each” on the steps after it.")
        elif stray := next((each for each in steps[at + 1 : body[-1].position] if each not in body), None):
            yield (
                stray,
                say(
                    "It stands between the steps that step {number} repeats. Move it, or repeat it too.",
                    number=at + 1,
                ),
            )
        elif not loop.bound.operands and row_step(loop, body) is None:
            yield loop, say("None of its steps uses a row’s control for “{label}”.", label=item.label)
        for step in steps:
            is_outside = step not in body and not (step.key in loops and loops[step.key].bound.sets == item)
            if is_outside and item.key in [each.key for each in step.bound.uses]:
                yield (
                    step,
                    say(
                        "It uses “{label}”, which has a value only inside the loop of step {number}.",
                        label=item.label,
                        number=at + 1,
                    ),
                )


def row_step(loop: Step, body: Sequence[Step]) -> Step | None:
    """Return the first of the loop's steps that uses a control in the row."""
    key = loop.bound.sets and loop.bound.sets.key
    return next((each for each in body if each.bound.record and each.bound.record.slot.key == key), None)


def _loop_at(step: Step | None, loops: Mapping[UUID, Step]) -> Step | None:
    """Return the step if it is a loop, or else the loop that it is in."""
    return step and (step if step.kind == Step.Kind.REPEAT else loops.get(step.key))
