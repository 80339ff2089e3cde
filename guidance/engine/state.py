"""What the engine knows, what it is told, and what it answers."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from core.documents import Document
from core.protocol.messages import Button, Phase, RunStatus
from core.screen.checks import Verdict
from core.screen.events import EventType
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
    key: str | None = None


class Use(Document):
    action: EventType
    ref: str


class Attempt(Document):
    """How the current step is going."""

    phase: Phase = "looking"
    ref: str | None = None
    """The target, while it is found."""
    acted: bool = False
    seen_undone: bool = False
    """The step's page has been seen with its checks not holding."""
    hint: str | None = None
    unmet: str | None = None
    """Why the checks did not hold on the last screen."""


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
    target: Status | None = None
    """None for a step that has no target."""
    ref: str | None = None
    confidence: float | None = None
    reason: str | None = None
    errors: list[str] = []
    """Error messages that are new since the person acted."""


class Acted(Document):
    kind: Literal["acted"] = "acted"
    action: EventType
    ref: str | None = None
    label: str | None = None
    key: str | None = None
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
    hint: str | None = None


class Finish(Document):
    kind: Literal["finish"] = "finish"
    status: RunStatus


Observation = Annotated[Seen | Acted | Pressed | Tick, Field(discriminator="kind")]
Command = Show | Finish
read_observation = TypeAdapter[Observation](Observation).validate_python
