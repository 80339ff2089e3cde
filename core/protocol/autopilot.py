"""The acts that a client is asked to perform, and what it shows while the autopilot works."""

from typing import Literal

from core.documents import Document, StoredWords, Words
from core.effects.outcomes import WriteOutcome
from core.screen.bindings import ValueType
from core.screen.effects import Effect, NativeDialog
from core.screen.elements import Element
from core.screen.events import EventType
from core.screen.geometry import Point

Feature = Literal["autopilot", "batches", "agent", "calls", "schedules"]
ActOutcome = Literal["done", "withheld", "unapproved", "failed", "unknown"]
"""
done        It was performed. What was entered has been read back.
withheld    Nothing was done: the page is no longer as described, or the control cannot be used.
unapproved  Nothing was done: it would have sent a form, and `may_submit` is false.
failed      It was tried, and the field does not hold the value, or the app has refused it.
unknown     The client began it, and did not live to see what came of it.
"""
HandoverKind = Literal["person", "input", "secret", "file", "captcha", "login", "doubt", "failed", "unknown"]


class Act(Document):
    id: str = ""
    """A client performs each id only once, however often it is sent."""
    action: EventType
    page: str | None = None
    """The address of the page that the act was planned on. Do not perform it on another."""
    control: Element | None = None
    """The control's ref, and the signature to confirm it by: tag, role, name, row, nearby and dialog."""
    value: str | None = None
    """The text, the option, the key, "true" or "false" for a box, or "up" or "down" for a scroll.
    For a tab, the pattern of its address."""
    option: str | None = None
    """The app's own value for the option to choose, on a page that has translated its label."""
    secret: str | None = None
    """In place of a value, the name of a secret that the client keeps. It goes only into a secret field."""
    url: str | None = None
    """The address to navigate to."""
    destination: Element | None = None
    grip: Point | None = None
    """Where to start a drag on the control, as fractions of its width and height."""
    drop: Point | None = None
    """Where to end a drag, in CSS pixels from the destination's corner."""
    may_submit: bool = False
    witnesses: list[Element] = []
    """Headings and fields that must be unchanged when the act is performed."""
    mentions: str | None = None
    """A record's name, which must occur in the page's text more often than any of the `neighbours`."""
    neighbours: list[str] = []
    """Other records' names. Without `mentions`, the text around the control must have none of them."""
    is_silent: bool = False
    """No message will confirm this write. A client that reports no effects must wait for the app's answer
    before it reports the result."""
    entries: list[Element] | None = None
    """Fields that only the page can compare, such as masked ones, each with the value that it must hold as
    its `state.value`. With `filled` false, the page's text may show the value instead."""
    summary: list[str] | None = None
    """Values that the page's text must show, since the recorded page showed the recorded values."""
    leaves_field: bool | None = None
    """The app may save the field when the focus leaves it. With the action `other`, only leave the field."""
    may_save_later: bool | None = None
    """The field may save itself, so move the focus out of it before the person takes over."""
    allowed: list[Effect] | None = None
    """If given, the step only reads: hold back each unsafe request but these, and report it in `run.held`."""
    releases: bool | None = None
    """Do nothing but send the requests that are held back."""
    dialog: NativeDialog | None = None
    """The dialog that may open, with this run's values in its message, and the answer to give."""
    dialog_mentions: list[str] | None = None
    """If given, the page is translated: the dialog may have other words, but these texts and its numbers."""
    refuses_dialogs: bool | None = None
    """Any other `confirm` or `prompt` fails the act, and nothing is sent after it."""


class AwaitedEffects(Document):
    """A request to send `run.effects` once the app has answered."""

    cause: str
    """The id of the action or act. Empty means everything done since the step began."""
    expected: list[Effect] = []
    """Requests to wait for, even if the page is slow to send them."""
    may_write: bool = False


class BlurredPart(Document):
    selector: str
    page: str
    """The pattern of the address where it was blurred. If it is not found there, paint over everything."""


class WriteView(Document):
    step: int
    """The step's number, from 1."""
    outcome: WriteOutcome
    reason: Words = ""


class Handover(Document):
    """Why the person has to do a step."""

    kind: HandoverKind
    words: StoredWords
    input: str | None = None
    """The key of the input that the step needs."""


class Approval(Document):
    id: str
    """Send this with the button `approve`. It changes when the record or a value on the page does."""
    words: StoredWords
    details: list[StoredWords] = []
    requests: list[str] | None = None
    """The unsafe requests that the step is known to send, each as a method and a path."""
    rows: list[str] | None = None
    """The rows of a loop. The approval covers the loop's steps for all of them."""
    question: StoredWords | None = None
    """The question to ask, if it is not whether to do the current step."""


class InputView(Document):
    key: str
    label: str
    type: ValueType | None = None
    choices: list[str] = []
    default: str | None = None
    example: str | None = None
    is_optional: bool = False


class PilotView(Document):
    status: Literal["needs_inputs", "working", "asking", "handed", "held"]
    """If the person touches the page while this is `working`, send the button `hold`."""
    is_one_step: bool = False
    inputs: list[InputView] = []
    act: Act | None = None
    approval: Approval | None = None
    handover: Handover | None = None
    reason: Words | None = None
    """Why the status is `held`."""
