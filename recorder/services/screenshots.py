import hashlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import ProtectedError, RestrictedError
from django.utils import timezone

from core.jobs.models import Queue
from core.jobs.services import JobKind
from core.teams.models import Team
from recorder.images import Picture, losslessly_smaller, thumbnail_of
from recorder.models import Screenshot

COMPACT = JobKind("recorder.compact", Queue.MINING)
SETTLED = timedelta(hours=1)


def store_screenshot(team_id: UUID, picture: Picture) -> Screenshot:
    digest = hashlib.sha256(picture.content).hexdigest()
    return Screenshot.objects.get_or_create(
        team_id=team_id,
        digest=digest,
        defaults={
            "file": lambda: _save(team_id, digest, picture),
            "content_type": f"image/{picture.format}",
            "width": picture.width,
            "height": picture.height,
        },
    )[0]


def replace_pixels(screenshot: Screenshot, picture: Picture) -> None:
    """Everything that shows it shows the new pixels, and the old file is deleted."""
    delete_files(screenshot.file.name, screenshot.thumbnail.name)
    screenshot.thumbnail = ""
    # With its id, since another screenshot may come to look exactly the same.
    screenshot.digest = hashlib.sha256(screenshot.pk.bytes + picture.content).hexdigest()
    screenshot.file = _save(screenshot.team_id, screenshot.digest, picture)
    screenshot.content_type = f"image/{picture.format}"
    screenshot.save()


def discard_unused(screenshots: Iterable[Screenshot]) -> None:
    """Deletes those that nothing shows any more, with their files."""
    for screenshot in screenshots:
        try:
            screenshot.delete()
        except (ProtectedError, RestrictedError):
            continue
        delete_files(screenshot.file.name, screenshot.thumbnail.name)


def delete_files(*names: str | None) -> None:
    """Once their rows are gone for sure."""
    for name in filter(None, names):
        transaction.on_commit(partial(default_storage.delete, name))


def compact(team_id: UUID) -> None:
    """The same pixels in fewer bytes, and a thumbnail. Not while a recording's jobs are reading it."""
    settled = Screenshot.objects.filter(team=team_id, thumbnail="", created_at__lt=timezone.now() - SETTLED)
    team = Team(pk=team_id)
    for pk in list(settled.values_list("pk", flat=True)):
        for screenshot in settled.filter(pk=pk):
            with suppress(FileNotFoundError):
                _compact(screenshot)
        COMPACT.keep_lease(team)


def _compact(screenshot: Screenshot) -> None:
    content, store = screenshot.content(), partial(_save, screenshot.team_id)
    changes = {"thumbnail": store(f"{screenshot.digest}-small", thumbnail_of(content))}
    if screenshot.content_type == "image/png" and (smaller := losslessly_smaller(content)):
        changes |= {"file": store(screenshot.digest, smaller), "content_type": f"image/{smaller.format}"}
    # It may have been redacted or deleted meanwhile.
    if not Screenshot.objects.filter(pk=screenshot.pk, file=screenshot.file.name).update(**changes):
        delete_files(changes["thumbnail"], changes.get("file"))
    elif "file" in changes:
        delete_files(screenshot.file.name)


def _save(team_id: UUID, digest: str, picture: Picture) -> str:
    path = f"screenshots/{team_id}/{digest[:2]}/{digest}.{picture.format}"
    return default_storage.save(path, ContentFile(picture.content))
