"""A run's log in words, grouped by step."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from core.conditions.evaluation import Verdict
from guidance.engine import observations
from guidance.engine.logic import moves
from guidance.engine.screen_observation import ScreenObservation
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
    "skip_row": "Skipped the row.",
}
RESULTS = {
    "done": "Did it for them.",
    "withheld": "Did nothing yet.",
    "unapproved": "Found that it sends a form, and did nothing yet.",
    "failed": "Tried to do it.",
    "unknown": "Began to do it, and was cut off.",
}
# A loop's step has some entries for each row. The API's log has them all.
TIMELINE_ENTRIES = 200
TARGET_STATES = {"found": "Found the control.", "unread": "Waited for the page’s text to be read."}
ACTIONS = {"click": "Clicked", "input": "Typed into", "paste": "Pasted into", "key": "Pressed a key in"}


@dataclass(frozen=True)
class TimelineEntry:
    at: datetime
    words: str
    conditions: list[Verdict]
    decisions: list[str]


@dataclass
class StepHistory:
    step: Step
    instruction: str
    outcome: str
    """One of the engine's outcomes, or `open` or `not_reached`."""
    write: Write | None = None
    seconds: float = 0
    hints: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    """The reasons of the conditions that verified the step."""
    timeline: list[TimelineEntry] = field(default_factory=list)


def history_of(execution: Execution) -> list[StepHistory]:
    state = execution.state
    outcomes = [*state.outcomes, "open", *["not_reached"] * len(execution.steps)]
    history = [
        StepHistory(step, step.bound.filled(step.instruction, execution.values | state.known_plain), outcome)
        for step, outcome in zip(execution.steps, outcomes, strict=False)
    ]
    for at, write in state.all_writes.items():
        history[at].write = write
    for question, option in state.answers.items():
        is_a_loop = execution.steps[question].kind == Step.Kind.REPEAT
        chosen = [] if is_a_loop else execution.steps[question].options[option:][:1]
        history[question].evidence = [f"The answer was “{each}”." for each in chosen]
    entries = list(execution.log.all())
    for entry, seconds in zip(entries, waits_before(execution.created_at, entries), strict=True):
        row = history[entry.step]
        row.seconds += seconds
        if len(row.timeline) < TIMELINE_ENTRIES:
            row.timeline.append(_describe_entry(entry, execution.steps[entry.step]))
        for command in entry.commands:
            said = (*row.hints[0 if state.loops else -1 :], *moves.HINTS.values())
            if command.get("hint") and command["hint"] not in said:
                row.hints.append(command["hint"])
        if "holds" in (finding := entry.observation.get("finding", {})):
            row.evidence = [*row.evidence[: entry.step in state.answers], finding["reason"]]
        elif row.outcome == "verified" and entry.observation["kind"] == "seen" and not finding:
            row.evidence = [verdict["reason"] for verdict in entry.observation["success"]]
    return history


def waits_before(start: datetime, entries: list[LogEntry]) -> Iterator[float]:
    """Yield the seconds that passed before each log entry. A pause counts as zero."""
    for entry in entries:
        is_a_pause = entry.observation.get("button") == "resume"
        yield 0 if is_a_pause else (entry.created_at - start).total_seconds()
        start = entry.created_at


def _describe_entry(entry: LogEntry, step: Step) -> TimelineEntry:
    conditions: list[Verdict] = []
    match observation := observations.read_observation(entry.observation):
        case ScreenObservation():
            conditions = [*observation.preconditions, *observation.success]
            target = TARGET_STATES.get(observation.target or "", observation.reason or "")
            words = f"Saw the page. {target if observation.is_on_page else ''}".strip()
        case observations.Acted():
            control = f"“{observation.label}”" if observation.label else "a control"
            words = f"{ACTIONS.get(observation.action, 'Used')} {control}."
        case observations.Pressed(button="confirm", option=int(option)) if (
            step.kind != Step.Kind.REPEAT and option in range(len(step.options))
        ):
            words = f"Answered “{step.options[option]}”."
        case observations.Pressed():
            words = observation.reason or PRESSES[observation.button]
        case observations.Performed():
            words = f"{RESULTS[observation.outcome]} {observation.reason}".strip()
        case observations.Answered():
            words = _describe_answer(observation)
        case observations.RequestsHeld():
            fate = "got out" if observation.has_escaped else "was held back"
            words = f"The page tried to send data, which {fate}."
        case observations.Tick(phase="ready"):
            words = "Saw them hesitate."
        case observations.Tick():
            words = "Waited, and nothing changed."
        case observations.Picked():
            words = "Chose a control." if observation.pick.way == "chosen" else "Pointed at a control."
        case observations.Written(is_pending=True):
            words = "Asked the model."
        case observations.Written():
            words = "Could not compose the text." if observation.problem else "Composed the text."
        case observations.Expired():
            words = "The time was up."
        case observations.Sent():
            words = observation.problem or (
                "Left it out." if observation.is_left_out else "Queued the webhook."
            )
        case observations.Restarted():
            words = "Its browser was gone, and a new one took over."
        case observations.Ranked():
            words = "A model ordered the candidates."
        case observations.Advised() | observations.Briefed():
            adviser = "A model" if observation.by_model else "Stepmark"
            words = f"{adviser} advised: {_describe_advice(observation)}"
        case _:
            words = "The control was described, for a repair."
    return TimelineEntry(entry.created_at, words, conditions, list(_describe_commands(entry)))


def _describe_answer(answered: observations.Answered) -> str:
    if answered.effects is None:
        return "What the app answered was lost."
    statuses = [str(each.status or "nothing") for each in answered.effects if each.writes]
    return f"The app answered {', '.join(statuses)}." if statuses else "The page sent no data."


def _describe_advice(observation: observations.Advised | observations.Briefed) -> str:
    if isinstance(observation, observations.Advised):
        return observation.advice.reason
    return " ".join([observation.briefing.instruction, *observation.briefing.hints])


def _describe_commands(entry: LogEntry) -> Iterator[str]:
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
                yield "Waited for the step’s conditions."
            case {"kind": "brief" | "consult" | "rank"}:
                yield "Asked for advice."
            case {"kind": "flag"}:
                yield "Noted an issue with the step."
            case {"kind": "propose"}:
                yield "Proposed a repair."
            case {"kind": "finish"}:
                yield "Ended the run."
