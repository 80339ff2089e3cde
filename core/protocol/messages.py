"""The socket's messages. Within one protocol number, messages and fields are only ever added."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field, TypeAdapter, ValidationError

from core import limits
from core.documents import Document, Words
from core.errors import Invalid
from core.messages import say
from core.protocol.autopilot import ActOutcome
from core.protocol.run_view import RunView
from core.protocol.screen_changes import SentScreen
from core.screen.client_sentences import Sentence, as_message
from core.screen.effects import Effects, NativeDialog
from core.screen.elements import Text, Url, Value
from core.screen.events import EventType, Identifier
from core.screen.geometry import Point, Provenance
from core.screen.targets import Target

PROTOCOL = 1

PilotButton = Literal["do", "auto", "hold", "approve"]
Button = Literal[
    "skip", "stop", "point", "cancel", "undo", "back", "forward", "pause", "resume", "follow", "confirm",
    "skip_row", PilotButton,
]  # fmt: skip
Capability = Literal["screenshot", "choose", "point", "describe", "act", "effects", "desktop"]


class Hello(Document):
    type: Literal["hello"]
    protocol: int
    capabilities: list[Text] = []
    """Any of `screenshot`, `choose`, `point`, `describe`, `act` and `effects`. The server asks only for what
    is listed. A client that lists `desktop` is sent the views of its user's runs that have steps in desktop
    apps."""
    client: Identifier | None = None
    """An id that is the same whenever this browser connects. A client needs one to perform acts."""
    token: Text | None = None
    """For clients that cannot send an Authorization header, as browsers cannot."""


class Ping(Document):
    type: Literal["ping"]


class StartRun(Document):
    type: Literal["run.start"]
    id: Identifier
    procedure: UUID
    origin: Url | None = None
    """Which of the site's origins to work on."""
    inputs: dict[Text, Value] = {}
    """Values by input key. The person chooses any that is left out."""
    join_at: UUID | None = None
    """The id of the step to begin with, for someone who has done those before it."""
    draft: bool = False
    """For editors: run the current draft. A procedure that was never published always runs its draft."""


class StartTask(Document):
    """Starts a task for the agent. The answer's `execution` is the task's id, for use in `run.*` messages."""

    type: Literal["task.start"]
    id: Identifier
    goal: Text
    url: Url
    """Any address on the site where the task is to be done."""
    secrets: Annotated[list[Annotated[str, Field(pattern=r"^\w{1,40}$")]], Field(max_length=20)] = []
    """The names of the secrets that the client keeps. The goal may have `{name}` for each."""


class Remark(Document):
    """An answer to the agent's question, or anything else that it should know."""

    type: Literal["task.remark"]
    id: Identifier
    execution: UUID
    text: Text


class ResumeRun(Document):
    type: Literal["run.resume"]
    id: Identifier
    execution: UUID


class ReportScreen(SentScreen):
    type: Literal["run.screen"]
    id: Identifier
    execution: UUID
    screenshot: str | None = None
    """A data URL, if the step wants one. The server reads its text and does not keep it."""


class ReportAction(Document):
    type: Literal["run.action"]
    id: Identifier
    """The server handles each id only once, however often it is sent."""
    execution: UUID
    action: EventType
    app: Text | None = None
    """The desktop app that the action was done in. Coordinates are then relative to its window."""
    ref: Text | None = None
    label: Text | None = None
    key: Text | None = None
    point: Point | None = None
    """Where the pointer went down, in the document's CSS pixels."""
    drop: Point | None = None
    """Where a drag ended."""
    implied: bool = False
    """The browser did it for the person, as Enter in a field presses its form's button."""


class PressButton(Document):
    type: Literal["run.press"]
    id: Identifier
    execution: UUID
    button: Button
    """`point` begins pointing and `cancel` ends it. `undo` takes back a choice. `follow` accepts advice. `do`
    has the autopilot do one step, and `auto` all the rest, until `hold`. `skip_row` leaves a loop's row."""
    step: int | None = None
    """The number of the step that the person was looking at."""
    option: int | None = None
    """With `confirm`: the answer's index in its `options`, from 0."""
    inputs: dict[Text, Value] | None = None
    """With `do` and `auto`: values by input key. If absent, the run first asks for missing inputs."""
    approval: Text | None = None
    """With `approve`: the id of what the person was shown."""


class ReportResult(Document):
    """The result of an act. Send it before any screen that follows from the act."""

    type: Literal["run.result"]
    id: Identifier
    execution: UUID
    act: Identifier
    outcome: ActOutcome
    reason: Text = ""
    sentence: Sentence | None = None
    """The parts of `reason`, by which it is translated."""

    @property
    def reason_as_message(self) -> str:
        return as_message(self.reason, self.sentence)


class ReportEffects(Document):
    """What the app did in answer to the action or act that the view `awaits`."""

    type: Literal["run.effects"]
    id: Identifier
    execution: UUID
    cause: Text
    effects: Effects | None = None
    """Absent if the client has lost them."""
    earlier: Annotated[dict[Identifier, Effects], Field(max_length=limits.RUN_STEPS)] = {}
    """The effects of the actions and acts since the last such message, by their ids."""
    dialog: NativeDialog | None = None
    """The native dialog that `cause` opened, from which a step with none recorded can learn it."""


class ReportHeld(Document):
    """Unsafe requests that the page tried to send during a read-only act, and that the client holds back."""

    type: Literal["run.held"]
    id: Identifier
    execution: UUID
    act: Identifier
    requests: Effects
    has_escaped: bool = False
    """One of the requests could not be held back, and was sent."""
    is_certain: bool = True
    """The act is known to have caused the requests. Otherwise they only came soon after it."""


class ChooseControl(Document):
    type: Literal["run.choose"]
    id: Identifier
    execution: UUID
    step: int
    ref: Text
    """One of the step's candidates."""


class SentControl(Document):
    id: Identifier
    execution: UUID
    step: int
    target: Target
    """As in a recorded event. Its element needs a `ref`."""
    provenance: Provenance | None = None
    """If given, the target is in the document's CSS pixels, and the server converts it."""

    @property
    def placed(self) -> Target:
        """The target as it is stored: in global pixels, and without what was typed into it."""
        if not (self.target.element and self.target.element.ref):
            raise Invalid(say("Give the control as an element with a ref."), field="target.dom.ref")
        parts = {name: getattr(self.target, name) for name in ("dom", "a11y")}
        untyped = {name: part.replace(state=None) for name, part in parts.items() if part}
        target = self.target.replace(alternatives=None, lookalikes=None, **untyped)
        return target.placed(self.provenance) if self.provenance else target


class PointAtControl(SentControl):
    type: Literal["run.point"]


class DescribeControl(SentControl):
    """The control that the step names in `describe`, from which a repair may be made."""

    type: Literal["run.describe"]
    screenshot: str | None = None
    """A data URL of the viewport, masked and without the overlay."""


class Welcome(Document):
    type: Literal["welcome"]
    protocol: int
    email: str
    team: str


class Pong(Document):
    type: Literal["pong"]


class Problem(Document):
    type: Literal["error"]
    reply_to: str | None = None
    status: int
    """As in HTTP."""
    field: str | None = None
    message: Words


RunMessage = (
    ResumeRun
    | ReportScreen
    | ReportAction
    | ReportResult
    | ReportEffects
    | ReportHeld
    | PressButton
    | ChooseControl
    | PointAtControl
    | DescribeControl
    | Remark
)
ClientMessage = Annotated[Hello | Ping | StartRun | StartTask | RunMessage, Field(discriminator="type")]
ServerMessage = Annotated[Welcome | Pong | RunView | Problem, Field(discriminator="type")]
_CLIENT_MESSAGE = TypeAdapter[ClientMessage](ClientMessage)


def read_screen_report(source: str | bytes) -> ReportScreen | None:
    """Parse and validate a `run.screen` in one pass. None means that `read_json` has to look at the text."""
    if not isinstance(source, str) or len(source) > limits.JSON_VALUES or "\\u0000" in source:
        return None
    try:
        return ReportScreen.model_validate_json(source) if '"run.screen"' in source else None
    except ValidationError:
        return None


def read_message(data: object) -> ClientMessage:
    try:
        return _CLIENT_MESSAGE.validate_python(data)
    except ValidationError as error:
        problem = Invalid.from_pydantic(error)
        # The first part of the location is the message's type. With nothing after it, the type is at fault.
        kind = data.get("type") if isinstance(data, dict) else None
        field = (problem.field or "").removeprefix(f"{kind}.")
        raise Invalid(problem.message, field="type" if field == "body" else field) from None
