"""What the engine answers."""

from typing import Literal

from core.documents import Document
from core.protocol.autopilot import Act, Approval, Handover
from core.protocol.messages import Briefing, CandidateView, Phase, RunStatus
from core.screen.geometry import Rect
from core.screen.targets import Target
from guidance.engine.state import Advice, Issue, Match


class Brief(Document):
    """Ask the guidance adviser."""

    kind: Literal["brief"] = "brief"
    step: int


class Consult(Document):
    """Ask the recovery adviser."""

    kind: Literal["consult"] = "consult"
    step: int


class Show(Document):
    kind: Literal["show"] = "show"
    step: int
    phase: Phase
    ref: str | None = None
    area: Rect | None = None
    hint: str | None = None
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
    """Ask a model, if there is one."""

    kind: Literal["rank"] = "rank"
    step: int


class Clear(Document):
    """The step worked as it was recorded."""

    kind: Literal["clear"] = "clear"
    step: int


class Flag(Document):
    kind: Literal["flag"] = "flag"
    step: int
    trouble: Issue


class Propose(Document):
    """The step was verified with a control that is not quite the recorded one."""

    kind: Literal["propose"] = "propose"
    step: int
    match: Match
    target: Target | None = None
    """The client's description of it, if it gave one."""


class Finish(Document):
    kind: Literal["finish"] = "finish"
    status: RunStatus


Command = Show | Perform | Rank | Brief | Consult | Clear | Flag | Propose | Finish
