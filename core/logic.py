"""The settings of the steps that Stepmark does itself: to decide, wait, repeat, read, send and end."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from core import limits
from core.documents import Document
from core.screen.elements import Text

LogicKind = Literal["decide", "wait", "repeat", "read", "webhook", "end"]
LOGIC_KINDS = frozenset(get_args(LogicKind))
Test = Literal["control", "text", "row", "empty", "equals", "exceeds", "given"]
"""
control  The step's target is on the page.
text     The page shows a text.
row      The target's list has a row with a cell that is a text, on any of its pages.
empty    The target's list has no rows.
equals   A value is the same as another.
exceeds  A number is greater, or a date later, than another.
given    An input has a value, and that is not “no”.
"""
LIST_TESTS = frozenset({"row", "empty"})
VALUE_TESTS = frozenset({"equals", "exceeds", "given"})
# The answers that later steps depend on. Yes is the first.
DECISION, EACH_ROW = ["Yes", "No"], "Each"


class Logic(Document):
    test: Test | None = None
    text: Text = ""
    """What the test looks for or compares with, unless that is the last of the step's operands."""
    is_negated: bool = False
    """Wait until the test fails."""
    seconds: Annotated[int, Field(ge=1, le=limits.WAIT_SECONDS)] = 60
    reloads: bool = False
    """Load the page again while waiting."""
    bound: Annotated[int, Field(ge=1, le=limits.LOOP_ROWS)] = limits.LOOP_ROWS // 2
    """The most rows that a loop takes. With more, it does none."""
    is_one_page: bool = False
    """Leave the list's other pages alone."""
    is_failure: bool = False
    """Whether the run has failed, if it ends at this step."""
