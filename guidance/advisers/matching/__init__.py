"""How well a procedure fits a question, a trail of actions, or the text in screenshots. No model."""

from dataclasses import dataclass, field

from procedures.models import Procedure, Step


@dataclass(frozen=True)
class ProcedureMatch:
    procedure: Procedure
    relevance: float
    reasons: list[str]
    is_enough: bool
    """It could be offered, if no other fitted as well."""
    step: Step | None = None
    """The one that the person has got to, unless it is the first."""
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ProcedureMatches:
    ranked: list[ProcedureMatch]
    is_clear: bool
    """The first is the one."""
