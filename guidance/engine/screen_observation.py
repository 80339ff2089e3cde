"""What perception found on one screen, as the engine is told it."""

from typing import Literal

from pydantic import Field

from core.conditions.evaluation import Verdict
from core.documents import Document
from core.messages import Text
from core.protocol.run_view import CandidateView
from core.resolver import Status
from core.screen.geometry import Rect
from core.screen.targets import Method
from guidance.engine.autopilot_state import ActionPlan
from guidance.engine.logic_state import Finding
from guidance.engine.write_state import EffectsVerdict

Way = Literal["exact", "found", "chosen", "pointed"]
"""How a control was identified. `found` means by weaker evidence than `exact`."""


class Value(Document):
    """The value of an input or a variable."""

    key: str
    value: str
    step: int | None = None
    """The index of the step in which it was learnt, or None if the run was started with it."""
    is_read: bool = False
    """Whether it was on the screen before the step was done."""
    ref: str | None = None
    """The field that it was entered in."""
    text: str | None = None
    """The plain text of a composed value, whose `value` is Markdown."""


class Choice(Document):
    """The step's control for one of the records that the person may mean."""

    ref: str
    text: str


class Drop(Document):
    """Where a drag has to end."""

    ref: str
    area: Rect


class Evidence(Document):
    method: Method
    confidence: float


class Moved(Document):
    """A moved page's address patterns: the recorded one and the current one."""

    old: str
    new: str


class Blocker(Document):
    kind: Literal["login", "dialog", "disabled"]
    words: Text


class Rejection(Document):
    """A page's complaint about a form that was sent."""

    words: str = ""
    fields: list[str] = []
    """The refs of the fields to correct."""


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
    """How a control in a desktop app was found."""
    reason: Text | None = None
    way: Way = "exact"
    changes: list[Text] = []
    candidates: list[CandidateView] = []
    undone: int | None = None
    """The first of the entry steps just before this one whose field has lost its value."""
    errors: list[str] = []
    """Error messages that are new since the person acted."""
    choices: list[Choice] = []
    page: str = ""
    """A digest of the path and open dialogs. Advice lasts while it stays the same."""
    blocker: Blocker | None = Field(default=None, alias="hindrance")
    is_another_record: bool = False
    lacks_record: bool = False
    """Whether the controls are there, but none for the wanted record. That is not the step's fault."""
    looks_done: bool = False
    """Whether a screenshot shows the result: the only evidence from a client that reports no actions."""
    values: list[Value] = []
    ahead: list["ScreenObservation"] = []
    """For an optional step, observations of the following steps up to the next required one."""
    order: ActionPlan | None = None
    moved: Moved | None = None
    is_observed: bool | None = None
    """Whether the client reports effects."""
    effects: EffectsVerdict | None = None
    listed: int | None = None
    """How many records the list has, if the run is to remove one."""
    is_filled: bool | None = None
    """Whether the step's field already holds a value that would do."""
    rejection: Rejection | None = None
    shows_nothing: bool | None = None
    """Whether the step only reads, and changed nothing in the recording. There is nothing to wait for."""
    finding: Finding | None = None

    @property
    def is_on_page(self) -> bool:
        return all(verdict.holds for verdict in self.preconditions)
