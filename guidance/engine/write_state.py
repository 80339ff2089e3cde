"""The part of a run's state that holds the app's answers and the outcome of each write."""

from pydantic import Field

from core.documents import Document
from core.effects.outcomes import WriteOutcome, WriteProblem
from core.screen.effects import Effect


class Answer(Document):
    """What the app did in answer to the current step."""

    cause: str
    """The id of the action or act. Empty if the step was done by an action that was not reported."""
    is_pending: bool = True
    effects: list[Effect] | None = None
    """None while they are pending, or if the client has lost them."""


class EffectsVerdict(Document):
    failure: WriteProblem | None = Field(default=None, alias="objection")
    is_conclusive: bool = False
    """Whether the answer proves that the step worked, even if the page shows nothing."""
    may_have_written: bool = False


class Write(Document):
    outcome: WriteOutcome
    reason: str = ""
