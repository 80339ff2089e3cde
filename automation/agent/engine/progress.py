"""There is no cap on steps. A task goes on for as long as its pages are new."""

from typing import Self

from core import limits
from core.documents import Document

CIRCLES = "I’m going in circles. Tell me what to try, or do this part yourself."
STALLED = "I’m not getting any further. Tell me what to try, or do this part yourself."
# A longer circle than this is left to the token budget.
REMEMBERED = 300


class Progress(Document):
    pages: list[str] = []
    """The fingerprints of those on which a call was made."""
    moves: list[str] = []
    """Of each call together with its page."""
    idle: int = 0
    """Calls since the last page that was new."""

    def after(self, page: str, move: str) -> Self:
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
        """For the model, while it can still turn round."""
        if self.repeats > 1:
            return "You made your last call before, on the same page. Do something else."
        return (
            "Your last calls have led to nothing new." if self.idle >= limits.AGENT_IDLE_STEPS // 2 else None
        )
