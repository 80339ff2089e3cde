"""Copies a team's one recording and one run until the team is ten times the usual size."""

import json
import uuid
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from guidance.runs.models import Execution, LogEntry, SeenScreen
from recorder.images import read_picture
from recorder.models import RecordedEvent, RecordedScreen, Recording
from recorder.services.screenshots import store_screenshot
from tests.support.builders import image

RECORDINGS, EVENTS_EACH, PICTURES_EACH, RUNS = 200, 50, 10, 2000


def copy_of(row, **changes):
    fields = {each.attname: getattr(row, each.attname) for each in row._meta.concrete_fields}
    return type(row)(**{name: value for name, value in fields.items() if name != "id"} | changes)


@transaction.atomic
def grow(name, marker):
    """Copy the team's recording and run. A tenth of the copies keep `marker`, and half are a year old."""
    recording, long_ago = Recording.objects.get(team__name=name), timezone.now() - timedelta(days=365)
    events = list(recording.events.select_related("screen_before"))

    def data_of(row, at):
        return json.loads(json.dumps(row.data).replace(marker, marker if at % 10 == 0 else "Somebody"))

    for at in range(RECORDINGS):
        (own := copy_of(recording, session_id=f"copy {at}", event_count=EVENTS_EACH)).save()
        pictures = [
            store_screenshot(own.team_id, read_picture(image(colour=(at, each, 1))))
            for each in range(PICTURES_EACH)
        ]
        sources = [events[each % len(events)] for each in range(EVENTS_EACH)]
        screens = RecordedScreen.objects.bulk_create(
            copy_of(each.screen_before, recording_id=own.pk, seq=seq, data=data_of(each.screen_before, at))
            for seq, each in enumerate(sources)
        )
        RecordedEvent.objects.bulk_create(
            copy_of(
                each,
                recording_id=own.pk,
                key=str(seq),
                data=data_of(each, at),
                summary="",
                screenshot_id=pictures[seq % PICTURES_EACH].pk,
                screen_before_id=screens[seq].pk,
                screen_after_id=screens[seq].pk,
            )
            for seq, each in enumerate(sources)
        )
        if at % 4 < 2:
            Recording.objects.filter(pk=own.pk).update(created_at=long_ago)

    run = Execution.objects.filter(team=recording.team_id, status="completed").first()
    seen, log = (list(each.objects.filter(execution=run)) for each in (SeenScreen, LogEntry))
    for at in range(RUNS):
        ids = {None: None} | {each.pk: uuid.uuid4() for each in seen}
        screens = {"screen_id": ids[run.screen_id], "baseline_id": ids[run.baseline_id]}
        (own := copy_of(run, request_id=uuid.uuid4().hex, **screens)).save()
        SeenScreen.objects.bulk_create(copy_of(each, id=ids[each.pk], execution_id=own.pk) for each in seen)
        LogEntry.objects.bulk_create(
            copy_of(each, execution_id=own.pk, screen_id=ids[each.screen_id]) for each in log
        )
        if at % 2:
            SeenScreen.objects.filter(execution=own).update(created_at=long_ago)
