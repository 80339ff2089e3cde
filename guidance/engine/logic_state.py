"""The part of a run's state that holds its loops, its way through a list, and the rows that it has read."""

from typing import Literal

from core.documents import Document
from core.messages import Text
from core.screen.elements import Element
from guidance.engine.write_state import Write

Outcome = Literal["verified", "unchecked", "skipped", "omitted", "assumed"]
"""
omitted  The step was optional, for another answer to a question, or a link that the person did not need.
assumed  The person joined the run after the step.
"""
RowOutcome = Literal["waiting", "done", "gone", "skipped", "refused", "unknown"]
"""`gone` means that the row had left the list before its turn."""


Option = Literal["yes", "no", "go_on", "leave_out", "no_more", "try_again"]
"""An answer that a step with logic may offer."""


class SeenRow(Document):
    cells: list[str]
    name: str = ""
    """The record's name, by which a loop's steps find it."""
    identity: str = ""
    """A digest of what tells the record from a namesake."""
    top: int = 0


class ListView(Document):
    """What one screen shows of a step's list."""

    digest: str = ""
    xpath: str = ""
    selector: str = ""
    header: list[str] = []
    rows: list[SeenRow] = []
    """Empty once a loop has its rows, so that the log does not repeat them."""
    has_rows: bool = False
    """Whether it has any, be they only such as lack the control that a loop uses."""
    found: int | None = None
    """The index of the first of the loop's waiting rows that is on this page."""
    has_known_row: bool = False
    namesake: int | None = None
    """The index of a waiting row whose name or link is on this page, though the row itself is not."""
    next: Element | None = None
    is_next_certain: bool = False
    is_next_pointed: bool = False
    is_scrolled: bool = False
    can_scroll: bool = False


class Finding(Document):
    """What perception found for a step that Stepmark does itself."""

    url: str = ""
    document: str = ""
    is_quiet: bool = False
    holds: bool | None = None
    """The answer to the step's test, if the page or the values give a clear one."""
    reason: Text = ""
    doubt: Text | None = None
    """Why the page gives no clear answer."""
    listed: ListView | None = None


class Move(Document):
    """A way to more of a list, and the screen from which it was taken."""

    kind: Literal["next", "open", "down", "top"]
    url: str = ""
    start: Finding


class Table(Document):
    header: list[str] = []
    rows: list[list[str]] = []


class Walk(Document):
    """A step's way through a list's pages."""

    url: str
    """The address of the first page."""
    document: str = ""
    header: list[str] = []
    rows: list[SeenRow] = []
    has_rows: bool = False
    selector: str = ""
    page_start: int = 0
    """The index of the first row from the present page."""
    pages: int = 1
    moves: int = 0
    move: Move | None = None
    is_from_top: bool = False
    is_from_start: bool = False
    has_jumped: bool = False
    has_known_row: bool = False
    namesake: int | None = None
    problem: Text | None = None


class Row(Document):
    name: str
    identity: str = ""
    summary: str = ""
    outcome: RowOutcome = "waiting"
    reason: Text = ""


class Loop(Document):
    step: int
    rows: list[Row]
    url: str
    """The address at which it began."""
    last_url: str = ""
    """The address at which the last row was found."""
    selector: str = ""
    """A selector for the list's rows, by which a client knows the last one that is left."""
    pages: int = 1
    current: int | None = None
    has_returned: bool = False
    """Whether the list has been found again after a row was done."""
    covered: list[str] | None = None
    """The writes that have been approved for all rows."""
    outcomes: list[Outcome] = []
    """The worst outcome of each of its steps, over the rows that have ended."""
    writes: dict[int, Write] = {}
    """Likewise, the worst outcome of each write."""
    is_over: bool = False

    @property
    def row(self) -> Row | None:
        return None if self.current is None else self.rows[self.current]

    @property
    def waiting(self) -> list[int]:
        return [at for at, each in enumerate(self.rows) if each.outcome == "waiting"]

    def with_row(self, at: int, **changes: object) -> "Loop":
        return self.replace(rows=[*self.rows[:at], self.rows[at].replace(**changes), *self.rows[at + 1 :]])
