"""
One pure function that finds a recorded control again. docs/internals/resolver.md says how.

stages      which part of the bundle is tried on which elements
shortlist   the few elements that deserve a close look; wrappers joins those that are one control
signals     how alike two elements are; weighing turns that into odds, and ranking into chances
objections  differences that rule a candidate out; meaning and vocabulary read the labels
relabelling for a control that may write: its text is the recorded one, by labels, unless translation vouches
twins       for a control that may write: something other than its position tells it from those like it
presuming   the only control with the target's name; lookalikes learns its namesakes from the recording
"""

from core.resolver.lookalikes import with_lookalikes
from core.resolver.results import Candidate, Resolution, Status, called
from core.resolver.search import find_element, says_it_writes, says_the_same

__all__ = [
    "Candidate",
    "Resolution",
    "Status",
    "called",
    "find_element",
    "says_it_writes",
    "says_the_same",
    "with_lookalikes",
]
