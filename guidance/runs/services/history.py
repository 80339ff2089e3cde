"""A run's log in words, grouped by step."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from core.conditions.evaluation import Verdict
from core.messages import from_json, say, sentences, series
from guidance.engine import observations
from guidance.engine.logic import moves
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.write_state import Write
from guidance.runs.models import Execution, LogEntry
from guidance.runs.services.logic_steps import answers_of
from procedures.models import Step

PRESSES = {
    "skip": say("Pressed Skip."),
    "stop": say("Stopped the run."),
    "back": say("Went back a step."),
    "forward": say("Went forward again."),
    "pause": say("Paused."),
    "resume": say("Went on after the pause."),
    "confirm": say("Confirmed the step."),
    "follow": say("Followed the advice."),
    "point": say("Began to point at the control."),
    "cancel": say("Gave up pointing."),
    "undo": say("Took back their choice."),
    "do": say("Asked to have this step done."),
    "auto": say("Asked to have it all done."),
    "hold": say("Took over."),
    "approve": say("Approved the step."),
    "skip_row": say("Skipped the row."),
}
RESULTS = {
    "done": say("Did it for them."),
    "withheld": say("Did nothing yet."),
    "unapproved": say("Found that it sends a form, and did nothing yet."),
    "failed": say("Tried to do it."),
    "unknown": say("Began to do it, and was cut off."),
}
# A loop's step has some entries for each row. The API's log has them all.
TIMELINE_ENTRIES = 200
TARGET_STATES = {"found": say("Found the control."), "unread": say("Waited for the page’s text to be read.")}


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
        chosen = [] if is_a_loop else answers_of(execution.steps[question])[option:][:1]
        history[question].evidence = [say("The answer was “{answer}”.", answer=each) for each in chosen]
    entries = list(execution.log.all())
    for entry, seconds in zip(entries, waits_before(execution.created_at, entries), strict=True):
        row = history[entry.step]
        row.seconds += seconds
        if len(row.timeline) < TIMELINE_ENTRIES:
            row.timeline.append(_describe_entry(entry, execution.steps[entry.step]))
        for command in entry.commands:
            said = (*row.hints[0 if state.loops else -1 :], *moves.HINTS.values())
            if (hint := from_json(command.get("hint", ""))) and hint not in said:
                row.hints.append(hint)
        if "holds" in (finding := entry.observation.get("finding", {})):
            row.evidence = [*row.evidence[: entry.step in state.answers], from_json(finding["reason"])]
        elif row.outcome == "verified" and entry.observation["kind"] == "seen" and not finding:
            row.evidence = [from_json(verdict["reason"]) for verdict in entry.observation["success"]]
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
            words = sentences(say("Saw the page."), target if observation.is_on_page else None)
        case observations.Acted():
            words = _describe_action(observation.action, observation.label)
        case observations.Pressed(button="confirm", option=int(option)) if (
            step.kind != Step.Kind.REPEAT and option in range(len(step.options))
        ):
            words = say("Answered “{answer}”.", answer=answers_of(step)[option])
        case observations.Pressed():
            words = observation.reason or PRESSES[observation.button]
        case observations.Performed():
            words = sentences(RESULTS[observation.outcome], observation.reason)
        case observations.Answered():
            words = _describe_answer(observation)
        case observations.RequestsHeld(has_escaped=True):
            words = say("The page tried to send data, which got out.")
        case observations.RequestsHeld():
            words = say("The page tried to send data, which was held back.")
        case observations.Tick(phase="ready"):
            words = say("Saw them hesitate.")
        case observations.Tick():
            words = say("Waited, and nothing changed.")
        case observations.Picked():
            words = (
                say("Chose a control.") if observation.pick.way == "chosen" else say("Pointed at a control.")
            )
        case observations.Written(is_pending=True):
            words = say("Asked the model.")
        case observations.Written():
            words = say("Could not compose the text.") if observation.problem else say("Composed the text.")
        case observations.Expired():
            words = say("The time was up.")
        case observations.Sent():
            words = observation.problem or (
                say("Left it out.") if observation.is_left_out else say("Queued the webhook.")
            )
        case observations.Restarted():
            words = say("Its browser was gone, and a new one took over.")
        case observations.Ranked():
            words = say("A model ordered the candidates.")
        case observations.Advised() | observations.Briefed():
            advice = _describe_advice(observation)
            words = (
                say("A model advised: {advice}", advice=advice)
                if observation.by_model
                else say("Stepmark advised: {advice}", advice=advice)
            )
        case _:
            words = say("The control was described, for a repair.")
    return TimelineEntry(entry.created_at, words, conditions, list(_describe_commands(entry)))


def _describe_action(action: str, label: str | None) -> str:
    match action:
        case "click":
            return say("Clicked “{label}”.", label=label) if label else say("Clicked a control.")
        case "input":
            return say("Typed into “{label}”.", label=label) if label else say("Typed into a control.")
        case "paste":
            return say("Pasted into “{label}”.", label=label) if label else say("Pasted into a control.")
        case "key":
            return (
                say("Pressed a key in “{label}”.", label=label)
                if label
                else say("Pressed a key in a control.")
            )
        case _:
            return say("Used “{label}”.", label=label) if label else say("Used a control.")


def _describe_answer(answered: observations.Answered) -> str:
    if answered.effects is None:
        return say("What the app answered was lost.")
    statuses = [
        str(each.status) if each.status else say("nothing") for each in answered.effects if each.writes
    ]
    return (
        say("The app answered {statuses}.", statuses=series(statuses))
        if statuses
        else say("The page sent no data.")
    )


def _describe_advice(observation: observations.Advised | observations.Briefed) -> str:
    if isinstance(observation, observations.Advised):
        return observation.advice.reason
    return sentences(observation.briefing.instruction, *observation.briefing.hints)


def _describe_commands(entry: LogEntry) -> Iterator[str]:
    for command in entry.commands:
        match command:
            case {"kind": "show", "step": step} if step > entry.step:
                yield say("Went on to step {step}.", step=step + 1)
            case {"kind": "show", "step": step} if step < entry.step:
                yield say("Went back to step {step}.", step=step + 1)
            case {"kind": "show", "handover": {"words": words}}:
                yield say("Left it to the person: {reason}", reason=from_json(words))
            case {"kind": "show", "approval": _}:
                yield say("Asked for approval.")
            case {"kind": "act"}:
                yield say("Asked the browser to do it.")
            case {"kind": "show", "hint": hint}:
                yield say("Said: {hint}", hint=from_json(hint))
            case {"kind": "show", "phase": "ready"}:
                yield say("Showed the step.")
            case {"kind": "show", "phase": "checking"}:
                yield say("Waited for the step’s conditions.")
            case {"kind": "brief" | "consult" | "rank"}:
                yield say("Asked for advice.")
            case {"kind": "flag"}:
                yield say("Noted an issue with the step.")
            case {"kind": "propose"}:
                yield say("Proposed a repair.")
            case {"kind": "finish"}:
                yield say("Ended the run.")
