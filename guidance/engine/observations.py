"""The engine's inputs. `ScreenObservation` is in `state`, because the state stores parts of it."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from core.documents import Document
from core.messages import Text
from core.protocol.autopilot import ActOutcome
from core.protocol.messages import Button
from core.protocol.run_view import Briefing, CandidateView, Phase
from core.screen.effects import Effect, NativeDialog
from core.screen.events import EventType
from core.screen.geometry import Point
from core.screen.targets import Target
from guidance.engine.screen_observation import ScreenObservation, Value
from guidance.engine.state import Advice, Pick
from guidance.engine.write_state import EffectsVerdict


class Acted(Document):
    kind: Literal["acted"] = "acted"
    action: EventType
    app: str | None = None
    ref: str | None = None
    label: str | None = None
    key: str | None = None
    point: Point | None = None
    drop: Point | None = None
    implied: bool = False
    cause: str | None = None
    """The action's id, if the client reports effects."""
    ahead: list[ScreenObservation] | None = None
    """If it performs a later step: observations of the steps from the open one to that one."""


class Pressed(Document):
    kind: Literal["pressed"] = "pressed"
    button: Button
    step: int | None = None
    option: int | None = None
    values: list[Value] | None = None
    """The inputs that come with `do` or `auto`. None if they are still to be asked for."""
    left_empty: list[str] | None = None
    """The optional inputs that come with them as empty."""
    approval: str | None = None
    reason: Text | None = None
    """The reason for a `hold` that the person did not press."""


class Performed(Document):
    kind: Literal["performed"] = "performed"
    act: str
    outcome: ActOutcome
    reason: Text = ""
    cause: str | None = None
    """The id under which the act's effects are reported, if the client reports them."""


class Answered(Document):
    """What the app did in answer to an action or act."""

    kind: Literal["answered"] = "answered"
    cause: str
    effects: list[Effect] | None = None
    earlier: dict[str, list[Effect]] = {}
    dialog: NativeDialog | None = None
    verdicts: dict[int, EffectsVerdict] = {}
    """Verdicts on the effects of the steps that did not wait for them."""


class RequestsHeld(Document):
    kind: Literal["held"] = "held"
    cause: str
    requests: list[Effect]
    has_escaped: bool = False
    is_certain: bool = True


class Tick(Document):
    """A timeout: a step has been in one phase for longer than a page takes to answer."""

    kind: Literal["tick"] = "tick"
    step: int
    phase: Phase = "checking"
    turn: int | None = None


class Expired(Document):
    """The end of a waiting step's time."""

    kind: Literal["expired"] = "expired"
    step: int


class Sent(Document):
    """The result of a webhook step."""

    kind: Literal["sent"] = "sent"
    step: int
    problem: Text | None = None
    is_left_out: bool = False


class Restarted(Document):
    """The run's browser is gone, with its pages, and a new one takes over."""

    kind: Literal["restarted"] = "restarted"


class Picked(Document):
    kind: Literal["picked"] = "picked"
    step: int
    pick: Pick
    described: Target | None = None
    """The control as the candidates' screenshot shows it, since there is no time to take another."""


class Described(Document):
    kind: Literal["described"] = "described"
    step: int
    target: Target


class Ranked(Document):
    """The candidates that a model was asked about, in its order."""

    kind: Literal["ranked"] = "ranked"
    step: int
    candidates: list[CandidateView]


class Advised(Document):
    kind: Literal["advised"] = "advised"
    step: int
    page: str
    question: int
    advice: Advice
    by_model: bool = False


class Briefed(Document):
    kind: Literal["briefed"] = "briefed"
    step: int
    page: str
    briefing: Briefing
    by_model: bool = False


class Written(Document):
    """The result of a compose step."""

    kind: Literal["written"] = "written"
    step: int
    values: list[Value] = []
    problem: Text | None = None
    is_pending: bool = False


Observation = Annotated[
    ScreenObservation
    | Acted
    | Performed
    | Answered
    | RequestsHeld
    | Pressed
    | Tick
    | Expired
    | Sent
    | Restarted
    | Picked
    | Described
    | Ranked
    | Advised
    | Briefed
    | Written,
    Field(discriminator="kind"),
]
read_observation = TypeAdapter[Observation](Observation).validate_python
