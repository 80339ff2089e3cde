"""Deletes the copies that erased rows leave in files, the search index, and SQLite's own files."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import models
from django.utils import timezone

from guidance.runs.models import RunFile
from infra import migrating
from infra.cascades import foreign_keys_to
from infra.jobs.batching import short_transaction
from infra.jobs.services import keep_lease
from infra.sqlite.scrubbing import scrub_database
from procedures.models import GuideImport, Video
from procedures.services import search
from recorder.models import Clip, Import, Screenshot
from recorder.services.screenshots import discard_unused

FOLDERS = ("screenshots", "videos", "imports", "runs")
FILE_FIELDS: list[tuple[type[models.Model], str]] = [(Screenshot, "file"), (Screenshot, "thumbnail")]
FILE_FIELDS += [(Clip, "file"), (Import, "file"), (GuideImport, "file"), (Video, "file"), (RunFile, "file")]
# A file is stored before its row, and a screenshot before its event. After this long, it is an orphan.
ORPHAN_AGE = timedelta(hours=6)


def clear_leftovers(team_id: UUID) -> None:
    """Delete the team's orphaned screenshots and files, and clear the database's copies of erased data."""
    delete_orphaned_screenshots(team_id)
    named = {
        name
        for model, field in FILE_FIELDS
        for name in model._base_manager.filter(team=team_id).values_list(field, flat=True)
    }
    _delete_orphans(name for name in list_team_files(team_id) if name not in named)
    clear_database()


def delete_orphaned_run_files(team_id: UUID) -> None:
    """Delete the files of runs that have been deleted, as with their procedure."""
    named = set(RunFile.objects.filter(team=team_id).values_list("file", flat=True))
    _delete_orphans(name for name in list_team_files(team_id, ["runs"]) if name not in named)


def _delete_orphans(names: Iterable[str]) -> None:
    for name in names:
        with suppress(FileNotFoundError):
            if default_storage.get_modified_time(name) < timezone.now() - ORPHAN_AGE:
                default_storage.delete(name)


def clear_database() -> None:
    search.purge_deleted_words()
    migrating.delete_safety_copy()
    scrub_database(while_waiting=keep_lease)


def delete_orphaned_screenshots(team_id: UUID) -> None:
    """Delete old screenshots that no row refers to. A job that is killed can leave them behind."""
    rows = Screenshot.objects.filter(team=team_id, created_at__lt=timezone.now() - ORPHAN_AGE)
    for link in foreign_keys_to(Screenshot):
        if link.on_delete in (models.RESTRICT, models.PROTECT):
            users = link.related_model._base_manager.filter(**{link.field.name: models.OuterRef("pk")})
            rows = rows.exclude(models.Exists(users))
    for screenshot in list(rows.only("file", "thumbnail")):
        with short_transaction():
            discard_unused([screenshot])


def list_team_files(team_id: UUID, tops: Iterable[str] = FOLDERS) -> Iterator[str]:
    """Yield the names of all of the team's stored files, whether or not a row refers to them."""
    folders = [f"{each}/{team_id}" for each in tops]
    while folders:
        keep_lease()
        with suppress(FileNotFoundError):
            inner, names = default_storage.listdir(folder := folders.pop())
            folders += [f"{folder}/{each}" for each in inner]
            yield from (f"{folder}/{each}" for each in names)
