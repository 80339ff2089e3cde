"""A recording's video: its clips, where each event is in them, and the text that their frames show there."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from uuid import UUID, uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from core.errors import Invalid
from core.messages import say
from core.protocol.uploads import Footage
from core.screen.elements import MASK
from core.screen.geometry import Point, Rect, contains, overlap, to_image
from core.screen.targets import OcrAnchor
from recorder.images import to_bytes
from recorder.models import Clip, RecordedEvent, Recording, StoredLimitation
from recorder.perception import frames, ocr
from recorder.services import anchors
from recorder.services.screenshots import delete_files

# A frame this long before an event shows the control as the person saw it.
LEAD_SECONDS = 0.1


@dataclass(frozen=True)
class Marker:
    """An event in a clip. Its box and point are in the video's pixels, if they are in its view."""

    row: RecordedEvent
    seconds: float
    box: Rect | None = None
    point: Point | None = None


def require_webm(content: bytes, *, field: str) -> bytes:
    if not (content.startswith(b"\x1a\x45\xdf\xa3") and b"webm" in content[:64]):
        raise Invalid(say("The video is not a WebM file."), field=field)
    return content


def store_file(team_id: UUID, content: bytes) -> str:
    return default_storage.save(f"videos/{team_id}/{uuid4()}.webm", ContentFile(content))


def delete_clips(clips: QuerySet[Clip]) -> None:
    names = list(clips.values_list("file", flat=True))
    clips.delete()
    delete_files(*names)


def find_markers(clip: Clip) -> list[Marker]:
    end = clip.started_at + timedelta(seconds=clip.footage.seconds)
    rows = clip.recording.events.filter(occurred_at__gte=clip.started_at, occurred_at__lt=end)
    return [
        _marker(row, (row.occurred_at - clip.started_at).total_seconds(), clip.footage)
        for row in rows.select_related("screen_before", "screen_after")
    ]


def _marker(row: RecordedEvent, seconds: float, footage: Footage) -> Marker:
    if not (target := row.event.target):
        return Marker(row, seconds)
    # Prefer the desktop client's measured position to the extension's estimate.
    rect, point = target.a11y.rect_px if target.a11y else None, target.desktop_point or target.point
    rect = rect or (target.ocr.rect_px if target.ocr and target.anchor_is_label else None)
    project = partial(to_image, provenance=footage.provenance)
    box = project(rect) if rect and all(overlap(rect, footage.crop_region)) else None
    spot = project((*point, 0, 0))[:2] if point and contains(footage.crop_region, point) else None
    return Marker(row, seconds, box, spot)


def ocr_unavailable_reason() -> str | None:
    return ocr.unavailable_reason() or frames.unavailable_reason()


def read_clip(clip_id: UUID, on_progress: Callable[[], object]) -> None:
    """Run OCR on a clip's frames, to anchor the desktop events that their screenshots did not."""
    clip = Clip.objects.filter(pk=clip_id, anchors__isnull=True).first()
    if clip is None or ocr_unavailable_reason():
        return
    markers = [each for each in find_markers(clip) if _may_be_read(each)]
    found: dict[str, OcrAnchor] = {}
    try:
        images = frames.frames_at(clip.content(), [each.seconds - LEAD_SECONDS for each in markers])
        for image, marker in zip(images, markers, strict=True):
            lines = ocr.read_lines(to_bytes(image, "PNG"), is_desktop=True)
            if anchor := anchors.nearest_text(lines, clip.footage.provenance, marker.row):
                found[str(marker.row.pk)] = anchor
                anchors.add_anchor(marker.row, anchor)
            on_progress()
    except Invalid as problem:
        limitation = StoredLimitation(reason=problem.message, remedy=say("The steps do not need it."))
        _add_limitation(clip.recording_id, limitation)
    Clip.objects.filter(pk=clip.pk).update(anchors={key: each.as_json() for key, each in found.items()})


def _may_be_read(marker: Marker) -> bool:
    """Whether OCR may read the frame. Video may be unmasked, so pages and private screens are skipped."""
    event = marker.row.event
    is_private = any(MASK in (each.name or "") for each in marker.row.screen_before.screen.elements)
    return bool(marker.box or marker.point) and not (event.url or is_private)


@transaction.atomic
def _add_limitation(recording_id: UUID, limitation: StoredLimitation) -> None:
    for recording in Recording.objects.select_for_update().filter(pk=recording_id):
        if recording.add_limitation(limitation):
            recording.save(update_fields=["limitations"])
