"""Makes videos in a job. A video is found by all that it shows, so an outdated one is never served."""

import logging
import tempfile
from collections.abc import Container
from importlib.util import find_spec
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import translation

from core import limits
from core.documents import fingerprint_of
from core.errors import Conflict, Refusal
from core.messages import say, say_count
from infra.jobs.models import Queue
from infra.jobs.services import JobKind, keep_lease
from procedures.exports.handout import Booklet, build_booklet
from procedures.exports.video.scenes import list_scenes
from procedures.folder_limits import hidden_from
from procedures.models import Collection, Version, Video
from recorder.services.screenshots import delete_files
from teams.models import Membership

logger = logging.getLogger(__name__)

# OCR's queue runs one job at a time, and encoding takes a core too.
MAKE = JobKind("procedures.video", Queue.OCR)
FORMATS = ("mp4", "gif")


def ensure_video(reader: Membership, source: Version | Collection, format: str) -> Video:
    """Return the source's video, and queue it if there is none. A failure is raised only once."""
    hidden = hidden_from(reader)
    fingerprint = _fingerprint(source, build_video_booklet(source, hidden), format)
    fields = {
        "version" if isinstance(source, Version) else "collection": source,
        "format": format,
        "hidden_folders": list(map(str, hidden)),
        "language": translation.get_language(),
    }
    with transaction.atomic():
        video, is_new = Video.objects.get_or_create(
            team_id=source.team_id, fingerprint=fingerprint, defaults=fields
        )
        if is_new:
            MAKE.enqueue(video)
    if video.problem:
        video.delete()
        raise Conflict(video.problem)
    return video


def build_video_booklet(source: Version | Collection, hidden: Container[UUID | None]) -> Booklet:
    if not find_spec("av"):
        raise Conflict(say("Videos need an encoder. Install Stepmark with its extra `video`."))
    booklet = build_booklet(source, hidden)
    if sum(len(each.entries) for each in booklet.handouts) > limits.VIDEO_STEPS:
        raise Conflict(
            say_count("A video may have {count} step.", "A video may have {count} steps.", limits.VIDEO_STEPS)
        )
    return booklet


def make(video_id: UUID) -> None:
    from procedures.exports.video import encoding  # Its encoder is an extra.

    row = Video.objects.filter(pk=video_id, file="")

    def on_progress(percent: int) -> None:
        keep_lease()
        if not row.update(progress=percent):
            raise Conflict(say("The video is no longer wanted."))

    for video in row:
        try:
            with translation.override(video.language):
                booklet = build_video_booklet(video.source, set(map(UUID, video.hidden_folders)))
                if _fingerprint(video.source, booklet, video.format) != video.fingerprint:
                    row.delete()
                    return
                with tempfile.TemporaryDirectory(prefix="stepmark-") as folder:
                    captions = encoding.write(
                        booklet, video.format, path := Path(folder, "video"), on_progress
                    )
                    with path.open("rb") as file:
                        name = default_storage.save(
                            f"videos/{video.team_id}/{video.pk}.{video.format}", File(file)
                        )
        except Refusal as refusal:
            row.update(problem=refusal.message)
        except Exception:
            logger.exception("Video %s failed", video_id)
            row.update(problem=say("The server could not make the video. Its log says why."))
        else:
            # A redaction may have deleted the row meanwhile.
            if not row.update(file=name, captions=captions, progress=100):
                delete_files(name)


@transaction.atomic
def delete_videos(videos: QuerySet[Video]) -> None:
    delete_files(*videos.select_for_update(of=["self"]).values_list("file", flat=True))
    videos.delete()


def _fingerprint(source: Version | Collection, booklet: Booklet, format: str) -> str:
    scenes = [
        (each.text, each.detail, step and step.screenshot and (step.screenshot.digest, step.framing))
        for each in list_scenes(booklet)
        for step in [each.pictured]
    ]
    voice = settings.SPEECH_URL and (settings.SPEECH_MODEL, settings.SPEECH_VOICE)
    return fingerprint_of([source.pk, format, scenes, booklet.brand.colour, booklet.brand.logo, voice])
