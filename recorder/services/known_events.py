"""Recognition of events that a team already has, so that no import counts a task twice."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any
from uuid import UUID

from core.documents import fingerprint_of
from recorder.models import RecordedEvent

# Two people may do the same thing in the same second, but not this many things in a row.
MIN_IN_A_ROW = 3
# With no times, a log that begins with this many known events has only grown.
LONG = 200


def known_places(team_id: UUID, rows: Sequence[RecordedEvent]) -> list[int]:
    """Return the indexes of the unsaved events that one of the team's recordings has."""
    margin, own = timedelta(seconds=1), [_fingerprint(each.occurred_at, each.data) for each in rows]
    moments = [each.occurred_at for each in rows]
    period = (min(moments) - margin, max(moments) + margin)
    stored = RecordedEvent.objects.filter(team=team_id, recording__deleted_at=None, occurred_at__range=period)
    recordings = defaultdict(list)
    for recording, moment, data in stored.values_list("recording", "occurred_at", "data").iterator():
        recordings[recording].append(_fingerprint(moment, data))
    if all(each.event.timestamp is None for each in rows):
        # With no times, only the whole sequence shows that a log is the same, or the same with more rows.
        lengths = (len(each) for each in recordings.values() if _begins(each, own))
        return list(range(max(lengths, default=0)))
    known = {each for theirs in recordings.values() for each in theirs}
    runs = (list(run) for is_known, run in groupby(range(len(own)), lambda at: own[at] in known) if is_known)
    return [at for run in runs if len(run) >= min(MIN_IN_A_ROW, len(own)) for at in run]


def _begins(known: list[str], own: list[str]) -> bool:
    return known == own or (len(known) >= LONG and own[: len(known)] == known)


def _fingerprint(moment: datetime, data: dict[str, Any]) -> str:
    target = data.get("target") or {}
    said = [data.get(each) for each in ("type", "url", "app", "value")]
    return fingerprint_of([round(moment.timestamp() * 1000), said, target.get("dom") or target.get("a11y")])
