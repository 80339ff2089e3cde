"""The portal's menu. Each entry leads to a group of pages, which have tabs."""

from collections.abc import Sequence
from typing import NamedTuple

from teams.models import Membership, Role


class Tab(NamedTuple):
    label: str
    view: str
    prefixes: str = ""
    """How the names of its other views begin. The longest match decides."""
    least: Role = Role.MEMBER


class Section(NamedTuple):
    label: str
    tabs: Sequence[Tab]


HOME = [Tab("Home", "home")]
LIBRARY = [
    Tab("Procedures", "library", "procedures: step-texts calls:automate"),
    Tab("Collections", "procedures:collections", "procedures:collection"),
    Tab("Requests", "assist:requests", "assist:request"),
    Tab("Templates", "composer:templates", "composer:", Role.EDITOR),
    Tab("Pins", "assist:pins", "assist:pin", Role.EDITOR),
    Tab("Trash", "trash"),
]
RECORDINGS = [
    Tab("Recordings", "recorder:recordings", "recorder:"),
    Tab("Discover", "recorder:workflows", "recorder:workflow"),
]
RUNS = [
    Tab("Runs", "runs:runs", "runs:"),
    Tab("Batches", "batches:batches", "batches:"),
    Tab("Schedules", "calls:schedules", "calls:schedule", Role.EDITOR),
    Tab("The agent’s tasks", "agent:tasks", "agent:task"),
]
HEALTH = [
    Tab("Repairs", "repairs:repairs", "repairs:"),
    Tab("Checks", "schedules:checks", "checks: schedules:"),
]
SETTINGS = [
    Tab("People", "teams:people"),
    Tab("Sites", "teams:sites", "teams:site"),
    Tab("General", "teams:settings", least=Role.OWNER),
    Tab("Brand", "brand", least=Role.OWNER),
    Tab("Automation", "automation:automation", "automation:", Role.OWNER),
    Tab("Webhooks", "notifications:webhooks", "notifications:", Role.OWNER),
    Tab("Data", "operations:data", "operations:eras", Role.OWNER),
    Tab("Activity", "teams:settings-activity", least=Role.OWNER),
    Tab("Admin", "admin:index", least=Role.EDITOR),
]
FOR_EDITORS = {
    "Home": HOME,
    "Library": LIBRARY,
    "Recordings": RECORDINGS,
    "Runs": RUNS,
    "Health": HEALTH,
    "Settings": SETTINGS,
}
FOR_MEMBERS = {"Home": HOME, "Library": LIBRARY, "My work": [*RECORDINGS, *RUNS]}


class Menu(NamedTuple):
    sections: list[Section]
    section: Section | None
    tab: Tab | None


def build_menu(member: Membership, view: str) -> Menu:
    """Return the member's menu, with the section and the tab that a view belongs to."""
    roles = list(Role)
    sections = [
        Section(label, [each for each in tabs if roles.index(Role(member.role)) <= roles.index(each.least)])
        for label, tabs in (FOR_EDITORS if member.can_edit else FOR_MEMBERS).items()
    ]
    matches = {
        prefix: (section, tab)
        for section in sections
        for tab in section.tabs
        for prefix in (tab.view, *tab.prefixes.split())
        if view.startswith(prefix)
    }
    return Menu(sections, *matches[max(matches, key=len)]) if matches else Menu(sections, None, None)
