import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError, QuerySet, RestrictedError
from django.utils import timezone

from core.errors import Invalid, Refusal, TooLarge
from infra.cascades import with_dependents
from infra.jobs.models import Queue
from infra.jobs.services import JobKind, keep_lease
from infra.prepared import insert
from recorder.images import Picture, compress_losslessly, create_thumbnail, read_picture
from recorder.models import Screenshot
from recorder.models.recordings import SHARED

COMPACT = JobKind("recorder.compact", Queue.MINING)
NORMALISE = JobKind("recorder.normalise", Queue.MINING)
COMPACT_AFTER = timedelta(hours=1)


def store_screenshot(team_id: UUID, picture: Picture, scope: UUID = SHARED) -> Screenshot:
    """Store a picture once. With a procedure's id as `scope`, others share neither it nor its redactions."""
    digest = hashlib.sha256(picture.content).hexdigest()
    same = {"team_id": team_id, "digest": digest, "scope": scope}
    if known := Screenshot.objects.filter(**same).first():
        return known
    fields = _save_as_fields(team_id, digest, picture)  # Outside the transaction, to keep that short.
    screenshot, is_new = Screenshot.objects.get_or_create(**same, defaults=fields)
    if not is_new:
        delete_files(fields["file"])
    return screenshot


@contextmanager
def staged_screenshot(team_id: UUID, picture: Picture | None) -> Iterator[Callable[[], Screenshot | None]]:
    """Write a picture's file, and yield a function that creates its row. Call that in the transaction.

    The file is written and synced before the transaction begins. It is deleted if no row comes to use it.
    """
    if picture is None:
        yield lambda: None
        return
    digest, stored = hashlib.sha256(picture.content).hexdigest(), list[Screenshot]()
    fields = _save_as_fields(team_id, digest, picture)

    def create() -> Screenshot:
        row = Screenshot(team_id=team_id, digest=digest, created_at=timezone.now(), **fields)
        try:
            with transaction.atomic():
                insert(row)
        except IntegrityError:  # The team has this picture already.
            return store_screenshot(team_id, picture)
        stored.append(row)
        return row

    try:
        yield create
    except Refusal:
        stored.clear()
        raise
    finally:
        # After any other error it is not known whether the row was committed. Retention removes an orphan.
        if not stored:
            default_storage.delete(fields["file"])


def replace_pixels(screenshot: Screenshot, picture: Picture, **changes: object) -> bool:
    """Replace its picture and delete the old files. Return False if it was changed meanwhile."""
    # The digest includes the id, since another screenshot may end up with the same pixels.
    digest = hashlib.sha256(screenshot.pk.bytes + picture.content).hexdigest()
    fields = _save_as_fields(screenshot.team_id, digest, picture)
    unchanged = Screenshot.objects.filter(pk=screenshot.pk, file=screenshot.file.name)
    if not unchanged.update(digest=digest, thumbnail="", **fields, **changes):
        delete_files(fields["file"])
        return False
    delete_files(screenshot.file.name, screenshot.thumbnail.name)
    screenshot.refresh_from_db()
    return True


def normalise_stored(team_id: UUID) -> None:
    """Normalise the pictures that 0.1.0 stored exactly as they were uploaded."""
    for pk in list(Screenshot.objects.filter(team=team_id).values_list("pk", flat=True)):
        for screenshot in Screenshot.objects.filter(pk=pk):
            with suppress(FileNotFoundError, Invalid, TooLarge):
                if (picture := read_picture(content := screenshot.content())).content != content:
                    replace_pixels(screenshot, picture, text=None, vision=None)
        keep_lease()


def screenshots_in(rows: QuerySet) -> list[Screenshot]:
    """Return the screenshots that these rows and their parts show. Call it before deleting the rows."""
    ids = {
        pk
        for part in with_dependents(rows)
        for field in part.model._meta.fields
        if field.related_model is Screenshot
        for pk in part.exclude(**{field.name: None}).values_list(field.name, flat=True)
    }
    return list(Screenshot.objects.only("file", "thumbnail").in_bulk(ids).values())


def discard_unused(screenshots: Iterable[Screenshot]) -> None:
    """Delete the screenshots that nothing refers to any more, with their files."""
    for screenshot in screenshots:
        try:
            screenshot.delete()
        except (ProtectedError, RestrictedError):
            continue
        delete_files(screenshot.file.name, screenshot.thumbnail.name)


def delete_files(*names: str | None) -> None:
    """Delete files once the transaction has committed."""
    for name in filter(None, names):
        transaction.on_commit(partial(default_storage.delete, name))


def compact(team_id: UUID) -> None:
    """Compress screenshots losslessly and make thumbnails. Skip recent ones, which jobs may be reading."""
    due = Screenshot.objects.filter(team=team_id, thumbnail="", created_at__lt=timezone.now() - COMPACT_AFTER)
    for pk in list(due.values_list("pk", flat=True)):
        for screenshot in due.filter(pk=pk):
            with suppress(FileNotFoundError):
                _compact(screenshot)
        keep_lease()


def _compact(screenshot: Screenshot) -> None:
    content, store = screenshot.content(), partial(_save, screenshot.team_id)
    changes = {"thumbnail": store(f"{screenshot.digest}-small", create_thumbnail(content))}
    if screenshot.content_type == "image/png" and (smaller := compress_losslessly(content)):
        changes |= {"file": store(screenshot.digest, smaller), "content_type": f"image/{smaller.format}"}
    # It may have been redacted or deleted meanwhile.
    if not Screenshot.objects.filter(pk=screenshot.pk, file=screenshot.file.name).update(**changes):
        delete_files(changes["thumbnail"], changes.get("file"))
    elif "file" in changes:
        delete_files(screenshot.file.name)


def _save_as_fields(team_id: UUID, digest: str, picture: Picture) -> dict[str, Any]:
    file, kind = _save(team_id, digest, picture), f"image/{picture.format}"
    return {"file": file, "content_type": kind, "width": picture.width, "height": picture.height}


def _save(team_id: UUID, digest: str, picture: Picture) -> str:
    path = f"screenshots/{team_id}/{digest[:2]}/{digest}.{picture.format}"
    return default_storage.save(path, ContentFile(picture.content))
