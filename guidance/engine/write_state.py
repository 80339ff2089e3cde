"""The part of a run's state that holds the app's answers and the outcome of each write."""

from pydantic import Field

from core.documents import Document
from core.effects.outcomes import WriteOutcome, WriteProblem
from core.messages import Text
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
    reason: Text = ""


def worst_writes(*writes: dict[int, Write]) -> dict[int, Write]:
    """Merge outcomes by step. One that may have been saved is the worst, since nobody may repeat it."""
    ranks = {"verified": 0, "refused": 1, "unknown": 2}
    pairs = (pair for each in writes for pair in each.items())
    return dict(sorted(pairs, key=lambda pair: ranks[pair[1].outcome]))
