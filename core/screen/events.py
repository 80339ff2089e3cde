"""One thing that a person did."""

from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from core.documents import Document
from core.screen.client_sentences import Sentence, known_parts
from core.screen.effects import Effects, NativeDialog
from core.screen.elements import Element, Text, Url, Value
from core.screen.targets import Target

EventType = Literal[
    "click", "double_click", "right_click", "hover", "input", "select", "check", "key", "copy", "paste",
    "upload", "drag", "scroll", "submit", "navigate", "tab", "gap", "other",
]  # fmt: skip
# Events that put data into a field, and events that only navigate.
ENTRIES: frozenset[EventType] = frozenset({"input", "select", "check", "paste", "upload"})
MOVES: frozenset[EventType] = frozenset({"navigate", "tab"})
# Events that change nothing that a condition could test.
GESTURES: frozenset[EventType] = frozenset({"hover", "scroll", "copy"})

Identifier = Annotated[str, Field(min_length=1, max_length=200, pattern=r"\S")]
Sequence = Annotated[int, Field(strict=True, ge=0, lt=2**53)]
# Until the year 9000, which every database can store.
Milliseconds = Annotated[float, Field(strict=True, ge=0, lt=2.2e14)]


class Limitation(Document):
    """Why a desktop client could not record something, and how to remedy that."""

    reason: Text
    remedy: Text


class Event(Document):
    type: EventType
    timestamp: Milliseconds | None = None
    """Milliseconds since 1970."""
    url: Url | None = None
    app: Text | None = None
    title: Text | None = None
    target: Target | None = None
    value: Value | None = None
    """The text typed, the option's label, the key, "true" or "false" for a checkbox, or a gap's cause."""
    sentence: Sentence | None = None
    """The parts of a gap's cause, by which it is translated."""
    option: Text | None = None
    """The app's own value for a selected option."""
    destination: Target | None = None
    """Where a drag ended."""
    native_dialog: NativeDialog | None = None
    effects: Effects | None = None
    """What the app did in answer. Absent if that was not observed."""
    limitation: Limitation | None = None
    """Why the target of an event in a desktop app has no `a11y`."""
    id: Identifier | None = None
    client: Identifier | None = None
    seq: Sequence | None = None
    replaces: Identifier | None = None
    """The id of an earlier event that this one supersedes, as more typing in the same field does. This event
    takes that one's place in the order."""

    @field_validator("type", mode="before")
    @classmethod
    def _in_any_case(cls, kind: object) -> object:
        return kind.strip().lower() if isinstance(kind, str) else kind

    @field_validator("value")
    @classmethod
    def _forget_secrets(cls, value: str | None, info: ValidationInfo) -> str | None:
        element = getattr(info.data.get("target"), "element", None)
        return None if element and element.is_secret and info.data.get("type") != "key" else value

    @field_validator("sentence")
    @classmethod
    def _keep_if_known(cls, sentence: Sentence | None, info: ValidationInfo) -> Sentence | None:
        return known_parts(info.data.get("value"), sentence) if info.data.get("type") == "gap" else None

    @property
    def element(self) -> Element | None:
        return self.target.element if self.target else None

    @property
    def entered(self) -> str | None:
        """The value, or the answer that the person typed into the browser's own prompt."""
        return (self.native_dialog and self.native_dialog.answer) or self.value
