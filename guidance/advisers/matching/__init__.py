"""Matches procedures to a question, to recent actions or to the text in screenshots, without a model."""

from dataclasses import dataclass, field

from procedures.models import Procedure, Step


@dataclass(frozen=True)
class ProcedureMatch:
    procedure: Procedure
    relevance: float
    reasons: list[str]
    is_enough: bool
    """Whether it is good enough to offer, provided that no other matches as well."""
    step: Step | None = None
    """The step that the person has reached, or None for the first."""
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ProcedureMatches:
    ranked: list[ProcedureMatch]
    is_clear: bool
    """Whether the first match is the clear winner."""
