"""What the resolver answers."""

from enum import IntEnum
from typing import Literal

from core.documents import Document
from core.screen.geometry import Rect
from core.screen.targets import Method, Target

Status = Literal["found", "ambiguous", "missing"]

# The confidence that it takes to say "found", and to say so of a control that changes data.
SURE = 0.8
SURE_OF_A_CHANGE = 0.9
# If the candidates together have less than this, it is "missing".
PLAUSIBLE = 0.3


class Care(IntEnum):
    """How much a wrong answer would cost."""

    USUAL = 0
    WARY = 1
    """Its label speaks of a change, so it takes a higher confidence."""
    STRICT = 2
    """Using it may write. It must also say what it said, and be told from its twins."""


class Candidate(Document):
    index: int
    confidence: float
    reason: str = ""


class Resolution(Document):
    status: Status
    index: int | None = None
    """Into the screen's elements. None unless found."""
    rect_px: Rect | None = None
    confidence: float = 0
    """The chance that the first candidate is the target."""
    method: Method | None = None
    candidates: list[Candidate] = []
    """Best first."""
    reason: str
    changes: list[str] = []
    """How what was found differs from the target. Empty unless weaker evidence had to find it."""


def called(target: Target | None) -> str:
    return f"“{target.label}”" if target and target.label else "the control"
