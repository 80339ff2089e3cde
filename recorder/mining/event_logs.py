"""Logs of events that have no screens, such as the files that `stepmark mine` reads."""

from collections.abc import Iterable, Sequence

from core.errors import Invalid
from core.screen.elements import Screen
from core.screen.events import Event
from infra.json_lines import format_line_error, parse_line
from recorder.mining.actions import Action
from recorder.mining.screen_index import ScreenIndex


def read_events(lines: Iterable[tuple[int, str]]) -> list[Event]:
    events = []
    for number, line in lines:
        try:
            events.append(parse_line(Event, line))
        except Invalid as error:
            raise Invalid(format_line_error(number, error)) from None
    return events


def to_actions(events: Sequence[Event]) -> list[Action]:
    """Return the events as actions. An event's URL and title stand for its screen."""
    known = {(each.url, each.title) for each in events}
    screens = {(url, title): Screen(url=url, title=title) for url, title in known}
    befores = [screens[each.url, each.title] for each in events]
    index = ScreenIndex()
    return [Action(*each, index) for each in zip(events, befores, [*befores[1:], None], strict=False)]
