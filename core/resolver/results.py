"""The resolver's result, and the confidence that each status needs."""

from enum import IntEnum
from typing import Literal

from core.documents import Document, Words
from core.language.sentences import in_quotes
from core.messages import say
from core.screen.geometry import Rect
from core.screen.targets import Method, Target

Status = Literal["found", "ambiguous", "missing"]

# The confidence needed for "found": in general, and for a control that may write.
SURE = 0.8
SURE_FOR_A_WRITE = 0.9
# If the candidates together have less than this, it is "missing".
PLAUSIBLE = 0.3


class Caution(IntEnum):
    """How cautious the resolver is, according to what a wrong match would cost."""

    USUAL = 0
    WARY = 1
    """The label suggests a write, so a match needs a higher confidence."""
    STRICT = 2
    """The step may write. A match must also have the recorded label, and be distinct from its twins."""


class Candidate(Document):
    index: int
    confidence: float
    reason: Words = ""


class Resolution(Document):
    status: Status
    index: int | None = None
    """The index in the screen's elements. Only present if the status is `found`."""
    rect_px: Rect | None = None
    confidence: float = 0
    """The chance that the first candidate is the target."""
    method: Method | None = None
    candidates: list[Candidate] = []
    """The possible matches, best first."""
    reason: Words
    changes: list[Words] = []
    """How the found element differs from the target. Empty unless weaker evidence was needed to find it."""


def target_name(target: Target | None) -> str:
    """Return the target's label in quotes, or "the control", for use in a sentence."""
    return in_quotes(target.label) if target and target.label else say("the control")


def subject_name(target: Target | None) -> str:
    """Return the target's name for the start of a sentence."""
    return in_quotes(target.label) if target and target.label else say("The control")
