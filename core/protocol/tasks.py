"""What a client is shown of a task that the agent is doing."""

from typing import Literal
from uuid import UUID

from core.documents import Document, StoredWords, Words

TaskOutcome = Literal["done", "withheld", "failed", "unknown", "declined", "handed"]


class Conclusion(Document):
    words: StoredWords
    """The model's own account."""
    evidence: StoredWords | None = None
    """The server's evidence that the task is done. Without it, the task is unverified."""
    doubt: StoredWords | None = None
    """Why there is no evidence."""


class Subtask(Document):
    words: Words
    status: Literal["done", "open", "ahead"]


class TaskStepView(Document):
    number: int
    by: Literal["agent", "person"]
    words: Words
    thought: str = ""
    outcome: TaskOutcome
    effect: Words = ""


class TaskView(Document):
    plan: list[Subtask] = []
    steps: list[TaskStepView] = []
    """The last ten steps."""
    thought: str = ""
    """The model's reasoning for the current step."""
    awaits_answer: bool = False
    run: UUID | None = None
    """The run of a published procedure that the agent has started. The view's step is then that run's."""
    procedure: str | None = None
    """That procedure's title."""
    writes: int = 0
    """How many of the task's steps have changed data, or may have."""
    conclusion: Conclusion | None = None
    can_be_saved: bool = False
