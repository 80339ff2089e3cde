"""A run's state, and the documents that it is made of."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from core.documents import Document
from core.effects.classifier import Access
from core.logic import LOGIC_KINDS, Logic
from core.messages import Text, say
from core.protocol.run_view import Briefing, CandidateView, Phase, RunStatus, StepKind
from core.screen.effects import Effect, NativeDialog
from core.screen.events import GESTURES, EventType
from core.screen.geometry import Rect
from core.screen.targets import Target
from guidance.engine.autopilot_state import ActionAttempt, Pilot
from guidance.engine.logic_state import Loop, Option, Outcome, Table, Walk
from guidance.engine.screen_observation import (
    Choice,
    Drop,
    Evidence,
    Moved,
    Rejection,
    ScreenObservation,
    Value,
    Way,
)
from guidance.engine.write_state import Answer, Write, worst_writes

# Raised whenever the same observations could lead to other decisions.
ENGINE_VERSION = 2
DISABLED = say("It is switched off. The page may want something else first.")
# The `Value.step` of an input that was given once the run was under way.
GIVEN_LATER = -1
ANOTHER_RECORD = say("This is not the record that you began with.")

Proof = Literal["action", "outcome", "state", "arrival"]
"""
What it takes, besides its conditions holding, to believe that a step was done:

action   The person used the target. Cancel and Save may well lead to the same page.
outcome  That, or conditions that only this step could have made true, such as the app's confirmation.
state    Being on the step's page. A box that is already ticked needs no click.
arrival  Nothing. Any way of getting to a page will do.
"""
PickWay = Literal["chosen", "pointed"]
Move = Literal["wait", "retry", "go_back", "skip_ahead", "ask", "abort"]
IssueKind = Literal["drifted", "chosen", "pointed", "missing", "unconfirmed", "moved"]


class StepSpec(Document):
    """The facts about a step that transitions need."""

    kind: StepKind = "action"
    action: EventType
    proof: Proof
    has_checks: bool
    has_target: bool = True
    key: str | None = None
    is_optional: bool = False
    record: str | None = None
    """The key of the input that names the record whose control is meant."""
    reads_inputs: bool = False
    """Whether a compose step's text refers to an input."""
    options: int = 0
    """How many answers a question has."""
    only_if: list[tuple[int, int]] = []
    """The (question index, answer) pairs under which this step applies."""
    access: Access | None = None
    """None for a step that is no action, and in the runs of engine 1."""
    awaits_effects: bool | None = None
    """Whether the step waits for the app's answer, even if it only reads or a person does it."""
    learns: bool | None = None
    """Whether the step has no recorded effects, and so learns them from this run."""
    optional_input: str | None = None
    """The key of the input without which the step is left out."""
    logic: Logic | None = None
    needs_page: bool | None = None
    """Whether a step with `logic` looks at the page."""
    loop_end: int | None = None
    """For a loop, the index after its last step."""
    item: str | None = None
    """The key of the variable that holds a loop's row or item."""
    items: str | None = None
    """The key of the list input that a loop repeats for."""

    @property
    def is_logic(self) -> bool:
        return self.kind in LOGIC_KINDS

    @property
    def may_write(self) -> bool:
        return self.access in ("write", "unknown")

    @property
    def may_be_passed(self) -> bool:
        """Whether the step can be omitted. A hover only reveals the next control, which may show anyway."""
        return self.is_optional or self.kind == "note" or self.action == "hover"


class Use(Document):
    action: EventType
    ref: str
    cause: str | None = None


class Pick(Document):
    """The control that a person chose or pointed at."""

    way: PickWay
    target: Target
    place: int = 0
    among: int = 1
    """How many identical controls there were. `place` is the picked one's index among them."""

    @property
    def ref(self) -> str | None:
        return self.target.element.ref if self.target.element else None


class Match(Document):
    way: Way
    ref: str | None = None
    changes: list[Text] = []


class Issue(Document):
    kind: IssueKind
    reason: Text = ""


class Advice(Document):
    move: Move
    step: int | None = None
    """Where to go back or skip ahead to."""
    reason: Text


class Attempt(Document):
    """The progress of the current step."""

    phase: Phase = "looking"
    ref: str | None = None
    """The target's element, while it is found."""
    area: Rect | None = None
    """The area of a target that is no element. Areas and points are in the document's CSS pixels."""
    evidence: Evidence | None = None
    drop: Drop | None = None
    choices: list[Choice] = []
    ahead: list[ScreenObservation] = []
    acted: bool = False
    was_unmet: bool = Field(default=False, alias="seen_undone")
    """Whether the step's page has been observed with its success conditions unmet."""
    hint: Text | None = None
    unmet: Text | None = None
    """Why the success conditions did not hold on the last screen."""
    on_page: bool = False
    was_on_page: bool = False
    match: Match | None = None
    """How the control was last identified, even if it has gone since."""
    used: Match | None = None
    """The match at the time of the action that counts for the step."""
    candidates: list[CandidateView] = []
    rankings: int = 0
    """How often a model has been asked to rank the candidates."""
    pointing: bool = False
    pick: Pick | None = None
    described: Target | None = None
    obstacle: Issue | None = None
    """What stood in the way on the last screen. It becomes `issue` if it lasts until a timeout."""
    issue: Issue | None = Field(default=None, alias="trouble")
    page: str = ""
    tries: int = 0
    is_stuck: bool = False
    consulted: int = 0
    """How often the recovery adviser has been asked."""
    advice: Advice | None = None
    has_hesitated: bool = False
    is_hurried: bool = False
    """Whether the person has acted on a later step. That action is replayed once the text is composed."""
    briefing: Briefing | None = None
    autopilot: ActionAttempt = Field(default=ActionAttempt(), alias="effort")
    answer: Answer | None = None
    is_filled: bool | None = None
    """Whether the field already holds a value, which the person may keep."""
    rejection: Rejection | None = None
    corrected: list[str] | None = None
    """The refs of the fields that the person has changed since the form was rejected."""
    options: list[Option] | None = None
    """The answers that a step with `logic` offers, since it cannot go on by itself."""
    is_timed: bool | None = None
    """Whether a waiting step's time has begun to run."""
    is_expired: bool | None = None

    @property
    def field_to_correct(self) -> str | None:
        fields = self.rejection.fields if self.rejection else []
        return next((each for each in fields if each not in (self.corrected or ())), None)

    def with_autopilot(self, **changes: object) -> "Attempt":
        return self.replace(autopilot=self.autopilot.replace(**changes))

    @property
    def is_found(self) -> bool:
        return self.ref is not None or self.area is not None

    @property
    def is_away(self) -> bool:
        """Whether the person left the page, or lost the control for long: a form may reopen in place."""
        is_gone = self.phase == "lost" and self.autopilot.is_overdue and not self.autopilot.is_unknown
        return (self.phase in ("elsewhere", "blocked") or is_gone) and not self.acted

    @property
    def has_drifted(self) -> bool:
        return self.ref is not None and self.match is not None and self.match.way != "exact"

    @property
    def is_in_doubt(self) -> bool:
        """Whether a person may pick the control. One that vanished when it was used is not lost."""
        is_lost = self.phase == "lost" and (not self.acted or self.pick is not None)
        return is_lost or (self.phase == "ready" and self.has_drifted)

    @property
    def undescribed(self) -> list[str]:
        """The refs of the controls that may become a repair, unless one of them has been described."""
        if self.acted or self.described:
            return []
        return [self.ref] if self.ref and self.has_drifted else [each.ref for each in self.candidates]


class State(Document):
    version: Literal[1] = 1
    specs: list[StepSpec] = Field(alias="rules")
    status: RunStatus = "running"
    outcomes: list[Outcome] = []
    attempt: Attempt = Attempt()
    entered: list[Use] = []
    """Fields that were filled ahead of their steps."""
    has_gap: bool = False
    """Whether a step was skipped without being done."""
    values: list[Value] = []
    is_paused: bool = False
    reviewed: list[Outcome] = []
    """The outcomes of the steps that the person has gone back over, from the current one on."""
    answers: dict[int, int] = {}
    """The chosen option of each question, by the question's index."""
    joined_at: int = 0
    moved: list[Moved] = []
    pilot: Pilot | None = None
    writes: dict[int, Write] = {}
    """The outcome of each write, by step. Going back keeps them, since the app's data stays changed."""
    causes: dict[str, int] = {}
    """The step that each action or act performed, by its id."""
    unjudged: list[int] = []
    """The steps that did not wait for their effects, which are judged when they come."""
    observed: dict[int, list[Effect]] = {}
    """The effects of the steps that have no recorded ones."""
    dialogs: dict[int, NativeDialog] = {}
    """The browser's dialogs that the steps in `observed` opened."""
    listed: int = 0
    """How many records were in the list from which a write is to remove one."""
    left_empty: dict[str, bool] | None = None
    """The optional inputs that were given as empty, each with whether that was at the start."""
    loops: dict[int, Loop] | None = None
    walk: Walk | None = None
    tables: dict[int, Table] | None = None
    """The rows that each reading step has read."""
    turn: int | None = None
    """How often the run has turned a page, scrolled a list or taken another row."""
    ended_at: int | None = None
    """The step that ended the run early."""

    @property
    def initial(self) -> "State":
        given = [each for each in self.values if each.step is None]
        empty = {key: True for key, is_first in (self.left_empty or {}).items() if is_first} or None
        state = State(specs=self.specs, values=given, joined_at=self.joined_at, left_empty=empty)
        return state.pass_inapplicable()

    @property
    def loop(self) -> Loop | None:
        """The loop that has its rows and is not over."""
        return next((each for each in self.loops.values() if not each.is_over), None) if self.loops else None

    def with_loop(self, loop: Loop) -> "State":
        return self.replace(loops=(self.loops or {}) | {loop.step: loop})

    @property
    def row_end(self) -> int | None:
        """While a loop's row is open, the index after its last step."""
        loop = self.loop
        return self.specs[loop.step].loop_end if loop and loop.current is not None else None

    @property
    def floor(self) -> int:
        """The first step to go back to. What a loop or a webhook has done must not be done again."""
        ends = (
            at + 1 if at == (self.loop and self.loop.step) else spec.loop_end or at + 1
            for at, (spec, outcome) in enumerate(zip(self.specs, self.outcomes, strict=False))
            if spec.kind in ("repeat", "webhook") and outcome != "omitted"
        )
        return max(ends, default=0)

    @property
    def horizon(self) -> int:
        """The index before which the person may get ahead: the next step with logic, or the row's end."""
        later = (at for at in range(self.index + 1, len(self.specs)) if self.specs[at].is_logic)
        end = self.row_end or len(self.specs)
        return min(next(filter(self.applies, later), end), end)

    def rewind_to(self, step: int) -> "State":
        """Go back to a step. Texts composed since then are dropped, to be composed from the new values."""
        values = [each for each in self.values if each.text is None or (each.step or 0) < step]
        return self.replace(
            outcomes=self.outcomes[:step], values=values, attempt=Attempt(), entered=[], walk=None
        )

    def applies(self, step: int) -> bool:
        spec = self.specs[step]
        if self.left_empty and spec.optional_input in self.left_empty:
            return False
        return all(self.answers.get(question) == option for question, option in spec.only_if)

    def is_assumed(self, step: int) -> bool:
        """Whether a step counts as done because the person joined later. Notes still have to be read."""
        return step < self.joined_at and self.specs[step].kind == "action" and self.applies(step)

    def pass_inapplicable(self) -> "State":
        """Pass the next steps that are for other answers, or from before the person joined."""
        state, end = self, self.row_end or len(self.specs)
        while (at := state.index) < end and (self.is_assumed(at) or not self.applies(at)):
            outcome = "assumed" if self.is_assumed(at) else "omitted"
            state = state.replace(outcomes=[*state.outcomes, outcome], reviewed=state.reviewed[1:])
        is_over = state.index == len(self.specs) and not self.row_end
        return state.replace(status="completed") if is_over else state

    @property
    def settled_values(self) -> list[Value]:
        """The values that bind the current step. What is entered in that step is the person's choice."""
        return [each for each in self.values if each.step is None or each.step < self.index + each.is_read]

    @property
    def known(self) -> dict[str, str]:
        return {each.key: each.value for each in self.settled_values}

    @property
    def known_plain(self) -> dict[str, str]:
        """The known values, with composed ones as plain text instead of Markdown."""
        return self.known | {each.key: each.text for each in self.values if each.text is not None}

    def with_values(self, values: Iterable[Value]) -> "State":
        """Add or update values. Those that the run was started with never change."""
        given = [each for each in self.values if each.step is None]
        by_key = {each.key: each for each in (*self.values, *values, *given)}
        return self.replace(values=list(by_key.values()))

    @property
    def index(self) -> int:
        return len(self.outcomes)

    @property
    def spec(self) -> StepSpec:
        return self.specs[self.index]

    @property
    def is_verified(self) -> bool:
        is_whole = self.status == "completed" and {"skipped", "assumed"}.isdisjoint(self.outcomes)
        is_refuted = any(
            each.outcome == "refused"
            or (each.outcome == "unknown" and self.outcomes[at:][:1] == ["verified"])
            for at, each in self.writes.items()
        )
        is_short = self.unverified or is_refuted or self.has_failed or self.has_bad_row
        return is_whole and "verified" in self.outcomes and not is_short

    @property
    def has_failed(self) -> bool:
        """Whether the run has ended at a step that states a failure."""
        logic = None if self.ended_at is None else self.specs[self.ended_at].logic
        return logic is not None and logic.is_failure

    @property
    def has_bad_row(self) -> bool:
        fine = ("done", "gone") if self.ended_at is None else ("done", "gone", "waiting")
        return any(row.outcome not in fine for loop in (self.loops or {}).values() for row in loop.rows)

    @property
    def all_writes(self) -> dict[int, Write]:
        """The outcome of each write. In a loop, that is its worst for any row."""
        return worst_writes(self.loop.writes, self.writes) if self.loop else self.writes

    @property
    def last_write(self) -> Write | None:
        return self.writes[max(self.writes)] if self.writes else None

    @property
    def may_have_written(self) -> bool:
        rows = (row for loop in (self.loops or {}).values() if loop.writes for row in loop.rows)
        has_done_a_row = any(each.outcome == "done" for each in rows)
        return has_done_a_row or any(each.outcome != "refused" for each in self.all_writes.values())

    @property
    def is_piloted(self) -> bool:
        return self.status == "running" and self.pilot is not None and self.pilot.status == "on"

    @property
    def unverified(self) -> list[int]:
        """The steps that the autopilot performed, with nothing to show that they worked."""
        tried = self.pilot.tries if self.pilot else {}
        unchecked = (at for at, outcome in enumerate(self.outcomes) if outcome == "unchecked")
        return [at for at in unchecked if tried.get(at) and self.specs[at].action not in GESTURES]

    def end_step(self, outcome: Outcome) -> "State":
        status = "completed" if self.index + 1 == len(self.specs) and not self.row_end else "running"
        return self.replace(outcomes=[*self.outcomes, outcome], status=status)
