from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone

from automation.agent.models import Task, TaskPicture, TaskStep
from core import limits
from core.messages import say, say_count
from guidance.runs.models import RunFile, SeenScreen
from guidance.runs.services import files
from infra import migrating
from infra.jobs.batching import in_batches
from infra.jobs.services import JobKind
from operations.services.erasure import leftovers
from procedures.models import Video
from procedures.services import importing, videos
from recorder.models import Recording
from recorder.services import trash
from teams import activity
from teams.models import Membership, Team

EXPIRE = JobKind("operations.expire")


def set_retention(owner: Membership, *, screen_days: int, recording_days: int | None) -> None:
    owner.require_owner()
    Team.objects.filter(pk=owner.team_id).update(screen_days=screen_days, recording_days=recording_days)
    screens = _days(screen_days)
    if recording_days:
        words = say(
            "set screens to be kept for {screens}, and recordings for {recordings}.",
            screens=screens,
            recordings=_days(recording_days),
        )
    else:
        words = say("set screens to be kept for {screens}, and recordings for good.", screens=screens)
    activity.log(owner, activity.Kind.DELETED, words)


def expire(team_id: UUID) -> None:
    """Delete screens and recordings past the team's retention. Logs and procedures work without them."""
    for team in Team.objects.filter(pk=team_id):
        since = timezone.now() - timedelta(days=team.screen_days)
        for batch in in_batches(SeenScreen.objects.filter(team=team, created_at__lt=since)):
            batch.only("pk").delete()
        for model in (Task, TaskStep):
            old = model.objects.filter(team=team, created_at__lt=since, screen_data__isnull=False)
            for batch in in_batches(old):
                batch.update(screen_data=None)
        files.delete(RunFile.objects.filter(team=team, created_at__lt=since))
        leftovers.delete_orphaned_run_files(team_id)
        for batch in in_batches(TaskPicture.objects.filter(team=team, created_at__lt=since)):
            batch.delete()
        waited_since = timezone.now() - timedelta(hours=limits.WAITING_FILE_HOURS)
        videos.delete_videos(Video.objects.filter(team=team, created_at__lt=waited_since))
        importing.discard_previews(team_id, before=waited_since)
        leftovers.delete_orphaned_screenshots(team_id)
        migrating.delete_safety_copy(older_than=timedelta(days=limits.UPGRADE_COPY_DAYS))
        if team.recording_days:
            _expire_recordings(team, timezone.now() - timedelta(days=team.recording_days))


def _days(count: int) -> str:
    return say_count("{count} day", "{count} days", count)


def _expire_recordings(team: Team, since: datetime) -> None:
    recordings = list(Recording.objects.filter(team=team, created_at__lt=since))
    for recording in recordings:
        trash.erase(recording.pk)
    if count := len(recordings):
        words = say_count(
            "deleted {count} recording, older than {age}.",
            "deleted {count} recordings, older than {age}.",
            count,
            age=_days(team.recording_days or 0),
        )
        activity.log_in_team(team.pk, None, activity.Kind.DELETED, words)
