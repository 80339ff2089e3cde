"""Storage of what a client records. Sending anything twice stores it once."""

import uuid
from collections.abc import Callable
from datetime import UTC, datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from core import limits
from core.conditions.page_types import page_type
from core.errors import Conflict, Forbidden, NotFound
from core.messages import say
from core.protocol.uploads import ClipUpload, EchoUpload, EffectsUpload, ScreenUpload
from core.screen.elements import Screen
from core.screen.events import MOVES, Event, Limitation
from core.screen.geometry import Provenance, to_document
from infra.prepared import compare_and_swap, insert, prepared
from recorder.images import Picture, decode_data_url, with_resolution
from recorder.mining.wording import screen_label
from recorder.models import Clip, RecordedEvent, RecordedScreen, Recording, Screenshot
from recorder.services import descriptions, videos
from recorder.services.limited_sources import require_editor_of
from recorder.services.screenshots import discard_unused, staged_screenshot
from teams import activity
from teams.models import Membership
from teams.services.sites import require_recordable


def start_recording(member: Membership, session_id: str) -> Recording:
    """Return the session's recording, creating it if needed. One in the trash gives up its session id."""
    found = _recordings_of_session(member.team_id, member.user_id, session_id)
    recording, *_ = found or Recording.objects.get_or_create(
        team=member.team, author=member.user, session_id=session_id
    )
    if not recording.deleted_at:
        return recording
    Recording.objects.filter(pk=recording.pk).update(session_id=f"{session_id[:160]} {recording.pk}")
    return start_recording(member, session_id)


@prepared
def _recordings_of_session(team_id: uuid.UUID, user_id: int, session_id: str) -> QuerySet[Recording]:
    return Recording.objects.filter(team=team_id, author=user_id, session_id=session_id)


@prepared
def _locked(pk: uuid.UUID) -> QuerySet[Recording]:
    return Recording.objects.select_for_update().filter(pk=pk)


@prepared
def _events_with_key(recording_id: uuid.UUID, key: str) -> QuerySet[RecordedEvent]:
    same = Q(recording=recording_id, key=key) | Q(recording=recording_id, replaces=key)
    return RecordedEvent.objects.filter(same).order_by()


def add_event(
    member: Membership,
    recording: Recording,
    event: Event,
    picture: Picture | None = None,
    provenance: Provenance | None = None,
) -> RecordedEvent:
    """Store an event. With `provenance`, its target is first converted from the document's CSS pixels."""
    require_recordable(recording.team_id, event.url, field="event.url")
    if event.destination and provenance:
        event = event.replace(destination=event.destination.placed(provenance))
    if event.target and provenance:
        event = event.replace(target=event.target.placed(provenance))
    event = with_resolution(event, picture)
    with staged_screenshot(recording.team_id, picture) as store_picture, transaction.atomic():
        return _store_event(lock_as_author(member, recording), event, store_picture)


def _store_event(
    recording: Recording, event: Event, store_picture: Callable[[], Screenshot | None]
) -> RecordedEvent:
    key = event.id or (f"{event.client}:{event.seq}" if event.seq is not None else str(uuid.uuid4()))
    # An event that was replaced stays replaced when it is sent again.
    for stored in _events_with_key(recording.pk, key):
        return stored
    require_open(recording)
    if recording.event_count >= limits.RECORDING_EVENTS:
        message = say("This recording has {most:,} events. Start a new one.", most=limits.RECORDING_EVENTS)
        raise Conflict(message, field="recording")
    replaced = recording.events.filter(key=event.replaces).first() if event.replaces else None
    screenshot = store_picture()
    if replaced and replaced.screenshot and not screenshot:
        # The picture from before the first keystroke stays, with the target as it stood in it.
        screenshot, event = replaced.screenshot, event.replace(target=replaced.event.target)
    if replaced and event.effects is None:
        event = event.replace(effects=replaced.event.effects)
    row = RecordedEvent(
        team_id=recording.team_id,
        recording=recording,
        created_at=timezone.now(),
        key=key,
        replaces=event.replaces or "",
        client=event.client or "",
        seq=replaced.seq if replaced else event.seq,
        occurred_at=replaced.occurred_at if replaced else _moment(event.timestamp),
        screen_after=replaced.screen_after if replaced else None,
        data=event.as_json(),
        screenshot=screenshot,
        screen_before=replaced.screen_before if replaced else _screen_before(recording, event),
    )
    row.event = event
    descriptions.describe_new(row)
    insert(row)
    if replaced:
        replaced.delete()
        discard_unused([replaced.screenshot] if replaced.screenshot else [])
    recording.add_limitation(event.limitation)
    recording.event_count += not replaced
    compare_and_swap(
        recording, {}, {"limitations": recording.limitations, "event_count": recording.event_count}
    )
    return row


@transaction.atomic
def add_screen(member: Membership, recording: Recording, upload: ScreenUpload) -> RecordedScreen:
    recording = lock_as_author(member, recording)
    if stored := recording.screens.filter(client=upload.client, seq=upload.seq).first():
        return stored
    require_open(recording)
    require_recordable(recording.team_id, upload.screen.url, field="screen.url")
    screen = upload.whole(_base_screen(recording, upload))
    row = recording.screens.create(
        team_id=recording.team_id,
        client=upload.client,
        seq=upload.seq,
        data=screen.replace(page_type=page_type(screen)).as_json(),
    )
    # The last screen before the next event is the one that the page settled on.
    cause = recording.events.filter(client=upload.client, seq__lt=upload.seq).order_by("seq").last()
    if cause and (screen.app is None or screen.app == cause.event.app):
        outdated = RecordedEvent.objects.filter(pk=cause.pk).exclude(screen_after__seq__gt=upload.seq)
        outdated.update(screen_after=row)
    descriptions.LABEL.enqueue(row)
    return row


@transaction.atomic
def add_effects(member: Membership, recording: Recording, upload: EffectsUpload) -> None:
    require_open(recording := lock_as_author(member, recording))
    for row in recording.events.filter(key__in=upload.effects):
        row.data = row.event.replace(effects=upload.effects[row.key]).as_json()
        row.save(update_fields=["data"])


def add_result(member: Membership, recording: Recording, picture: Picture, provenance: Provenance) -> None:
    """Give the last event a screenshot of what it led to."""
    shot = provenance.replace(resolution=(picture.width, picture.height))
    with staged_screenshot(recording.team_id, picture) as store_picture, transaction.atomic():
        _store_result(lock_as_author(member, recording), shot, store_picture)


def _store_result(
    recording: Recording, shot: Provenance, store_picture: Callable[[], Screenshot | None]
) -> None:
    require_open(recording)
    row = recording.events.select_related("screen_after").last()
    if row is None or row.screen_after is None or row.result_screenshot_id:
        return
    require_recordable(recording.team_id, row.screen_after.screen.url, field="screenshot")
    # An erasure finds a text in the picture by the place of its element in this screen.
    screen = row.screen_after.screen
    elements = [
        each.replace(rect_px=to_document(each.rect_px, screen.provenance or Provenance()))
        if each.rect_px
        else each
        for each in screen.elements
    ]
    row.screen_after.data = screen.replace(elements=elements).placed(shot).as_json()
    row.screen_after.save(update_fields=["data"])
    row.result_screenshot = store_picture()
    row.save(update_fields=["result_screenshot"])


@transaction.atomic
def add_echo(member: Membership, recording: Recording, echo: EchoUpload) -> None:
    require_open(recording := lock_as_author(member, recording))
    recording.echoes.get_or_create(team_id=recording.team_id, key=echo.id, defaults={"data": echo.as_json()})


@transaction.atomic
def add_clip(member: Membership, recording: Recording, upload: ClipUpload) -> Clip:
    content = decode_data_url(upload.video, "video", limits.CLIP_BYTES, "video")
    videos.require_webm(content, field="video")
    recording = lock_as_author(member, recording)
    if stored := recording.clips.filter(key=upload.id).first():
        return stored
    require_open(recording)
    return recording.clips.create(
        team_id=recording.team_id,
        key=upload.id,
        started_at=_moment(upload.timestamp),
        data=upload.model_dump(mode="json", exclude={"video"}),
        file=videos.store_file(recording.team_id, content),
    )


@transaction.atomic
def delete_video(member: Membership, recording: Recording) -> None:
    require_author_or_editor(member, recording)
    videos.delete_clips(recording.clips.all())
    words = say("deleted the video of a recording by {author}.", author=recording.author.email)
    activity.log(member, activity.Kind.DELETED, words)


@transaction.atomic
def add_limitation(member: Membership, recording: Recording, limitation: Limitation) -> None:
    recording = lock_as_author(member, recording)
    if recording.add_limitation(limitation):
        require_open(recording)
        recording.save(update_fields=["limitations"])


def share_recording(member: Membership, recording: Recording, is_shared: bool) -> None:
    if recording.author_id != member.user_id:
        raise Forbidden(say("Only the person who made a recording can share it."), field="is_shared")
    recording.is_shared = is_shared
    recording.save(update_fields=["is_shared"])
    words = say("shared a recording with the team.") if is_shared else say("stopped sharing a recording.")
    activity.log(member, activity.Kind.SHARED, words, recording)


def require_author_or_editor(member: Membership, recording: Recording) -> None:
    # Sharing a recording lets others read it, but not change it.
    if recording.author_id != member.user_id:
        require_editor_of(member, recording)


def lock_as_author(member: Membership, recording: Recording) -> Recording:
    """Require that the member is the author, and lock the recording so that finalizing misses no event."""
    if recording.author_id != member.user_id:
        raise Forbidden(say("Only the person who started a recording can add to it."), field="recording")
    if not (rows := _locked(recording.pk)):
        raise NotFound(say("There is no recording with this id."), field="recording")
    return rows[0]


def require_open(recording: Recording) -> None:
    if recording.status != Recording.Status.RECORDING:
        raise Conflict(say("This recording has been finalized. Start a new one."), field="recording")


def _base_screen(recording: Recording, upload: ScreenUpload) -> Screen | None:
    base = upload.changes.base if upload.changes else ""
    if not (base.isdecimal() and len(base) <= 16):
        return None
    row = recording.screens.filter(client=upload.client, seq=int(base)).first()
    return row.screen if row else None


def _screen_before(recording: Recording, event: Event) -> RecordedScreen:
    """Return the client's last screen, or else create a bare one from the event's URL and title."""
    if event.seq is not None:
        last = recording.screens.filter(client=event.client or "", seq__lt=event.seq).order_by("seq").last()
        if last and (event.type in MOVES or event.url in (None, last.data.get("url"))):
            return last
    bare = Screen(url=event.url, title=event.title or event.app)
    row = RecordedScreen(team_id=recording.team_id, recording=recording, created_at=timezone.now())
    row.screen, row.data, row.label = bare, bare.as_json(), screen_label(bare)
    insert(row)
    return row


def _moment(milliseconds: float | None) -> datetime:
    return timezone.now() if milliseconds is None else datetime.fromtimestamp(milliseconds / 1000, UTC)
