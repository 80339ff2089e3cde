"""What a recording client sends over HTTP, where each answer is an acknowledgement."""

from core.documents import Document
from core.protocol.changes import SentScreen
from core.screen.events import Event, Identifier, Sequence
from core.screen.geometry import Provenance


class EventUpload(Document):
    event: Event
    provenance: Provenance | None = None
    """If given, the target is in the document's CSS pixels, and the server converts it."""
    screenshot: str | None = None
    """A data URL of the viewport, from the moment before the action."""


class ScreenUpload(SentScreen):
    """A settled screen. It follows the client's last event and precedes its next."""

    client: Identifier
    seq: Sequence
