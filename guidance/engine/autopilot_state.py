"""The autopilot's part of a run's state."""

from typing import Literal

from pydantic import Field

from core.documents import Document
from core.messages import Text
from core.protocol.autopilot import Act, Approval, Handover
from core.screen.effects import Effect


class OpenedRecord(Document):
    """The record that the run has opened."""

    name: str
    neighbours: list[str] = []
    """The names of the records that it was listed with."""


class ActionPlan(Document):
    """The plan for one step on one screen: the act to perform, or why the step is handed over."""

    act: Act | None = None
    handover: Handover | None = None
    approval: Approval | None = None
    """What to ask the person, if the act turns out to need approval."""
    commits: bool = False
    """Whether the act writes, or is not known to only read."""
    changes_nothing: bool | None = None
    """Whether the field already holds the value."""
    renamed: str | None = None
    """The control's label, if it differs from the recorded one by more than the record's name."""
    is_needless: bool = False
    record: OpenedRecord | None = Field(default=None, alias="subject")


class ActionAttempt(Document):
    """The autopilot's progress on the current step."""

    order: ActionPlan | None = None
    act: Act | None = None
    """The act whose result is awaited."""
    approved: str | None = None
    submits: bool = False
    """Whether the client found that the act submits a form."""
    withheld: int = 0
    is_done: bool = False
    is_unknown: bool = False
    is_overdue: bool = False
    handover: Handover | None = None
    """A handover that no later screen can cancel."""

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
    """The requests, by the index of the step that caused them."""
    release: Act | None = None
    """The approved act that sends the requests."""
    cause: str | None = None
    """The id of that act, while the app's answer is awaited."""
    handover: Handover | None = None
    """Set if the requests will not be sent, or if the app did not accept them."""

    @property
    def step(self) -> int:
        return min(self.requests)

    @property
    def all(self) -> list[Effect]:
        return [each for own in self.requests.values() for each in own]


class Pilot(Document):
    status: Literal["needs_inputs", "on", "held", "off"] = "on"
    is_one_step: bool = False
    reason: Text | None = None
    acts: int = 0
    tries: dict[int, int] = {}
    """How many acts may have been performed, by step. The count outlives each attempt."""
    held: Held | None = None
    record: OpenedRecord | None = Field(default=None, alias="subject")
