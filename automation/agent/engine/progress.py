"""Detection of loops and stalls. A task has no cap on steps, and goes on while its pages are new."""

from typing import Self

from core import limits
from core.documents import Document
from core.messages import say

CIRCLES = say("I’m going in circles. Tell me what to try, or do this part yourself.")
STALLED = say("I’m not getting any further. Tell me what to try, or do this part yourself.")
# A longer loop than this is left to the token budget.
REMEMBERED = 300


class Progress(Document):
    pages: list[str] = []
    """The fingerprints of the pages on which a call was made."""
    moves: list[str] = []
    """A digest of each call together with its page."""
    idle: int = 0
    """Calls since the last page that was new."""

    def with_call(self, page: str, move: str) -> Self:
        is_new = page not in self.pages
        return self.replace(
            pages=[*self.pages, page][-REMEMBERED:] if is_new else self.pages,
            moves=[*self.moves, move][-REMEMBERED:],
            idle=0 if is_new else self.idle + 1,
        )

    @property
    def repeats(self) -> int:
        """How often the last call has been made on the same page."""
        return self.moves.count(self.moves[-1]) if self.moves else 0

    @property
    def dead_end(self) -> str | None:
        if self.repeats >= limits.AGENT_REPEATS:
            return CIRCLES
        return STALLED if self.idle >= limits.AGENT_IDLE_STEPS else None

    @property
    def warning(self) -> str | None:
        """A warning for the model, before the task is held."""
        if self.repeats > 1:
            return "You made your last call before, on the same page. Do something else."
        is_stalling = self.idle >= limits.AGENT_IDLE_STEPS // 2
        return "Your last calls have led to nothing new." if is_stalling else None
