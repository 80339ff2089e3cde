"""What a recording client sends over HTTP, where each answer is an acknowledgement."""

from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from core import limits
from core.documents import Document
from core.protocol.screen_changes import SentScreen
from core.screen.effects import Effects
from core.screen.elements import Text, Url
from core.screen.events import Event, Identifier, Milliseconds, Sequence
from core.screen.geometry import Point, Provenance, Rect, Region

ClientKind = Literal["browser", "desktop"]
# A video's width or height in pixels. VP8 allows no more.
Side = Annotated[int, Field(strict=True, ge=1, le=16383)]


class EventUpload(Document):
    event: Event
    provenance: Provenance | None = None
    """If given, the target is in the document's CSS pixels, and the server converts it."""
    screenshot: str | None = None
    """A data URL of the viewport, from the moment before the action."""


class EffectsUpload(Document):
    """The effects of events that were sent earlier. Each list replaces the one that its event has."""

    effects: Annotated[dict[Identifier, Effects], Field(max_length=limits.RUN_STEPS)]
    """By the event's id."""


class ResultUpload(Document):
    """The page on which a recording ends."""

    screenshot: str
    """A data URL of the viewport."""
    provenance: Provenance


class ScreenUpload(SentScreen):
    """A settled screen. It follows the client's last event and precedes its next."""

    client: Identifier
    seq: Sequence


def _kind_of(upload: object) -> str | None:
    names = upload if isinstance(upload, dict) else getattr(upload, "__dict__", {})
    return next((each for each in ("event", "screen", "effects") if each in names), None)


BatchedUpload = Annotated[
    Annotated[EventUpload, Tag("event")]
    | Annotated[ScreenUpload, Tag("screen")]
    | Annotated[EffectsUpload, Tag("effects")],
    Discriminator(
        _kind_of, custom_error_type="kind", custom_error_message="Give an event, a screen or effects"
    ),
]


class UploadBatch(Document):
    """Several uploads of one recording, which are stored in this order."""

    uploads: Annotated[list[BatchedUpload], Field(min_length=1, max_length=limits.UPLOAD_BATCH)]


class EchoUpload(Document):
    """A click in a browser's window, as a desktop client saw it.

    It has no text, since only the extension may send a page's text, under the site's privacy rules.
    """

    id: Identifier
    pressed_at: Milliseconds
    released_at: Milliseconds
    point: Point
    rect_px: Rect | None = None
    """The control's box, according to the system's accessibility tree."""


class Footage(Document):
    """The time and the region of the desktop that a video clip shows."""

    id: Identifier
    timestamp: Milliseconds
    """The time of the clip's first frame."""
    seconds: Annotated[float, Field(strict=True, gt=0, le=3600)]
    crop_region: Region
    resolution: tuple[Side, Side]

    @property
    def provenance(self) -> Provenance:
        return Provenance(crop_region=self.crop_region, resolution=self.resolution)


class ClipUpload(Footage):
    video: str
    """A data URL of a WebM file, in VP8 or VP9."""


class BlurUpload(Document):
    """A part of a page that the person has blurred, to be erased from the steps before too."""

    origin: Url
    url: Url
    selector: Text
    rect: Rect | None = None
    """In the document's CSS pixels, or the viewport's if it `is_fixed`. Absent in a frame."""
    is_fixed: bool = False
    digests: Annotated[list[Annotated[str, Field(max_length=10)]], Field(max_length=2000)] = []
    """Ten hex digits of the SHA-256 of each run of up to three words, in lower case and joined by spaces."""
