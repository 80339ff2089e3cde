"""What the engine knows of the app's answers, and of what came of each write."""

from core.documents import Document
from core.effects.outcomes import Objection, WriteOutcome
from core.screen.effects import Effect


class Answer(Document):
    """What the app did in answer to the open step."""

    cause: str
    """The id of the action or act. Empty if the step was done by an action that was not seen."""
    is_pending: bool = True
    effects: list[Effect] | None = None
    """None while they are pending, or if the client has lost them."""


class EffectsVerdict(Document):
    objection: Objection | None = None
    is_conclusive: bool = False
    """The answer shows that the step worked, even if the page shows nothing."""
    may_have_written: bool = False


class Write(Document):
    outcome: WriteOutcome
    reason: str = ""
