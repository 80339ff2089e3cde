"""What an app did in answer to an action. An effect holds no body, no header and no value of a query."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from core import limits
from core.documents import Document
from core.screen.elements import Text, Url
from core.screen.urls import url_pattern

SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})

PathPattern = Annotated[Url, AfterValidator(url_pattern)]
"""A path with `{id}` for each record id. A host or a query that a client sends with it is dropped."""
ValueKind = Annotated[str, Field(pattern=r"^(true|false|sent|empty|zero|filled|error|(word|text)-\d{1,3})$")]
"""The kind of value at one key of a JSON answer. `sent` is a boolean that repeats the request's. `error` is a
text that only says that something failed. `word-` is followed by a one-byte checksum of a short answer's
status word, and `text-` by that of a sentence which is the whole answer."""


class Effect(Document):
    kind: Literal["page", "script", "socket", "storage", "dialog"] = "script"
    """A page's load, a script's request, a message on a WebSocket, a change to the browser's storage,
    or a dialog of the browser's. Only the first two have a method, a pattern and an answer."""
    method: Annotated[str, Field(pattern="^[A-Z-]{1,20}$")] = "GET"
    pattern: PathPattern = "/"
    status: Annotated[int, Field(ge=100, le=999)] | None = None
    """The status of the last answer, after any redirects. Absent if no answer came."""
    redirect: PathPattern | None = None
    """Where the first redirect led."""
    content: Literal["json", "file", "login", "html"] | None = None
    """The kind of answer: JSON, a download, a sign-in page, or other HTML for a script to show."""
    shape: Annotated[dict[Text, ValueKind], Field(max_length=limits.SHAPE_KEYS)] | None = None
    """A JSON answer's kinds of value by key. A nested key is `outer.inner`, and plain text is under `$`."""
    trigger: Literal["leaving", "load", "timer", "idle"] | None = None
    """The cause, if not the action itself: leaving the field, the load of the page that the action led to, or
    the page's own timer. `idle` is a request that the page also sends with no action."""
    has_token: bool | None = None
    """The request's query carries a one-time token."""
    only_asks: bool | None = None
    """The request is a GraphQL query, which is posted but changes nothing."""
    is_repeat: bool | None = None
    """The same request, with the same body, had been sent a moment before."""

    @property
    def is_request(self) -> bool:
        return self.kind in ("page", "script")

    @property
    def is_unsafe(self) -> bool:
        """Whether its method is one that changes data."""
        return self.is_request and self.method not in SAFE_METHODS and not self.only_asks

    @property
    def is_direct(self) -> bool:
        """Whether it is a request that the action itself caused."""
        return self.is_request and self.trigger in (None, "leaving")

    @property
    def writes(self) -> bool:
        """Whether the action itself sent a write. Scripts often send a token just to fetch HTML."""
        return self.is_direct and (self.is_unsafe or (bool(self.has_token) and self.content != "html"))

    @property
    def has_failed(self) -> bool:
        return self.is_request and (self.status is None or self.status >= 400)

    def __str__(self) -> str:
        return f"{self.method} {self.pattern}"


Effects = Annotated[list[Effect], Field(max_length=limits.EVENT_EFFECTS)]


class NativeDialog(Document):
    """The browser's own `confirm`, `alert` or `prompt`, which the action opened."""

    kind: Literal["alert", "confirm", "prompt"] | None = None
    message: Text
    accepted: bool
    answer: Text | None = None
    """What was typed into a `prompt`. Absent if that is private."""
