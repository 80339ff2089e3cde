"""What the engine knows of a run that is done for someone."""

from typing import Literal

from core.documents import Document
from core.protocol.autopilot import Act, Approval, Handover
from core.screen.effects import Effect


class Subject(Document):
    """The record that the run has opened."""

    name: str
    neighbours: list[str] = []
    """Those that it was listed with."""


class Order(Document):
    """What would have to be done on one screen, or why only a person can."""

    act: Act | None = None
    handover: Handover | None = None
    approval: Approval | None = None
    """What to ask, if the act turns out to need it."""
    commits: bool = False
    """It writes, or is not known to read only."""
    changes_nothing: bool | None = None
    """Its field holds the value already."""
    is_needless: bool = False
    subject: Subject | None = None


class ActionAttempt(Document):
    """How doing the current step is going."""

    order: Order | None = None
    act: Act | None = None
    """The one whose result is awaited."""
    approved: str | None = None
    submits: bool = False
    """The client found that it sends a form."""
    withheld: int = 0
    is_done: bool = False
    is_unknown: bool = False
    is_overdue: bool = False
    handover: Handover | None = None
    """One that no later screen lifts."""

    @property
    def commits(self) -> bool:
        return self.submits or bool(self.order and self.order.commits)

    @property
    def has_begun(self) -> bool:
        return bool(self.act) or self.is_done or self.is_unknown

    @property
    def may_have_written(self) -> bool:
        return self.commits and (self.is_done or self.is_unknown)


class Held(Document):
    """Unsafe requests that the client holds back. The run does not move meanwhile."""

    requests: dict[int, list[Effect]]
    """By the step that caused them."""
    release: Act | None = None
    """The act that sends them, once that has been approved."""
    cause: str | None = None
    """The same act, while the app's answer is awaited."""
    handover: Handover | None = None
    """They will not be sent, or the app did not take them."""

    @property
    def step(self) -> int:
        return min(self.requests)

    @property
    def all(self) -> list[Effect]:
        return [each for own in self.requests.values() for each in own]


class Pilot(Document):
    status: Literal["needs_inputs", "on", "held", "off"] = "on"
    is_one_step: bool = False
    reason: str | None = None
    acts: int = 0
    tries: dict[int, int] = {}
    """By step, the acts that may have been performed. It outlives every attempt."""
    held: Held | None = None
    subject: Subject | None = None
