"""Where a task's time goes, and which of its steps the autopilot would hand to a person."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import median

from core import limits
from core.messages import say
from core.screen.events import MOVES
from recorder.mining.actions import Action
from recorder.mining.alignment import Step
from recorder.mining.merging import MergedStep


def seconds_by_step(occurrences: Sequence[Mapping[Step, Action]]) -> dict[Step, float]:
    """Return the median time from the action before each step."""
    waits = defaultdict(list)
    for occurrence in occurrences:
        for (_, last), (step, action) in pairwise(occurrence.items()):
            if last.event.timestamp and action.event.timestamp:
                seconds = (action.event.timestamp - last.event.timestamp) / 1000
                waits[step].append(min(max(seconds, 0), limits.BREAK_SECONDS))
    return {step: median(own) for step, own in waits.items()}


def needs_a_person(step: MergedStep[Step]) -> str:
    """Return why the autopilot cannot do the step, or "" if it can."""
    event, enters = step.example.event, step.binding.enters
    if not event.url:
        return say("It is outside the browser.")
    if event.type in ("gap", "other") or not (
        event.element or event.type in (*MOVES, "key", "scroll", "submit")
    ):
        return say("Its control is not known.")
    if enters and enters.kind != "text":
        return {"secret": say("It takes a secret."), "file": say("It takes a file.")}.get(
            enters.kind, say("It takes a part of a text.")
        )
    return say("It takes judgement.") if step.binding.trims else ""


def automatable_share(steps: Sequence[MergedStep[Step]], seconds: Mapping[Step, float]) -> float:
    """Return the share of the usual steps' time, or of their number if no time is known."""
    usual = [each for each in steps if each.role == "usual"] or steps
    is_timed = any(seconds.get(each.step) for each in usual)
    weights = [(seconds.get(each.step, 0) if is_timed else 1, needs_a_person(each)) for each in usual]
    return sum(weight for weight, reason in weights if not reason) / sum(weight for weight, _ in weights)
