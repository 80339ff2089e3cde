"""A run's log, told step by step."""

from dataclasses import dataclass, field
from datetime import datetime

from guidance.engine.state import Seen, read_observation
from guidance.models import Execution
from procedures.models import Step


@dataclass
class StepHistory:
    step: Step
    instruction: str
    outcome: str
    """An outcome of the engine's, or `open` or `not_reached`."""
    seconds: int | None = None
    hints: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    """The reasons of the checks that verified it."""


def history_of(execution: Execution) -> list[StepHistory]:
    state = execution.state
    outcomes = [*state.outcomes, "open", *["not_reached"] * len(execution.steps)]
    history = [
        StepHistory(step, step.bound.filled(step.instruction, execution.values), outcome)
        for step, outcome in zip(execution.steps, outcomes, strict=False)
    ]
    ended: dict[int, datetime] = {-1: execution.created_at}
    for entry in execution.log.all():
        told, observation = history[entry.step], read_observation(entry.observation)
        ended[entry.step] = entry.created_at
        for command in entry.commands:
            if command.get("hint") and command["hint"] not in told.hints[-1:]:
                told.hints.append(command["hint"])
        if told.outcome == "verified" and isinstance(observation, Seen):
            told.evidence = [verdict.reason for verdict in observation.success]
    for index, told in enumerate(history[: state.index]):
        # Steps that were gone past have no entry of their own.
        ended.setdefault(index, ended[index - 1])
        told.seconds = round((ended[index] - ended[index - 1]).total_seconds())
    return history
