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
    path = f"screenshots/{team_id}/{digest[:2]}/{digest}.{picture.format}"
    return Screenshot.objects.get_or_create(
        team_id=team_id,
        digest=digest,
        defaults={
            "file": lambda: default_storage.save(path, ContentFile(picture.content)),
            "content_type": f"image/{picture.format}",
            "width": picture.width,
            "height": picture.height,
        },
    )[0]


def discard_unused(screenshots: Iterable[Screenshot]) -> None:
    """Deletes those that no event or step shows any more, with their files."""
    for screenshot in screenshots:
        try:
            screenshot.delete()
        except (ProtectedError, RestrictedError):
            continue
        transaction.on_commit(partial(screenshot.file.delete, save=False))
