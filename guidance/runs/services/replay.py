"""Folds a run's log, with no browser, screen or model."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from guidance.engine.commands import Command
from guidance.engine.observations import Observation, read_observation
from guidance.engine.state import ENGINE_VERSION, State
from guidance.engine.transitions import advance
from guidance.runs.models import Execution, LogEntry


@dataclass(frozen=True)
class Turn:
    entry: LogEntry
    observation: Observation
    before: State
    after: State
    commands: list[Command]


def turns_of(execution: Execution) -> Iterator[Turn]:
    state = execution.state.at_the_start
    for entry in execution.log.filter(seq__lte=execution.revision):
        observation, before = read_observation(entry.observation), state
        state, commands = advance(before, observation)
        yield Turn(entry, observation, before, state, commands)


def first_difference(execution: Execution) -> str | None:
    """Between what the engine decides now and what the log says that it decided."""
    state = execution.state.at_the_start
    for seq, turn in enumerate(turns_of(execution), 1):
        entry, state = turn.entry, turn.after
        if entry.seq != seq:
            return f"Entry {seq} is missing from the log."
        if (commands := [each.as_json() for each in turn.commands]) != entry.commands:
            then, now = (json.dumps(each, ensure_ascii=False) for each in (entry.commands, commands))
            return (
                f"Entry {seq}, in step {entry.step + 1}: engine {entry.engine_version} decided {then}, "
                f"and engine {ENGINE_VERSION} decides {now}."
            )
    ours, stored = state.as_json(), execution.state.as_json()
    fields = [name for name in ours | stored if ours.get(name) != stored.get(name)]
    return (
        f"The log ends in another state than the run's snapshot, in: {', '.join(fields)}." if fields else None
    )
