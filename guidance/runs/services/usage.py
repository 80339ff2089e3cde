"""Statistics of a procedure's runs, by step. They name no person."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import median
from uuid import UUID

from core import limits
from guidance.runs.models import Execution, LogEntry
from guidance.runs.services.history import waits_before
from procedures.models import Procedure, Step

RUNS_FOR_AN_ESTIMATE = 15


@dataclass
class StepUsage:
    step: Step
    times: list[float] = field(default_factory=list)
    reached: int = 0
    hinted: int = 0
    skipped: int = 0
    gave_up: int = 0

    @property
    def typical_seconds(self) -> float | None:
        return median(self.times) if self.times else None


@dataclass(frozen=True)
class Usage:
    runs: int
    completed: int
    verified: int
    steps: list[StepUsage]


def usage_of(procedure: Procedure, latest: int = limits.USAGE_RUNS) -> Usage:
    """Sum up the latest ended runs of any version, for the current steps. Checks do not count."""
    own = Execution.objects.filter(version__procedure=procedure, version__is_trial=False)
    runs = list(own.exclude(status="running").exclude(starter=Execution.Starter.CHECK)[:latest])
    steps, logs = defaultdict[UUID, list[Step]](list), defaultdict[UUID, list[LogEntry]](list)
    for each in Step.objects.filter(version__in={run.version_id for run in runs}).only("version", "key"):
        steps[each.version_id].append(each)
    for entry in LogEntry.objects.filter(execution__in=runs):
        logs[entry.execution_id].append(entry)

    usage = {step.key: StepUsage(step) for step in procedure.current.steps.all()}
    for run in runs:
        keys = _own_keys(run, steps[run.version_id])
        seconds, hinted = defaultdict[UUID, float](float), set()
        for entry, wait in zip(logs[run.pk], waits_before(run.created_at, logs[run.pk]), strict=True):
            seconds[keys[entry.step]] += wait
            hinted |= {keys[each["step"]] for each in entry.commands if each.get("hint")}
        outcomes = defaultdict[UUID, set[str | None]](set)
        for at, (key, outcome) in enumerate(zip(keys, [*run.state.outcomes, None], strict=False)):
            if outcome != "assumed" and run.state.applies(at):
                outcomes[key].add(outcome)
        for key in usage.keys() & outcomes.keys():
            step, ends = usage[key], outcomes[key]
            step.reached += 1
            step.hinted += key in hinted
            step.skipped += "skipped" in ends
            step.gave_up += None in ends
            is_done = ends & {"verified", "unchecked"} and not ends & {"skipped", None}
            step.times += [seconds[key]] if is_done else []
    completed = sum(run.status == "completed" for run in runs)
    return Usage(len(runs), completed, sum(run.is_verified for run in runs), list(usage.values()))


def usual_seconds(step: Step) -> int | None:
    steps = usage_of(step.version.procedure, RUNS_FOR_AN_ESTIMATE).steps
    seconds = next((each.typical_seconds for each in steps if each.step.key == step.key), None)
    return None if seconds is None else math.ceil(seconds)


def _own_keys(run: Execution, steps: list[Step]) -> list[UUID]:
    """Return the key for each step of the run. An included step has the key of the step that includes it."""
    keys = {str(step.pk): step.key for step in steps}
    return [keys[path[0]] for path in run.outline] or list(keys.values())
