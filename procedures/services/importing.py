"""The job that imports files as procedures: all of them, or none.

It stores them in short transactions, hidden as if deleted, and one last statement makes them appear.
"""

import logging
import pickle
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import IO, Any
from uuid import UUID

from django.core.files import File
from django.db import transaction
from django.db.models import Q, RestrictedError

from core import limits
from core.documents import storable_text
from core.errors import Conflict, Forbidden, Invalid, Refusal, TooLarge
from core.messages import say, with_values_changed
from infra.isolation import run_isolated
from infra.jobs.batching import delete_in_batches, short_transaction
from infra.jobs.models import Queue
from infra.jobs.services import JobKind, keep_lease
from procedures.imports.export_phrases import read_phrases
from procedures.models import Folder, GuideImport, Procedure, Step, Tag, readable_by
from procedures.services import match_index, publishing
from procedures.services.bundling import Unpacker
from recorder.models import Screenshot
from recorder.services.screenshots import delete_files, discard_unused
from teams.models import Membership, Site

logger = logging.getLogger(__name__)

IMPORT = JobKind("procedures.import", Queue.MINING)
Status = GuideImport.Status
Uploads = Iterable[tuple[str, IO[bytes]]]


def start_import(member: Membership, files: Uploads, *, with_preview: bool) -> GuideImport:
    """Read files in a job. With a preview, their procedures stay hidden until someone confirms them."""
    started = _store_uploads(member, files)
    started.needs_confirming = with_preview
    with transaction.atomic():
        started.save()
        IMPORT.enqueue(started)
    return started


@transaction.atomic
def confirm(member: Membership, previewed: GuideImport, answers: Mapping[str, str]) -> None:
    """Make a preview's procedures appear. If an answer is not the one shown, read the files again instead."""
    member.require_editor()
    row = GuideImport.objects.filter(pk=previewed.pk, status=Status.PREVIEW)
    if (current := row.select_for_update().first()) is None:
        raise Conflict(say("This import no longer waits to be confirmed."))
    shown = {each["id"]: each["chosen"] for each in current.questions}
    if (chosen := {key: answers.get(key, each) for key, each in shown.items()}) != shown:
        row.update(status=Status.READING, answers=chosen, progress=0)
    else:
        _reveal(current)
        delete_files(current.file.name)
    IMPORT.enqueue(current)


def cancel(member: Membership, previewed: GuideImport) -> None:
    member.require_editor()
    _discard_preview(previewed, say("It was cancelled."))


def discard_previews(team_id: UUID, *, before: datetime) -> None:
    for each in list(GuideImport.objects.filter(team=team_id, status=Status.PREVIEW, created_at__lt=before)):
        _discard_preview(each, say("Nobody confirmed it in time."))


def _discard_preview(previewed: GuideImport, reason: str) -> None:
    row = GuideImport.objects.filter(pk=previewed.pk, status=Status.PREVIEW)
    with transaction.atomic():
        if not row.update(status=Status.FAILED, problem=reason, file="", questions=[]):
            return
        delete_files(previewed.file.name)
        discard = IMPORT.reserve(previewed)
    discard()


def _reveal(started: GuideImport) -> None:
    started.staged.update(deleted_at=None)
    GuideImport.objects.filter(pk=started.pk).update(status=Status.STORED, file="", questions=[])


def import_files(member: Membership, files: Uploads) -> list[Procedure]:
    """Run an import in this thread. A bundle keeps its versions, and anything else becomes a draft."""
    started = _store_uploads(member, files)
    with transaction.atomic():
        started.save()
        run = IMPORT.reserve(started)
    run()
    started.refresh_from_db()
    if started.status in (Status.READING, Status.FAILED):
        refusal = Refusal(
            started.problem or say("The import was interrupted, and goes on in the background.")
        )
        refusal.status = started.problem_status if started.problem else Conflict.status
        raise refusal
    return list_imported(member, started)


def list_imported(member: Membership, done: GuideImport) -> list[Procedure]:
    shown = done.staged if done.status == Status.PREVIEW else Procedure.objects.filter(deleted_at=None)
    rows = shown.filter(readable_by(member, "folder")).select_related("published", "draft")
    found = rows.in_bulk(ids := list(map(UUID, done.imported)))
    return [found[each] for each in ids if each in found]


def run_import(import_id: UUID) -> None:
    row = GuideImport.objects.filter(pk=import_id)
    for started in row.filter(status=Status.READING):
        _discard_staged(started)  # An earlier attempt may have been killed.
        try:
            _read_and_store(started)
        except Exception as error:
            if not isinstance(error, Refusal):
                logger.exception("Import %s failed", import_id)
                error = Invalid(say("The server could not store it. Its log says why."))
            _discard_staged(started)
            problem = with_values_changed(error.message, storable_text)
            row.update(status=Status.FAILED, problem=problem, problem_status=error.status, file="")
        if not row.exclude(file="").exists():
            delete_files(started.file.name)
    for failed in row.filter(status=Status.FAILED):
        _discard_staged(failed)
    for stored in row.filter(status=Status.STORED):
        _announce(stored)
        row.update(status=Status.DONE, progress=100)


def _store_uploads(member: Membership, files: Uploads) -> GuideImport:
    member.require_editor()
    started, room = GuideImport(team=member.team, author=member.user), limits.GUIDES_BYTES
    with tempfile.TemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w") as archive:
            for at, (name, file) in enumerate(files):
                with archive.open(f"{at}/{storable_text(name)[-200:]}", "w") as entry:
                    while chunk := file.read(limits.MB):
                        if (room := room - entry.write(chunk)) < 0:
                            most = limits.GUIDES_BYTES // limits.MB
                            raise TooLarge(
                                say("{name}: One import may have {most} MB.", name=name, most=most)
                            )
        started.file.save(f"imports/{member.team_id}/{started.pk}", File(packed), save=False)
    return started


def _read_and_store(started: GuideImport) -> None:
    # Its parsers take a while to import, which every command would pay.
    from procedures.imports.spooling import UPLOADS, spool

    member = Membership.objects.filter(team=started.team_id, user=started.author_id).first()
    if member is None:
        raise Conflict(say("The person who began the import has left the team."))
    row, imported = GuideImport.objects.filter(pk=started.pk), []
    with tempfile.TemporaryDirectory(prefix="stepmark-") as name:
        with started.file.open("rb") as file, ((folder := Path(name)) / UPLOADS).open("wb") as copy:
            shutil.copyfileobj(file, copy)
        bundles, questions = run_isolated(
            spool, folder, started.answers, read_phrases(), while_waiting=keep_lease
        )
        unpacker = Unpacker(member, started, folder)
        for done, (source, path) in enumerate(bundles):
            try:
                imported.append(str(unpacker.unpack(pickle.loads(path.read_bytes())).pk))
            except (Conflict, Forbidden, Invalid) as refusal:
                raise Invalid(say("{name}: {message}", name=source, message=refusal.message)) from None
            if (percent := 5 + 90 * done // len(bundles)) != started.progress:
                row.update(progress=percent)
                started.progress = percent
    with short_transaction():
        row.update(status=Status.PREVIEW, imported=imported, questions=questions)
        if not started.needs_confirming:
            _reveal(started)


def _announce(stored: GuideImport) -> None:
    for pk in list(stored.staged.exclude(published=None).values_list("pk", flat=True)):
        with short_transaction():
            for procedure in stored.staged.select_for_update().filter(pk=pk).in_use():
                match_index.reindex(procedure)
                publishing.announce(procedure, stored.author)
            stored.staged.filter(pk=pk).update(staged_in=None)
    stored.staged.update(staged_in=None)


def _discard_staged(started: GuideImport) -> None:
    """Delete an import's hidden procedures, and the sites, folders and tags that were made for them."""
    staged = started.staged.all()
    ids, since = list(staged.values_list("pk", flat=True)), {"created_at__gte": started.created_at}
    step_sites = Step.objects.filter(version__procedure__in=staged).values("site")
    sites = Q(procedures__in=staged) | Q(pk__in=step_sites)
    made: list[Any] = list(Site.objects.filter(sites, **since).distinct())
    for model in (Folder, Tag):
        made.extend(model.objects.filter(procedures__in=staged, **since).distinct())
    folders = [each for each in made if isinstance(each, Folder)]
    while folders := list(Folder.objects.filter(children__in=folders, **since).distinct()):
        made += folders
    delete_in_batches(staged)
    for each in ids:
        discard_unused(Screenshot.objects.filter(team=started.team_id, scope=each))
    for row in reversed(dict.fromkeys(reversed(made))):
        if not (row.procedures.exists() or (isinstance(row, Folder) and row.children.exists())):
            with suppress(RestrictedError):
                row.delete()
