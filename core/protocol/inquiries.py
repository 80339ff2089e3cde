"""Inquiries, which find a procedure from a question or from a person's recent actions."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from core import limits
from core.documents import Document, StoredWords
from core.screen.elements import Screen, Text
from core.screen.events import Event, Identifier

Category = Literal["create", "change", "delete", "find", "other"]
Share = Annotated[float, Field(ge=0, le=1)]


class NewInquiry(Document):
    session_id: Identifier
    """A later inquiry with the same session id replaces this one."""
    question: Text | None = None
    events: Annotated[list[Event], Field(max_length=limits.RECENT_ACTIONS)] = []
    """The person's last actions, oldest first."""
    screen: Screen | None = None
    """The person's current screen."""


class Intent(Document):
    description: str = Field(max_length=300, description="What the person is trying to do, in a few words.")
    category: Category
    confidence: Share = Field(description="From 0 to 1.")
    evidence: list[Text] = Field(max_length=limits.RECENT_ACTIONS, description="What in the data says so.")
    alternatives: list[Text] = Field(max_length=5, description="What else it may be, or other words for it.")


class Suggestion(Document):
    procedure: UUID
    title: str
    relevance: Share
    reasons: list[StoredWords] = []
    problems: list[StoredWords] = []
    step: int = 1
    """The number of the step that the person has got to."""
    join_at: UUID | None = None
    """That step's id, for `run.start`."""


class Findings(Document):
    intent: Intent
    selection: Suggestion | None = None
    others: list[Suggestion] = []
    """Procedures that match less well, or that cannot be told apart yet."""


class InquiryView(Document):
    id: UUID
    is_final: bool
    """While this is false, a model may still improve the findings."""
    findings: Findings | None = None
