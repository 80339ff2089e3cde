"""Conversion of stored events into mining's actions and into raw workflows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from uuid import UUID

from django.db.models import F, QuerySet

from core import limits
from recorder.mining.actions import Action
from recorder.mining.alignment import step_key
from recorder.mining.moves import to_moves
from recorder.mining.profiles import Profile
from recorder.mining.screen_index import Kind, ScreenIndex
from recorder.models import RawWorkflow, RecordedEvent, RecordedScreen, Recording, ScreenKind
from teams.models import Site


@contextmanager
def team_screen_index(team_id: UUID) -> Iterator[ScreenIndex]:
    """Yield the team's screen index, and then store the kinds of screen that it has discovered."""
    stored = ScreenKind.objects.filter(team=team_id).order_by("created_at").values_list("data", flat=True)
    index = ScreenIndex(map(Kind.read, stored), site_origins(team_id))
    yield index
    rows = [ScreenKind(team_id=team_id, name=each.name, data=each.as_json()) for each in index.discovered]
    ScreenKind.objects.bulk_create(rows, ignore_conflicts=True)


def site_origins(team_id: UUID) -> Callable[[str], str]:
    """Return a function that gives all origins of a site as its first, so that they have the same screens."""
    sites = list(Site.objects.filter(team=team_id).only("origins"))
    return cache(lambda origin: next((each.origins[0] for each in sites if each.covers(origin)), origin))


def load_with_screens(events: QuerySet[RecordedEvent]) -> list[RecordedEvent]:
    """Load events with their screens. Neighbouring events share a screen, which is loaded only once."""
    rows = list(events.select_related("screenshot"))
    wanted = {pk for row in rows for pk in (row.screen_before_id, row.screen_after_id) if pk}
    screens = RecordedScreen.objects.in_bulk(wanted)
    for row in rows:
        row.screen_before = screens[row.screen_before_id]
        row.screen_after = screens[row.screen_after_id] if row.screen_after_id else None
    return rows


def to_actions(
    rows: Sequence[RecordedEvent], index: ScreenIndex, ends_on: RecordedScreen | None = None
) -> list[Action]:
    """Return the rows as actions. If one has no screen after it, the next event's screen is used."""
    actions = []
    for row, following in zip(rows, [*(each.screen_before for each in rows[1:]), ends_on], strict=False):
        after, lines = row.screen_after or following, row.screenshot.lines if row.screenshot else None
        text = None if lines is None else [line.text for line in lines]
        screen_after = after.screen if after else None
        actions.append(Action(row.event, row.screen_before.screen, screen_after, index, text))
    return actions


def load_events(raws: Iterable[RawWorkflow]) -> dict[UUID, list[RecordedEvent]]:
    """Return the events, with their screens, by the raw workflow's id."""
    events = RecordedEvent.objects.filter(raw_workflows__in=list(raws)).annotate(raw=F("raw_workflows"))
    found = defaultdict(list)
    for row in load_with_screens(events):
        found[row.raw].append(row)  # type: ignore[attr-defined]
    return found


def build_raw_workflow(
    recording: Recording,
    places: Sequence[int],
    rows: Sequence[RecordedEvent],
    index: ScreenIndex,
    ends_on: RecordedScreen | None,
) -> RawWorkflow:
    actions = to_actions(rows, index, ends_on)
    pairs = pairwise(zip(places, rows, strict=True))
    waits = (
        (b.occurred_at - a.occurred_at).total_seconds() for (at, a), (then, b) in pairs if then == at + 1
    )
    return RawWorkflow(
        team_id=recording.team_id,
        recording=recording,
        position=places[0],
        passed_over=sorted(set(range(places[0], places[-1])).difference(places)),
        ends_on=ends_on,
        performer=recording.performers[rows[0].sitting] if recording.performers else "",
        started_at=rows[0].occurred_at,
        seconds=sum(min(wait, limits.BREAK_SECONDS) for wait in waits if wait > 0),
        profile=[sorted(part) for part in Profile.of(to_moves(actions))],
        keys=list(map(step_key, actions)),
    )


def read_profile(stored: list[list[str]]) -> Profile:
    return Profile(*map(frozenset, stored))
