"""What a client downloads in order to show help on a page without telling anyone of the page."""

from typing import Literal
from uuid import UUID

from core.documents import Document
from core.protocol.autopilot import Feature
from core.screen.elements import Text

PinKind = Literal["menu", "launcher", "tip"]


class Signature(Document):
    """A pin shows only where exactly one element has all of this."""

    tag: Text
    role: Text | None = None
    name: Text | None = None
    field: Text | None = None
    """Its `name` attribute."""
    id: Text | None = None
    dialog: Text | None = None
    landmark: Text | None = None


class PinView(Document):
    id: UUID
    kind: PinKind
    page: str
    """A pattern of addresses. If it is empty, every page of the site."""
    signature: Signature
    text: str
    procedures: list[UUID]
    """A menu that has none lists those for the page."""


class Page(Document):
    pattern: str
    is_a_start: bool = False
    """A run can begin here, since all before it is only the way here."""
    join_at: UUID | None = None


class ProcedureHelp(Document):
    id: UUID
    title: str
    pages: list[Page]


class SiteHelp(Document):
    id: UUID
    name: str
    origins: list[str]
    procedures: list[ProcedureHelp]
    pins: list[PinView]
    features: list[Feature] = []
    """What this person may have done for them here."""


class Help(Document):
    sites: list[SiteHelp]
    can_pin: bool
