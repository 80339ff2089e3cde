"""What the engine knows."""

from collections.abc import Iterable
from typing import Literal

from core.conditions.evaluation import Verdict
from core.documents import Document
from core.effects.classifier import Access
from core.protocol.messages import Briefing, CandidateView, Phase, RunStatus, StepKind
from core.resolver import Status
from core.screen.effects import Effect, NativeDialog
from core.screen.events import GESTURES, EventType
from core.screen.geometry import Rect
from core.screen.targets import Method, Target
from guidance.engine.autopilot_state import ActionAttempt, Order, Pilot
from guidance.engine.write_state import Answer, EffectsVerdict, Write

# Raised whenever the same observations could lead to other decisions.
ENGINE_VERSION = 2
DISABLED = "It is disabled. The page may want something else first."
# The step of an input that was given once the run was under way.
GIVEN_LATER = -1
ANOTHER_RECORD = "This is not the record that you began with."

Proof = Literal["action", "outcome", "state", "arrival"]
"""
What it takes, beside its checks holding, to believe that a step was done:

action   The person used the target. Cancel and Save may well lead to the same page.
outcome  That, or checks that only this step could have made true, such as the app's confirmation.
state    Being on the step's page. A box that is already ticked needs no click.
arrival  Nothing. Any way of getting to a page will do.
"""
Outcome = Literal["verified", "unchecked", "skipped", "omitted", "assumed"]
"""
omitted  It was optional, or for another answer to a question. That leaves no gap.
assumed  The person joined the run after it.
"""
PickWay = Literal["chosen", "pointed"]
Way = Literal["exact", "found", "chosen", "pointed"]
"""How a control was come by. `found` is by weaker evidence."""
Move = Literal["wait", "retry", "go_back", "skip_ahead", "ask", "abort"]
TroubleKind = Literal["drifted", "chosen", "pointed", "missing", "unconfirmed", "moved"]


class StepSpec(Document):
    """All that the engine needs to know of a step."""

    kind: StepKind = "action"
    action: EventType
    proof: Proof
    has_checks: bool
    has_target: bool = True
    key: str | None = None
    is_optional: bool = False
    record: str | None = None
    """The key of the input that says which record's control it is."""
    reads_inputs: bool = False
    """What it writes refers to an input."""
    options: int = 0
    """How many answers a question has."""
    only_if: list[tuple[int, int]] = []
    """Questions by their index, each with the answer that this step is for."""
    access: Access | None = None
    """None for a step that is no action, and in the runs of engine 1."""
    awaits_effects: bool | None = None
    """It does not end before the app has answered, even if it only reads or a person does it."""
    learns: bool | None = None
    """It has no recorded effects."""

    @property
    def may_write(self) -> bool:
        return self.access in ("write", "unknown")

    @property
    def may_be_passed(self) -> bool:
        """Pointing serves only to show the next step's control, which may be there without."""
        return self.is_optional or self.kind == "note" or self.action == "hover"


class Value(Document):
    """Of an input or a variable."""

    key: str
    value: str
    step: int | None = None
    """Where it was learnt. None if the run was started with it."""
    is_read: bool = False
    """It was on the screen before the step was done."""
    ref: str | None = None
    """The field that it was entered in."""
    text: str | None = None
    """Of a composed value, which is Markdown: the same as plain text."""


class Choice(Document):
    """The step's control for one of the records that the person may mean."""

    ref: str
    text: str


class Use(Document):
    action: EventType
    ref: str
    cause: str | None = None


class Drop(Document):
    """Where a drag has to end."""

    ref: str
    area: Rect


class Pick(Document):
    """A person's word on which control is meant."""

    way: PickWay
    target: Target
    place: int = 0
    among: int = 1
    """It was the one at `place` among this many twins."""

    @property
    def ref(self) -> str | None:
        return self.target.element.ref if self.target.element else None


class Match(Document):
    way: Way
    ref: str | None = None
    changes: list[str] = []


class Evidence(Document):
    method: Method
    confidence: float


class Issue(Document):
    kind: TroubleKind
    reason: str = ""


class Moved(Document):
    """Patterns of a page's address: as it was recorded, and as it is."""

    old: str
    new: str


class Blocker(Document):
    kind: Literal["login", "dialog", "disabled"]
    words: str


class Advice(Document):
    move: Move
    step: int | None = None
    """Where to go back or skip ahead to."""
    reason: str


class ScreenObservation(Document):
    kind: Literal["seen"] = "seen"
    step: int
    preconditions: list[Verdict] = []
    success: list[Verdict] = []
    target: Status | Literal["unread"] | None = None
    """None for a step that has no target. `unread` if only a screenshot could show it."""
    ref: str | None = None
    area: Rect | None = None
    drop: Drop | None = None
    confidence: float | None = None
    evidence: Evidence | None = None
    """By which a control in a desktop app was found."""
    reason: str | None = None
    way: Way = "exact"
    changes: list[str] = []
    candidates: list[CandidateView] = []
    undone: int | None = None
    """The first of the entries just before this step that its field no longer holds."""
    errors: list[str] = []
    """Error messages that are new since the person acted."""
    choices: list[Choice] = []
    page: str = ""
    """A digest that tells this screen from one that would need other advice."""
    hindrance: Blocker | None = None
    is_another_record: bool = False
    lacks_record: bool = False
    """The step's controls are there, but not for the record that is meant. That is no fault of the step's."""
    looks_done: bool = False
    """Pixels show its result. That is all there is to go by with a client that reports no actions."""
    values: list[Value] = []
    ahead: list["ScreenObservation"] = []
    """After an optional step, those up to the next one that is not."""
    order: Order | None = None
    moved: Moved | None = None
    is_observed: bool | None = None
    """The client reports effects."""
    effects: EffectsVerdict | None = None
    listed: int | None = None
    """How many records the list has, if the run is to take one off it."""

    @property
    def is_on_page(self) -> bool:
        return all(verdict.holds for verdict in self.preconditions)


class Attempt(Document):
    """How the current step is going."""

    phase: Phase = "looking"
    ref: str | None = None
    """The target, while it is found."""
    area: Rect | None = None
    """The same, for a target that is no element. Areas and points are in the document's CSS pixels."""
    evidence: Evidence | None = None
    drop: Drop | None = None
    choices: list[Choice] = []
    ahead: list[ScreenObservation] = []
    acted: bool = False
    seen_undone: bool = False
    """The step's page has been seen with its checks not holding."""
    hint: str | None = None
    unmet: str | None = None
    """Why the checks did not hold on the last screen."""
    on_page: bool = False
    was_on_page: bool = False
    match: Match | None = None
    """How the control was last come by, even if it has gone since."""
    used: Match | None = None
    """The same, at the action that counts."""
    candidates: list[CandidateView] = []
    rankings: int = 0
    """How often a model has been asked to rank them."""
    pointing: bool = False
    pick: Pick | None = None
    described: Target | None = None
    obstacle: Issue | None = None
    """What stood in the way on the last screen. It is trouble once it has lasted."""
    trouble: Issue | None = None
    page: str = ""
    tries: int = 0
    is_stuck: bool = False
    consulted: int = 0
    """How often the recovery adviser has been asked."""
    advice: Advice | None = None
    has_hesitated: bool = False
    is_hurried: bool = False
    """The person has gone on to a later step, whose action is to be told again once this one is written."""
    briefing: Briefing | None = None
    effort: ActionAttempt = ActionAttempt()
    answer: Answer | None = None

    def trying(self, **changes: object) -> "Attempt":
        return self.replace(effort=self.effort.replace(**changes))

    @property
    def is_found(self) -> bool:
        return self.ref is not None or self.area is not None

    @property
    def is_away(self) -> bool:
        """A form may close and open again at one address, which only a long loss of its control shows."""
        is_gone = self.phase == "lost" and self.effort.is_overdue and not self.effort.is_unknown
        return (self.phase in ("elsewhere", "blocked") or is_gone) and not self.acted

    @property
    def has_drifted(self) -> bool:
        return self.ref is not None and self.match is not None and self.match.way != "exact"

    @property
    def is_in_doubt(self) -> bool:
        """Whether a person may say which control is meant. One that went when it was used is not lost."""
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
    rules: list[StepSpec]
    status: RunStatus = "running"
    outcomes: list[Outcome] = []
    attempt: Attempt = Attempt()
    entered: list[Use] = []
    """Fields that were filled ahead of their steps."""
    has_gap: bool = False
    """A step was skipped without being done."""
    values: list[Value] = []
    is_paused: bool = False
    reviewed: list[Outcome] = []
    """The outcomes of the steps that the person has gone back over, from the open one on."""
    answers: dict[int, int] = {}
    """By the index of their question."""
    joined_at: int = 0
    moved: list[Moved] = []
    pilot: Pilot | None = None
    writes: dict[int, Write] = {}
    """By step. It outlives going back, since the app's data does."""
    causes: dict[str, int] = {}
    """By the id of an action or act, the step that it did."""
    unjudged: list[int] = []
    """The steps that did not wait for their effects, which are judged when they come."""
    observed: dict[int, list[Effect]] = {}
    """The effects of the steps that have no recorded ones."""
    dialogs: dict[int, NativeDialog] = {}
    """The browser's dialogs that those steps opened."""
    listed: int = 0
    """How many records the list had from which a write is to take one."""

    @property
    def at_the_start(self) -> "State":
        given = [each for each in self.values if each.step is None]
        return State(rules=self.rules, values=given, joined_at=self.joined_at).past_what_is_not_due()

    def back_at(self, step: int) -> "State":
        """What was written since is written again, from what is known by then."""
        values = [each for each in self.values if each.text is None or (each.step or 0) < step]
        return self.replace(outcomes=self.outcomes[:step], values=values, attempt=Attempt(), entered=[])

    def applies(self, step: int) -> bool:
        return all(self.answers.get(question) == option for question, option in self.rules[step].only_if)

    def is_assumed(self, step: int) -> bool:
        """Someone who joins has done the actions so far, but has not read the notes between them."""
        return step < self.joined_at and self.rules[step].kind == "action" and self.applies(step)

    def past_what_is_not_due(self) -> "State":
        """Past the next steps that are for other answers, or from before the person joined."""
        state = self
        while (at := state.index) < len(self.rules) and (self.is_assumed(at) or not self.applies(at)):
            outcome = "assumed" if self.is_assumed(at) else "omitted"
            state = state.replace(outcomes=[*state.outcomes, outcome], reviewed=state.reviewed[1:])
        return state.replace(status="completed") if state.index == len(self.rules) else state

    @property
    def known(self) -> dict[str, str]:
        """What the open step has to keep to. What is entered in it is the person's to choose."""
        return {
            each.key: each.value
            for each in self.values
            if each.step is None or each.step < self.index + each.is_read
        }

    @property
    def spoken(self) -> dict[str, str]:
        """The same, with no Markdown."""
        return self.known | {each.key: each.text for each in self.values if each.text is not None}

    def knowing(self, values: Iterable[Value]) -> "State":
        """What the run was started with stays."""
        given = [each for each in self.values if each.step is None]
        return self.replace(
            values=list({each.key: each for each in (*self.values, *values, *given)}.values())
        )

    @property
    def index(self) -> int:
        return len(self.outcomes)

    @property
    def is_verified(self) -> bool:
        is_whole = self.status == "completed" and {"skipped", "assumed"}.isdisjoint(self.outcomes)
        is_refuted = any(
            each.outcome == "refused"
            or (each.outcome == "unknown" and self.outcomes[at:][:1] == ["verified"])
            for at, each in self.writes.items()
        )
        return is_whole and "verified" in self.outcomes and not (self.unverified or is_refuted)

    @property
    def last_write(self) -> Write | None:
        return self.writes[max(self.writes)] if self.writes else None

    @property
    def may_have_written(self) -> bool:
        return any(each.outcome != "refused" for each in self.writes.values())

    @property
    def is_piloted(self) -> bool:
        return self.status == "running" and self.pilot is not None and self.pilot.status == "on"

    @property
    def unverified(self) -> list[int]:
        """The steps that were done for someone, with nothing to show that they worked."""
        tried = self.pilot.tries if self.pilot else {}
        return [
            at
            for at, outcome in enumerate(self.outcomes)
            if outcome == "unchecked" and tried.get(at) and self.rules[at].action not in GESTURES
        ]

    def ending_step(self, outcome: Outcome) -> "State":
        outcomes = [*self.outcomes, outcome]
        return self.replace(
            outcomes=outcomes, status="completed" if len(outcomes) == len(self.rules) else "running"
        )
