"""A run's log, told step by step."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from core.conditions.evaluation import Verdict
from guidance.engine.observations import (
    Acted,
    Advised,
    Answered,
    Briefed,
    Performed,
    Picked,
    Pressed,
    Ranked,
    RequestsHeld,
    Tick,
    Written,
    read_observation,
)
from guidance.engine.state import ScreenObservation
from guidance.engine.write_state import Write
from guidance.runs.models import Execution, LogEntry
from procedures.models import Step

PRESSES = {
    "skip": "Pressed Skip.",
    "stop": "Stopped the run.",
    "back": "Went back a step.",
    "forward": "Went forward again.",
    "pause": "Paused.",
    "resume": "Went on after the pause.",
    "confirm": "Confirmed the step.",
    "follow": "Followed the advice.",
    "point": "Began to point at the control.",
    "cancel": "Gave up pointing.",
    "undo": "Took back their choice.",
    "do": "Asked to have this step done.",
    "auto": "Asked to have it all done.",
    "hold": "Took over.",
    "approve": "Approved the step.",
}
RESULTS = {
    "done": "Did it for them.",
    "withheld": "Did nothing yet.",
    "unapproved": "Found that it sends a form, and did nothing yet.",
    "failed": "Tried to do it.",
    "unknown": "Began to do it, and was cut off.",
}
SIGHTS = {"found": "Found the control.", "unread": "Waited for the page’s text to be read."}
ACTIONS = {"click": "Clicked", "input": "Typed into", "paste": "Pasted into", "key": "Pressed a key in"}


@dataclass(frozen=True)
class Moment:
    at: datetime
    words: str
    checks: list[Verdict]
    decisions: list[str]


@dataclass
class StepHistory:
    step: Step
    instruction: str
    outcome: str
    """An outcome of the engine's, or `open` or `not_reached`."""
    write: Write | None = None
    seconds: float = 0
    hints: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    """The reasons of the checks that verified it."""
    moments: list[Moment] = field(default_factory=list)


def history_of(execution: Execution) -> list[StepHistory]:
    state = execution.state
    outcomes = [*state.outcomes, "open", *["not_reached"] * len(execution.steps)]
    history = [
        StepHistory(step, step.bound.filled(step.instruction, execution.values | state.spoken), outcome)
        for step, outcome in zip(execution.steps, outcomes, strict=False)
    ]
    for at, write in state.writes.items():
        history[at].write = write
    for question, option in state.answers.items():
        history[question].evidence = [
            f"The answer was “{each}”." for each in execution.steps[question].options[option:][:1]
        ]
    entries = list(execution.log.all())
    for entry, seconds in zip(entries, waits_before(execution.created_at, entries), strict=True):
        told, moment = history[entry.step], _moment(entry, execution.steps[entry.step])
        told.seconds += seconds
        told.moments.append(moment)
        for command in entry.commands:
            if command.get("hint") and command["hint"] not in told.hints[-1:]:
                told.hints.append(command["hint"])
        if told.outcome == "verified" and entry.observation["kind"] == "seen":
            told.evidence = [verdict["reason"] for verdict in entry.observation["success"]]
    return history


def waits_before(start: datetime, entries: list[LogEntry]) -> Iterator[float]:
    """In seconds. A pause takes none."""
    for entry in entries:
        is_a_pause = entry.observation.get("button") == "resume"
        yield 0 if is_a_pause else (entry.created_at - start).total_seconds()
        start = entry.created_at


def _moment(entry: LogEntry, step: Step) -> Moment:
    checks: list[Verdict] = []
    match observation := read_observation(entry.observation):
        case ScreenObservation():
            checks = [*observation.preconditions, *observation.success]
            sight = SIGHTS.get(observation.target or "", observation.reason or "")
            words = f"Saw the page. {sight if observation.is_on_page else ''}".strip()
        case Acted():
            control = f"“{observation.label}”" if observation.label else "a control"
            words = f"{ACTIONS.get(observation.action, 'Used')} {control}."
        case Pressed(button="confirm", option=int(option)) if option in range(len(step.options)):
            words = f"Answered “{step.options[option]}”."
        case Pressed():
            words = observation.reason or PRESSES[observation.button]
        case Performed():
            words = f"{RESULTS[observation.outcome]} {observation.reason}".strip()
        case Answered():
            words = _answer_in(observation)
        case RequestsHeld():
            fate = "got out" if observation.has_escaped else "was held back"
            words = f"The page tried to send data, which {fate}."
        case Tick(phase="ready"):
            words = "Saw them hesitate."
        case Tick():
            words = "Waited, and nothing came of it."
        case Picked():
            words = "Chose a control." if observation.pick.way == "chosen" else "Pointed at a control."
        case Written():
            words = (
                "Asked the model."
                if observation.is_pending
                else "Tried to write it."
                if observation.problem
                else "Wrote it."
            )
        case Ranked():
            words = "A model ordered the candidates."
        case Advised() | Briefed():
            words = f"{'A model' if observation.by_model else 'Stepmark'} advised: {_advice_in(observation)}"
        case _:
            words = "The control was described, for a repair."
    return Moment(entry.created_at, words, checks, list(_decisions(entry)))


def _answer_in(answered: Answered) -> str:
    if answered.effects is None:
        return "What the app answered was lost."
    statuses = [str(each.status or "nothing") for each in answered.effects if each.writes]
    return f"The app answered {', '.join(statuses)}." if statuses else "The page sent no data."


def _advice_in(told: Advised | Briefed) -> str:
    if isinstance(told, Advised):
        return told.advice.reason
    return " ".join([told.briefing.instruction, *told.briefing.hints])


def _decisions(entry: LogEntry) -> Iterator[str]:
    for command in entry.commands:
        match command:
            case {"kind": "show", "step": step} if step != entry.step:
                yield f"Went {'on' if step > entry.step else 'back'} to step {step + 1}."
            case {"kind": "show", "handover": {"words": words}}:
                yield f"Left it to the person: {words}"
            case {"kind": "show", "approval": _}:
                yield "Asked for approval."
            case {"kind": "act"}:
                yield "Asked the browser to do it."
            case {"kind": "show", "hint": hint}:
                yield f"Said: {hint}"
            case {"kind": "show", "phase": "ready"}:
                yield "Showed the step."
            case {"kind": "show", "phase": "checking"}:
                yield "Waited for its checks."
            case {"kind": "brief" | "consult" | "rank"}:
                yield "Asked for advice."
            case {"kind": "flag"}:
                yield "Noted trouble with the step."
            case {"kind": "propose"}:
                yield "Proposed a repair."
            case {"kind": "finish"}:
                yield "Ended the run."
