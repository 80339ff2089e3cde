"""The view of a run, which the server sends in answer to each message."""

from typing import Literal
from uuid import UUID

from core.documents import Document, StoredWords, Words
from core.logic import LogicKind
from core.protocol.autopilot import AwaitedEffects, BlurredPart, PilotView, WriteView
from core.protocol.formatted import Formatted
from core.protocol.tasks import TaskView
from core.screen.elements import Element
from core.screen.events import EventType
from core.screen.geometry import Rect
from core.screen.targets import Container, Method

StepKind = Literal["action", "note", "manual", "question", "compose", LogicKind]
Phase = Literal["looking", "ready", "checking", "lost", "elsewhere", "blocked"]
RunStatus = Literal["running", "completed", "stopped"]


class CandidateView(Document):
    number: int
    """The number to show, which stays the same when the list is ranked again."""
    ref: str
    label: str
    nearby: str = ""
    """Nearby text that distinguishes this candidate from the others."""
    suggested: bool = False
    """A model has ranked this candidate first."""


class RecordedPicture(Document):
    path: str
    """The path of the step's screenshot on the server. Fetching it needs the token."""
    view: Rect
    """The part to show, in the image's pixels."""
    marker: Rect | None = None


class Briefing(Document):
    """An adviser's explanation of a step."""

    instruction: StoredWords
    hints: list[StoredWords] = []
    seconds: int
    """How long the step is likely to take."""


class Location(Document):
    """Where a step's control is in a desktop app, as its window stood in the last screen."""

    rect_px: Rect
    """In global physical pixels."""
    confidence: float
    method: Method


class StepView(Document):
    number: int
    kind: StepKind = "action"
    """A step that is not an `action` ends with the button `confirm`. The server does a `compose` step itself,
    and waits for that button only while its phase is `ready`. It does the kinds from `decide` on itself too,
    and gives `options` if it needs the person."""
    options: list[Words] = []
    """The answers to offer."""
    seconds: int | None = None
    """How long the step may go on waiting."""
    instruction: Words
    formatted: list[Formatted] | None = None
    """The instruction with its formatting, if it has any."""
    example: str | None = None
    value: str | None = None
    """The value to enter, if the run has one."""
    output: str | None = None
    """The path of the composed output that `value` comes from."""
    optional: bool = False
    """The person may leave the step out, by skipping it or by using the next step's control."""
    phase: Phase
    highlight: str | None = None
    """The ref of the element to highlight."""
    area: Rect | None = None
    """The region to highlight, in the document's CSS pixels, if the control is not an element."""
    app: str | None = None
    """The desktop app in which the step is done. No web page needs reporting until it is done."""
    location: Location | None = None
    destination: str | None = None
    """The ref of the element that a drag is to end on."""
    action: EventType
    key: str | None = None
    """The key to press."""
    look_in: Container | None = None
    """The list to scroll, when the control is missing and scrolling may reveal it."""
    seek_row: str | None = None
    """The name of a row that is missing. Scroll through any list that draws only the rows in view."""
    can_keep: bool | None = None
    """The field already holds a value, and the button `confirm` keeps it."""
    wants_screenshot: bool = False
    hint: Words | None = None
    briefing: Briefing | None = None
    """Extra explanation for a person who hesitates."""
    advice: Words | None = None
    advised_step: int | None = None
    """The step that `follow` goes to."""
    is_reviewed: bool = False
    """The person has gone back to this step, and `forward` leaves it as it was."""
    go_to: str | None = None
    """The address at which the step can be done, if not the current page."""
    candidates: list[CandidateView] = []
    """The controls to choose from, likeliest first."""
    can_point: bool = False
    pointing: bool = False
    """The next click says which control is meant, and must not reach the page."""
    picked: bool = False
    """The person has chosen or pointed at a control, and may take that back."""
    recorded: RecordedPicture | None = None
    """The recorded screenshot, sent when the control is ambiguous or missing."""
    describe: str | None = None
    """The ref of a control to describe and photograph before it is used."""
    blurred: list[BlurredPart] | None = None
    """The parts to paint over in the screenshot for `describe`."""


class StepSummary(Document):
    """A step in the list of all of a run's steps."""

    number: int
    instruction: str
    status: Literal["done", "passed", "open", "later"]


class OutputView(Document):
    """A text that a compose step has produced."""

    step: int
    path: str
    label: str
    markdown: str
    text: str
    html: str


class PageQuery(Document):
    """What each screen has to say in its `reading`."""

    step: int
    turn: int
    wants_quiet: bool = False
    """Report the screen again once it is quiet."""
    wants_lists: bool = False
    """Report the page's tables, and the lists that the next two fields lead to."""
    rows: str | None = None
    """A selector for the rows of a list."""
    control: Element | None = None
    """A control that each row of a list has."""
    sought: str | None = None
    """Report a cell that is this text as it is, even if it would be masked."""
    scroll: Literal["down", "top"] | None = None
    """Scroll the list at `xpath`, once for each `turn`."""
    xpath: str | None = None


class LoopView(Document):
    number: int
    """The open row's number, from 1."""
    total: int
    name: str


class RunView(Document):
    """Everything that a client shows of a run. A view replaces any with a lower revision."""

    type: Literal["run.view"]
    reply_to: str | None = None
    execution: UUID
    revision: int
    status: RunStatus
    title: str
    total: int
    skipped: int
    paused: bool = False
    """Report nothing until `resume`."""
    start_url: str | None = None
    starts_on_a_record: bool = False
    """The run is about whichever record the person has open. `start_url` is for when they have none."""
    origins: list[str]
    """Report from pages on these origins and no others."""
    apps: list[str] = []
    """The desktop apps that the run has steps in."""
    seek: list[Element] = []
    """Elements to report although nothing marks them as controls, so that a scan would miss them. An entry
    with only `text` matches any element with that text."""
    secret_fields: list[Element] | None = None
    """Treat a field with one of these refs, names or labels as a password field."""
    wants_text: bool = False
    """Report the page's plain text too, as elements with the tag `#text`."""
    query: PageQuery | None = None
    turn: int | None = None
    """Rises whenever the run turns a page, scrolls a list or takes another row."""
    loop: LoopView | None = None
    result: Words | None = None
    """What came of a run that has looped, read rows or ended early."""
    step: StepView | None = None
    steps: list[StepSummary] | None = None
    """All steps, except those for another answer to a question."""
    outputs: list[OutputView] = []
    can_pilot: bool = False
    """The person may use the autopilot for this run."""
    pilot: PilotView | None = None
    unverified: int | None = None
    """For an autopilot run: the number of steps whose result could not be verified."""
    awaits: AwaitedEffects | None = None
    read_back: dict[str, str] | None = None
    """Values by id. Each reported screen says in `shows` how often they occur in the page's text."""
    writes: list[WriteView] = []
    """The outcome of each step that may have changed data."""
    task: TaskView | None = None
