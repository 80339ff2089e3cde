"""The copies that erasing a row leaves behind: in files, in the search index and beside the database."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import models
from django.utils import timezone

from infra import migrating
from infra.jobs.batching import short_transaction
from infra.jobs.services import keep_lease
from procedures.models import GuideImport
from procedures.services import search
from recorder.models import Clip, Import, Screenshot
from recorder.services.screenshots import discard_unused

FOLDERS = ("screenshots", "videos", "imports")
FILE_FIELDS = (
    (Screenshot, "file"),
    (Screenshot, "thumbnail"),
    (Clip, "file"),
    (Import, "file"),
    (GuideImport, "file"),
)
# A file is stored before its row, and a screenshot before its event. No import takes this long.
UNCLAIMED = timedelta(hours=6)


def clear_leftovers(team_id: UUID) -> None:
    """For the end of an erasure."""
    discard_unclaimed_screenshots(team_id)
    named = {
        name
        for model, field in FILE_FIELDS
        for name in model._base_manager.filter(team=team_id).values_list(field, flat=True)
    }
    for name in files_of(team_id):
        with suppress(FileNotFoundError):
            if name not in named and default_storage.get_modified_time(name) < timezone.now() - UNCLAIMED:
                default_storage.delete(name)
    clear_database()


def clear_database() -> None:
    search.forget_old_words()
    migrating.delete_safety_copy()
    migrating.empty_write_ahead_log()


def discard_unclaimed_screenshots(team_id: UUID) -> None:
    """Those that a job stored, or meant to delete, when it was killed."""
    rows = Screenshot.objects.filter(team=team_id, created_at__lt=timezone.now() - UNCLAIMED)
    for link in Screenshot._meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel) and link.on_delete in (models.RESTRICT, models.PROTECT):
            users = link.related_model._base_manager.filter(**{link.field.name: models.OuterRef("pk")})
            rows = rows.exclude(models.Exists(users))
    for screenshot in list(rows.only("file", "thumbnail")):
        with short_transaction():
            discard_unused([screenshot])


def files_of(team_id: UUID) -> Iterator[str]:
    """Whether or not a row names them."""
    folders = [f"{each}/{team_id}" for each in FOLDERS]
    while folders:
        keep_lease()
        with suppress(FileNotFoundError):
            inner, names = default_storage.listdir(folder := folders.pop())
            folders += [f"{folder}/{each}" for each in inner]
            yield from (f"{folder}/{each}" for each in names)
