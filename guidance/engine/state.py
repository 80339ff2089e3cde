"""What the engine knows, what it is told, and what it answers."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from core.documents import Document
from core.protocol.messages import Button, Phase, RunStatus
from core.screen.checks import Verdict
from core.screen.events import EventType
from core.screen.geometry import Point, Rect
from core.screen.resolver import Status

# Raised whenever the same observations could lead to other decisions.
ENGINE_VERSION = 1

Proof = Literal["action", "outcome", "state", "arrival"]
"""
What it takes, beside its checks holding, to believe that a step was done:

action   The person used the target. Cancel and Save may well lead to the same page.
outcome  That, or checks that only this step could have made true, such as the app's confirmation.
state    Being on the step's page. A box that is already ticked needs no click.
arrival  Nothing. Any way of getting to a page will do.
"""
Outcome = Literal["verified", "unchecked", "skipped"]


class Rule(Document):
    """All that the engine needs to know of a step."""

    action: EventType
    proof: Proof
    has_checks: bool
    has_target: bool = True
    key: str | None = None


class Use(Document):
    action: EventType
    ref: str


class Drop(Document):
    """Where a drag has to end."""

    ref: str
    area: Rect


class Attempt(Document):
    """How the current step is going."""

    phase: Phase = "looking"
    ref: str | None = None
    """The target, while it is found."""
    area: Rect | None = None
    """The same, for a target that is no element. Areas and points are in the document's CSS pixels."""
    drop: Drop | None = None
    acted: bool = False
    seen_undone: bool = False
    """The step's page has been seen with its checks not holding."""
    hint: str | None = None
    unmet: str | None = None
    """Why the checks did not hold on the last screen."""

    @property
    def is_found(self) -> bool:
        return self.ref is not None or self.area is not None


class State(Document):
    version: Literal[1] = 1
    rules: list[Rule]
    status: RunStatus = "running"
    outcomes: list[Outcome] = []
    attempt: Attempt = Attempt()
    entered: list[Use] = []
    """Fields that were filled ahead of their steps."""

    @property
    def index(self) -> int:
        return len(self.outcomes)


class Seen(Document):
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
    reason: str | None = None
    undone: int | None = None
    """The first of the entries just before this step that its field no longer holds."""
    errors: list[str] = []
    """Error messages that are new since the person acted."""


class Acted(Document):
    kind: Literal["acted"] = "acted"
    action: EventType
    ref: str | None = None
    label: str | None = None
    key: str | None = None
    point: Point | None = None
    drop: Point | None = None
    implied: bool = False


class Pressed(Document):
    kind: Literal["pressed"] = "pressed"
    button: Button
    step: int | None = None


class Tick(Document):
    """The time allowed for a step's checks has passed."""

    kind: Literal["tick"] = "tick"
    step: int


class Show(Document):
    kind: Literal["show"] = "show"
    step: int
    phase: Phase
    ref: str | None = None
    area: Rect | None = None
    hint: str | None = None


class Finish(Document):
    kind: Literal["finish"] = "finish"
    status: RunStatus


Observation = Annotated[Seen | Acted | Pressed | Tick, Field(discriminator="kind")]
Command = Show | Finish
read_observation = TypeAdapter[Observation](Observation).validate_python
