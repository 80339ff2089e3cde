"""Import of a file as a recording, either whole or not at all."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from uuid import UUID

from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from core import limits
from core.documents import storable_text
from core.errors import Conflict, Invalid, Refusal, TooLarge
from core.screen.elements import Screen
from core.screen.urls import origin_of
from infra.isolation import run_isolated
from infra.jobs.models import Queue
from infra.jobs.services import JobKind, keep_lease
from infra.json_lines import format_line_error, parse_line
from recorder.archives import Archive, Line
from recorder.images import with_resolution
from recorder.models import Clip, Import, RecordedEvent, RecordedScreen, Recording, Screenshot
from recorder.services import videos
from recorder.services.descriptions import label_of, summary_of
from recorder.services.known_events import known_places
from recorder.services.refinement import REFINE
from recorder.services.screenshots import discard_unused, store_screenshot
from recorder.ui_logs.columns import Mapping, Preview
from recorder.ui_logs.events import preview_log, read_sittings
from recorder.ui_logs.tables import is_a_log
from teams.models import Membership
from teams.services.sites import require_recordable

IMPORT = JobKind("recorder.import", Queue.MINING)
EXPIRE = JobKind("recorder.expire_import")
REPORT_SECONDS = 0.5
BATCH = 200


@transaction.atomic
def start_import(member: Membership, file: File, name: str) -> Import:
    started = Import(team=member.team, author=member.user, name=storable_text(name)[-200:])
    started.file.save(f"imports/{member.team_id}/{started.pk}", file)
    IMPORT.enqueue(started)
    return started


@transaction.atomic
def confirm_columns(started: Import, mapping: Mapping) -> None:
    """Import a UI log with these meanings for its columns."""
    started.refresh_from_db(from_queryset=Import.objects.select_for_update())
    if not started.awaits_columns:
        raise Conflict("This import is not waiting for its columns.")
    preview = Preview.read(started.preview)
    if len(mapping.columns) != len(preview.header):
        raise Invalid(f"The log has {len(preview.header)} columns.", field="columns")
    started.preview, started.is_confirmed, started.problem = (
        preview.replace(mapping=mapping).as_json(),
        True,
        "",
    )
    started.save(update_fields=["preview", "is_confirmed", "problem"])
    IMPORT.enqueue(started)


def run_import(import_id: UUID) -> None:
    waiting = Import.objects.filter(pk=import_id, recording=None, problem="")
    if (started := waiting.first()) is None or started.awaits_columns:
        return
    reader = _Reader(started)
    try:
        with started.file.open("rb") as file:
            if not is_a_log(file, started.name):
                reader.read(Archive(file, started.name), partial(_report_progress, started))
            elif started.is_confirmed:
                reader.read_log(file.read(limits.LOG_BYTES + 1), Preview.read(started.preview).mapping)
            else:
                preview = run_isolated(preview_log, file.read(limits.LOG_BYTES + 1), while_waiting=keep_lease)
                waiting.update(preview=preview.as_json())
                EXPIRE.schedule(started, limits.LOG_PREVIEW_HOURS * 3600)
                return
        if not reader.drop_known_events():
            raise Conflict("The team’s recordings have all of these actions already.")
        with transaction.atomic():
            if waiting.select_for_update().exists():
                waiting.update(recording=reader.save(), progress=100, file="", preview=None)
    except Refusal as refusal:
        # A log stays, since other meanings for its columns may mend it.
        keeps_file = started.is_confirmed and not isinstance(refusal, Conflict)
        waiting.update(
            problem=storable_text(refusal.message if keeps_file else str(refusal)),
            is_confirmed=False,
            file=started.file.name if keeps_file else "",
        )
        if keeps_file:
            return
    finally:
        reader.discard_unsaved()
    started.file.delete(save=False)


def expire(import_id: UUID) -> None:
    """Delete a log whose columns nobody has confirmed."""
    for started in Import.objects.filter(pk=import_id).exclude(file=""):
        left = timedelta(hours=limits.LOG_PREVIEW_HOURS) - (timezone.now() - started.created_at)
        rows = Import.objects.filter(pk=import_id, is_confirmed=False)
        if left <= timedelta() and rows.update(
            file="", preview=None, problem="Nobody confirmed its columns in time."
        ):
            started.file.delete(save=False)
        else:
            EXPIRE.schedule(started, max(left.total_seconds(), 3600))


def _report_progress(started: Import, percent: int) -> None:
    Import.objects.filter(pk=started.pk).update(progress=percent)
    keep_lease()


class _Reader:
    """A reader of an archive, which keeps the rows in memory until every line has been read."""

    def __init__(self, started: Import) -> None:
        self.screenshots: set[Screenshot] = set()
        self.clips: list[Clip] = []
        self._team_id, self._name, self._sitting = started.team_id, started.name, 0
        self._moment: datetime | None = None
        self._recording = Recording(
            team_id=started.team_id,
            author_id=started.author_id,
            session_id=f"import {started.pk}",
            status=Recording.Status.REFINING,
            stopped_at=started.created_at,
        )
        self._events: dict[str, RecordedEvent] = {}
        self._replaced: set[str] = set()
        self._screens: dict[object, RecordedScreen] = {}
        self._require_readable = cache(partial(require_recordable, started.team_id))

    def read(self, archive: Archive, report: Callable[[int], None]) -> None:
        total, reported = _count_events(archive), time.monotonic()
        for done, (number, text) in enumerate(archive.lines()):
            try:
                self._add(archive, parse_line(Line, text), done)
            except Refusal as error:
                raise Invalid(format_line_error(number, error)) from None
            if time.monotonic() - reported > REPORT_SECONDS:
                report(95 * done // total)
                reported = time.monotonic()
        for limitation in archive.manifest.limitations:
            self._recording.add_limitation(limitation)
        for each in {clip.id: clip for clip in archive.manifest.clips}.values():
            content = videos.require_webm(archive.video(each.file), field="clips")
            clip = Clip(team_id=self._team_id, recording=self._recording, key=each.id)
            clip.started_at = datetime.fromtimestamp(each.timestamp / 1000, UTC)
            clip.data = each.model_dump(mode="json", exclude={"file"})
            clip.file = videos.store_file(self._team_id, content)
            self.clips.append(clip)

    def read_log(self, content: bytes, mapping: Mapping) -> None:
        """Read all people's sittings into the one recording, since what recurs among them shows the tasks."""
        digest, recording = self._digest(content), self._recording
        # With other meanings for its columns, the same log would give other events.
        if Recording.objects.filter(
            team=self._team_id, session_id__endswith=digest, deleted_at=None
        ).exists():
            raise Conflict("This file has been imported already. Delete that recording to import it anew.")
        sittings = run_isolated(read_sittings, content, mapping, while_waiting=keep_lease)
        recording.session_id, recording.log_name = f"{recording.session_id} {digest}", self._name
        for number, (person, events) in enumerate(sittings):
            recording.performers.append(self._digest((person or f"{digest} {number}").encode()))
            self._sitting, self._moment = number, None
            for event in events:
                self._add(None, Line.model_construct(**dict(event)), len(self._events))
            keep_lease()

    def _digest(self, content: bytes) -> str:
        return salted_hmac(f"UI log {self._team_id}", content, algorithm="sha256").hexdigest()[:16]

    def drop_known_events(self) -> bool:
        """Drop what the team has recorded or imported before, and return whether anything is left."""
        rows = list(self._events.values())
        for at in known_places(self._team_id, rows):
            del self._events[rows[at].key]
        used = {
            id(screen) for row in self._events.values() for screen in (row.screen_before, row.screen_after)
        }
        self._screens = {key: each for key, each in self._screens.items() if id(each) in used}
        return bool(self._events)

    def discard_unsaved(self) -> None:
        discard_unused(each for each in self.screenshots if not each.events.exists())
        for clip in self.clips:
            if not Clip.objects.filter(pk=clip.pk).exists():
                clip.file.delete(save=False)

    def save(self) -> Recording:
        self._recording.event_count = len(self._events)
        self._recording.save()
        RecordedScreen.objects.bulk_create(self._screens.values(), BATCH)
        RecordedEvent.objects.bulk_create(self._events.values(), BATCH)
        Clip.objects.bulk_create(self.clips, BATCH)
        REFINE.enqueue(self._recording)
        return self._recording

    def _add(self, archive: Archive | None, line: Line, seq: int) -> None:
        key = line.id or (f"line:{seq}" if line.seq is None else f"{line.client}:{line.seq}")
        if key in self._events or key in self._replaced:
            return
        self._require_readable(origin_of(line.url), field="url")
        picture = archive.picture(line.screenshot) if archive and line.screenshot else None
        row = RecordedEvent(
            team_id=self._team_id,
            recording=self._recording,
            key=key,
            seq=seq,
            sitting=self._sitting,
            occurred_at=self._moment_of(line),
            data=with_resolution(line.event, picture).as_json(),
            screen_before=self._screen(archive, line, "screen_before"),
            screen_after=self._screen(archive, line, "screen_after") if line.screen_after else None,
        )
        if replaced := self._events.pop(line.replaces or "", None):
            self._replaced.add(replaced.key)
            row.seq, row.occurred_at, row.screenshot = replaced.seq, replaced.occurred_at, replaced.screenshot
        if picture:
            row.screenshot = store_screenshot(self._team_id, picture)
            self.screenshots.add(row.screenshot)
        if archive and line.result_screenshot:
            row.result_screenshot = store_screenshot(self._team_id, archive.picture(line.result_screenshot))
            self.screenshots.add(row.result_screenshot)
        # Leave the summary empty if OCR is needed, since refinement runs it on events that have none.
        is_unread = picture and line.target and line.target.is_weak
        row.summary = line.summary or ("" if is_unread else summary_of(row))
        self._recording.add_limitation(line.limitation)
        self._events[key] = row

    def _moment_of(self, line: Line) -> datetime:
        """Return the line's time, but never before the previous line's, so that the file's order holds."""
        own = None if line.timestamp is None else datetime.fromtimestamp(line.timestamp / 1000, UTC)
        self._moment = max(filter(None, [own, self._moment]), default=None)
        return self._moment or datetime.fromtimestamp(0, UTC)

    def _screen(self, archive: Archive | None, line: Line, field: str) -> RecordedScreen:
        name = getattr(line, field)
        key = name or (line.url, line.title)
        if key not in self._screens:
            screen = (
                archive.screen(name, field) if archive and name else Screen(url=line.url, title=line.title)
            )
            self._require_readable(origin_of(screen.url), field=field)
            row = RecordedScreen(team_id=self._team_id, recording=self._recording, data=screen.as_json())
            row.label = label_of(row)
            self._screens[key] = row
        return self._screens[key]


def _count_events(archive: Archive) -> int:
    count = size = 0
    for _, text in archive.lines():
        count, size = count + 1, size + len(text)
        if count > limits.RECORDING_EVENTS or size > limits.IMPORT_BYTES:
            most = f"{limits.RECORDING_EVENTS:,} events or {limits.IMPORT_BYTES // limits.MB} MB"
            raise TooLarge(f"The file has more than {most}. Split it.")
    if not count:
        raise Invalid("The file has no events.")
    return count
