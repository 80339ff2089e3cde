"""Replays a run's log through the engine, with no browser, screen or model."""

import json
from typing import Any

from core.screen.text_eraser import stored_message
from guidance.engine.observations import read_observation
from guidance.engine.state import ENGINE_VERSION
from guidance.engine.transitions import advance
from guidance.runs.models import Execution


def in_english(data: Any, key: str = "") -> Any:
    """Return a log's or a state's JSON with each message as an English string, as older logs have it."""
    if message := stored_message(data, key):
        return str(message)
    if isinstance(data, list):
        return [in_english(each, key) for each in data]
    return {name: in_english(each, name) for name, each in data.items()} if isinstance(data, dict) else data


def first_difference(execution: Execution) -> str | None:
    """Describe the first difference between the engine's decisions now and the logged ones, if any."""
    state = execution.state.initial
    for seq, entry in enumerate(execution.log.filter(seq__lte=execution.revision), 1):
        state, decided = advance(state, read_observation(entry.observation))
        if entry.seq != seq:
            return f"Entry {seq} is missing from the log."
        logged, commands = in_english(entry.commands), [in_english(each.as_json()) for each in decided]
        if commands != logged:
            then, now = (json.dumps(each, ensure_ascii=False) for each in (logged, commands))
            return (
                f"Entry {seq}, in step {entry.step + 1}: engine {entry.engine_version} decided {then}, "
                f"and engine {ENGINE_VERSION} decides {now}."
            )
    ours, stored = in_english(state.as_json()), in_english(execution.state.as_json())
    if fields := [name for name in ours | stored if ours.get(name) != stored.get(name)]:
        return f"The log ends in another state than the run's snapshot, in: {', '.join(fields)}."
    return None
