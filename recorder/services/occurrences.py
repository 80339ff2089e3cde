"""Stored events as mining reads them, and a stretch of them as a raw workflow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from uuid import UUID

from django.db.models import F, QuerySet

from core import limits
from recorder.mining.actions import Action
from recorder.mining.alignment import key_of
from recorder.mining.grouping import Profile
from recorder.mining.moves import moves_of
from recorder.mining.screen_index import Kind, ScreenIndex
from recorder.models import RawWorkflow, RecordedEvent, RecordedScreen, Recording, ScreenKind


@contextmanager
def atlas_of(team_id: UUID) -> Iterator[ScreenIndex]:
    """Keeps the kinds of screen that it discovers."""
    atlas = ScreenIndex(
        map(
            Kind.read,
            ScreenKind.objects.filter(team=team_id).order_by("created_at").values_list("data", flat=True),
        )
    )
    yield atlas
    rows = [ScreenKind(team_id=team_id, name=each.name, data=each.as_json()) for each in atlas.discovered]
    ScreenKind.objects.bulk_create(rows, ignore_conflicts=True)


def with_screens(events: QuerySet[RecordedEvent]) -> list[RecordedEvent]:
    """One event's screen after is the next one's before, and is read only once."""
    rows = list(events.select_related("screenshot"))
    wanted = {pk for row in rows for pk in (row.screen_before_id, row.screen_after_id) if pk}
    screens = RecordedScreen.objects.in_bulk(wanted)
    for row in rows:
        row.screen_before = screens[row.screen_before_id]
        row.screen_after = screens[row.screen_after_id] if row.screen_after_id else None
    return rows


def actions_of(
    rows: Sequence[RecordedEvent], atlas: ScreenIndex, ends_on: RecordedScreen | None = None
) -> list[Action]:
    """Where a client sent no settled screen, the next event's screen stands in for it."""
    actions = []
    for row, following in zip(rows, [*(each.screen_before for each in rows[1:]), ends_on], strict=False):
        after, lines = row.screen_after or following, row.screenshot.lines if row.screenshot else None
        text = None if lines is None else [line.text for line in lines]
        actions.append(
            Action(row.event, row.screen_before.screen, after.screen if after else None, atlas, text)
        )
    return actions


def events_of(raws: Iterable[RawWorkflow]) -> dict[UUID, list[RecordedEvent]]:
    """With their screens, by the raw workflow's id."""
    events = RecordedEvent.objects.filter(raw_workflows__in=list(raws)).annotate(raw=F("raw_workflows"))
    found = defaultdict(list)
    for row in with_screens(events):
        found[row.raw].append(row)  # type: ignore[attr-defined]
    return found


def unsaved_raw(
    recording: Recording,
    position: int,
    rows: Sequence[RecordedEvent],
    atlas: ScreenIndex,
    ends_on: RecordedScreen | None,
) -> RawWorkflow:
    actions = actions_of(rows, atlas, ends_on)
    waits = ((then.occurred_at - first.occurred_at).total_seconds() for first, then in pairwise(rows))
    return RawWorkflow(
        team_id=recording.team_id,
        recording=recording,
        position=position,
        ends_on=ends_on,
        started_at=rows[0].occurred_at,
        seconds=sum(min(wait, limits.BREAK_SECONDS) for wait in waits),
        profile=[sorted(part) for part in Profile.of(moves_of(actions))],
        keys=list(map(key_of, actions)),
    )


def profile_in(stored: list[list[str]]) -> Profile:
    return Profile(*map(frozenset, stored))
