"""How a procedure's runs go, step by step. It says nothing of who ran it."""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import median
from uuid import UUID

from core import limits
from guidance.models import Execution, LogEntry
from guidance.services.history import waits_before
from procedures.models import Procedure, Step


@dataclass
class StepUsage:
    step: Step
    times: list[float] = field(default_factory=list)
    reached: int = 0
    strayed: int = 0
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


def usage_of(procedure: Procedure) -> Usage:
    """From its latest runs that have ended, of any version, for the steps that it has now."""
    ended = Execution.objects.filter(version__procedure=procedure).exclude(status="running")
    runs = list(ended[: limits.RUNS_SUMMED_UP])
    keys, logs = defaultdict[UUID, list[UUID]](list), defaultdict[UUID, list[LogEntry]](list)
    for version, key in Step.objects.filter(version__in={run.version_id for run in runs}).values_list(
        "version", "key"
    ):
        keys[version].append(key)
    for entry in LogEntry.objects.filter(execution__in=runs):
        logs[entry.execution_id].append(entry)

    usage = {step.key: StepUsage(step) for step in procedure.current.steps.all()}
    for run in runs:
        seconds, strayed, outcomes = defaultdict[int, float](float), set(), run.state.outcomes
        for entry, wait in zip(logs[run.pk], waits_before(run.created_at, logs[run.pk]), strict=True):
            seconds[entry.step] += wait
            strayed |= {each["step"] for each in entry.commands if each.get("hint")}
        for index, (key, outcome) in enumerate(zip(keys[run.version_id], [*outcomes, None], strict=False)):
            if step := usage.get(key):
                step.reached += 1
                step.strayed += index in strayed
                step.skipped += outcome == "skipped"
                step.gave_up += outcome is None
                step.times += [seconds[index]] * (outcome in ("verified", "unchecked"))
    completed = sum(run.status == "completed" for run in runs)
    return Usage(len(runs), completed, sum(run.is_verified for run in runs), list(usage.values()))
