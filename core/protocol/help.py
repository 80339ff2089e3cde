"""The pins and procedures that a client downloads, so that it can match them to pages locally."""

from typing import Literal
from uuid import UUID

from core.documents import Document
from core.protocol.autopilot import Feature
from core.screen.elements import Text

PinKind = Literal["menu", "launcher", "tip"]


class Signature(Document):
    """The description of a pin's element. The pin shows only where exactly one element matches it all."""

    tag: Text
    role: Text | None = None
    name: Text | None = None
    field: Text | None = None
    """The element's `name` attribute."""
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
    """The procedures to offer. If a menu has none, it lists those for the page."""


class Page(Document):
    pattern: str
    is_a_start: bool = False
    """A run can begin on this page, since the earlier steps only navigate to it."""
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
    """The kinds of automation that this person may use on the site."""


class Help(Document):
    sites: list[SiteHelp]
    can_pin: bool
