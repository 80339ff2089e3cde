"""Export of a recording as a zip that another Stepmark, or `stepmark mine`, can read."""

import json
from collections.abc import Iterator
from typing import IO
from uuid import UUID

from core import limits
from recorder.archives import Line, Manifest, write_archive
from recorder.models import RecordedScreen, Recording


def export_recording(recording: Recording, output: IO[bytes]) -> None:
    clips = list(recording.clips.all())
    filed = [each.data | {"file": f"video/{number:05}.webm"} for number, each in enumerate(clips, 1)]
    manifest = Manifest.read({"clips": filed, "limitations": recording.plain_limitations})
    write_archive(output, manifest, _lines(recording), (each.content() for each in clips))


def _lines(recording: Recording) -> Iterator[tuple[Line, dict[str, bytes]]]:
    names: dict[UUID | None, str] = {}
    for number, row in enumerate(recording.events.select_related("screenshot"), 1):
        files = {}
        for suffix, shot in (("", row.screenshot), ("-result", row.result_screenshot)):
            if shot and shot.pk not in names:
                names[shot.pk] = f"screenshots/{number:05}{suffix}.{shot.content_type.partition('/')[2]}"
                files[names[shot.pk]] = shot.content()
        for when, pk in (("before", row.screen_before_id), ("after", row.screen_after_id)):
            if pk and pk not in names:
                names[pk] = f"screens/{number:05}-{when}.json"
                files[names[pk]] = json.dumps(RecordedScreen.objects.get(pk=pk).data).encode()
        line = Line.read(row.data).replace(
            # Typing that was completed later keeps the time at which it began.
            timestamp=row.event.timestamp and row.occurred_at.timestamp() * 1000,
            replaces=None,
            screenshot=names.get(row.screenshot_id),
            result_screenshot=names.get(row.result_screenshot_id),
            screen_before=names.get(row.screen_before_id),
            screen_after=names.get(row.screen_after_id),
            summary=row.summary[: limits.TEXT_CHARS] or None,
        )
        yield line, files
