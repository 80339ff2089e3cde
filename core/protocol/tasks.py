"""What a client is shown of a task that the agent is doing."""

from typing import Literal
from uuid import UUID

from core.documents import Document

TaskOutcome = Literal["done", "withheld", "failed", "unknown", "declined", "handed"]


class Conclusion(Document):
    words: str
    """The model's own account."""
    evidence: str | None = None
    """What the server has found to bear it out. Without this, the task is unverified."""
    doubt: str | None = None
    """Why there is none."""


class Subtask(Document):
    words: str
    status: Literal["done", "open", "ahead"]


class TaskStepView(Document):
    number: int
    by: Literal["agent", "person"]
    words: str
    thought: str = ""
    outcome: TaskOutcome
    effect: str = ""


class TaskView(Document):
    plan: list[Subtask] = []
    steps: list[TaskStepView] = []
    """The last ten."""
    thought: str = ""
    """Behind the step that is under way."""
    awaits_answer: bool = False
    run: UUID | None = None
    """Of the published procedure that is being done for it. The view's step is then that run's."""
    procedure: str | None = None
    """Its title."""
    writes: int = 0
    """How many of its steps have changed data, or may have."""
    conclusion: Conclusion | None = None
    can_be_saved: bool = False
