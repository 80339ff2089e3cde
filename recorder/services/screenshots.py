import hashlib
from collections.abc import Iterable
from functools import partial
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import ProtectedError, RestrictedError

from recorder.images import Picture
from recorder.models import Screenshot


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
    transaction.on_commit(partial(default_storage.delete, screenshot.file.name))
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
        transaction.on_commit(partial(screenshot.file.delete, save=False))


def _save(team_id: UUID, digest: str, picture: Picture) -> str:
    path = f"screenshots/{team_id}/{digest[:2]}/{digest}.{picture.format}"
    return default_storage.save(path, ContentFile(picture.content))
