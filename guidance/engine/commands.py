"""The engine's outputs: what the rest of the server has to do after an observation."""

from typing import Literal

from pydantic import Field

from core.documents import Document
from core.messages import Text
from core.protocol.autopilot import Act, Approval, Handover
from core.protocol.run_view import Briefing, CandidateView, Phase, RunStatus
from core.screen.geometry import Rect
from core.screen.targets import Target
from guidance.engine.state import Advice, Issue, Match


class Brief(Document):
    """A request to the guidance adviser, for a person who hesitates."""

    kind: Literal["brief"] = "brief"
    step: int


class Consult(Document):
    """A request to the recovery adviser, for a person who is stuck."""

    kind: Literal["consult"] = "consult"
    step: int


class Show(Document):
    kind: Literal["show"] = "show"
    step: int
    phase: Phase
    ref: str | None = None
    area: Rect | None = None
    hint: Text | None = None
    candidates: list[CandidateView] = []
    pointing: bool = False
    advice: Advice | None = None
    briefing: Briefing | None = None
    is_paused: bool = False
    approval: Approval | None = None
    handover: Handover | None = None


class Perform(Document):
    kind: Literal["act"] = "act"
    step: int
    act: Act


class Rank(Document):
    """A request that a model, if there is one, ranks the candidates for the step's control."""

    kind: Literal["rank"] = "rank"
    step: int


class Clear(Document):
    """A report that the step worked as recorded, which clears its issue."""

    kind: Literal["clear"] = "clear"
    step: int


class Flag(Document):
    kind: Literal["flag"] = "flag"
    step: int
    issue: Issue = Field(alias="trouble")


class Propose(Document):
    """A proposed repair: the step was verified with a control that differs from the recorded one."""

    kind: Literal["propose"] = "propose"
    step: int
    match: Match
    target: Target | None = None
    """The client's description of that control, if it gave one."""


class StartTimer(Document):
    """A request to report `Expired` once a waiting step's time is up."""

    kind: Literal["timer"] = "timer"
    step: int
    seconds: int


class Finish(Document):
    kind: Literal["finish"] = "finish"
    status: RunStatus


Command = Show | Perform | Rank | Brief | Consult | Clear | Flag | Propose | StartTimer | Finish
