"""What a client is asked to do in a page, and what it shows while it works for someone."""

from typing import Literal

from core.documents import Document
from core.effects.outcomes import WriteOutcome
from core.screen.effects import Effect, NativeDialog
from core.screen.elements import Element
from core.screen.events import EventType
from core.screen.geometry import Point

Feature = Literal["autopilot", "batches", "agent"]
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
    """A client performs an id once, however often it is shown."""
    action: EventType
    page: str | None = None
    """The address on which it was decided. Nothing is done on another."""
    control: Element | None = None
    """Its ref, and the signature by which it is known again: tag, role, name, row, nearby and dialog."""
    value: str | None = None
    """The text, the option, the key, "true" or "false" for a box, or "up" or "down" for a scroll.
    For a tab, the pattern of its address."""
    secret: str | None = None
    """In place of a value, the name of a secret that the client keeps. It goes only into a secret field."""
    url: str | None = None
    """Where a move leads."""
    destination: Element | None = None
    grip: Point | None = None
    """Where to take hold of the control, as shares of its width and height."""
    drop: Point | None = None
    """Where to let go, in CSS pixels from the destination's corner."""
    may_submit: bool = False
    witnesses: list[Element] = []
    """Headings and fields that must still say the same."""
    mentions: str | None = None
    """A record's name, which the page's text must have, and more often than any of its `neighbours`."""
    neighbours: list[str] = []
    """Without `mentions`, the text around the control must name none of these."""
    is_silent: bool = False
    """No message will confirm this write. For a client that reports no effects, its result has to wait
    until the app has answered it."""
    entries: list[Element] | None = None
    """Fields that only the page can compare, such as masked ones, each with the value that it must hold as
    its `state.value`. With `filled` false, the page's text may show the value instead."""
    summary: list[str] | None = None
    """Values that the page's text has to show, as it showed the recording's."""
    leaves_field: bool | None = None
    """The app may save the field when the focus leaves it. With the action `other`, only leave the field."""
    may_save_later: bool | None = None
    """Nobody knows whether the field saves itself, so leave it before the person takes over."""
    allowed: list[Effect] | None = None
    """If given, the step only reads: hold back each unsafe request but these, and report it in `run.held`."""
    releases: bool | None = None
    """Do nothing but send the requests that are held back."""
    dialog: NativeDialog | None = None
    """The dialog that may open, with this run's values in its message, and the answer to give."""
    refuses_dialogs: bool | None = None
    """Any other `confirm` or `prompt` fails the act, and nothing is sent after it."""


class AwaitedEffects(Document):
    """Asks for `run.effects`, once the app has answered."""

    cause: str
    """The id of the action or act. Empty for all that was done since the step began."""
    expected: list[Effect] = []
    """Requests to wait for, even if the page is slow to send them."""
    may_write: bool = False


class BlurredPart(Document):
    selector: str
    page: str
    """The pattern of the address where it was blurred. If it is not found there, paint over everything."""


class WriteView(Document):
    step: int
    """From 1."""
    outcome: WriteOutcome
    reason: str = ""


class Handover(Document):
    """Why a step is the person's to do."""

    kind: HandoverKind
    words: str
    input: str | None = None
    """The key of the input that it takes."""


class Approval(Document):
    id: str
    """Goes with the button `approve`. Another record or value on the page makes it another."""
    words: str
    details: list[str] = []
    requests: list[str] | None = None
    """The unsafe requests that it is known to send, each as a method and a path."""
    question: str | None = None
    """What to ask, if it is not whether to do the open step."""


class InputView(Document):
    key: str
    label: str
    choices: list[str] = []
    default: str | None = None
    example: str | None = None
    is_optional: bool = False


class PilotView(Document):
    status: Literal["needs_inputs", "working", "asking", "handed", "held"]
    """Touching the page while it is `working` is the button `hold`."""
    is_one_step: bool = False
    inputs: list[InputView] = []
    act: Act | None = None
    approval: Approval | None = None
    handover: Handover | None = None
    reason: str | None = None
    """Why it is held."""
