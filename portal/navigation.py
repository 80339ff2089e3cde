"""The portal's menu. Each entry leads to a group of pages, which have tabs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from teams.models import Membership, Role

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Tab(NamedTuple):
    label: "StrOrPromise"
    view: str
    prefixes: str = ""
    """How the names of its other views begin. The longest match decides."""
    least: Role = Role.MEMBER


class Section(NamedTuple):
    key: str
    label: "StrOrPromise"
    tabs: Sequence[Tab]


HOME = [Tab(_("Home"), "home")]
LIBRARY = [
    Tab(_("Procedures"), "library", "procedures: step-texts calls:automate"),
    Tab(_("Collections"), "procedures:collections", "procedures:collection"),
    Tab(_("Requests"), "assist:requests", "assist:request"),
    Tab(_("Templates"), "composer:templates", "composer:", Role.EDITOR),
    Tab(_("Pins"), "assist:pins", "assist:pin", Role.EDITOR),
    Tab(_("Trash"), "trash"),
]
RECORDINGS = [
    Tab(_("Recordings"), "recorder:recordings", "recorder:"),
    Tab(_("Discover"), "recorder:workflows", "recorder:workflow"),
]
RUNS = [
    Tab(_("Runs"), "runs:runs", "runs:"),
    Tab(_("Batches"), "batches:batches", "batches:"),
    Tab(_("Schedules"), "calls:schedules", "calls:schedule", Role.EDITOR),
    Tab(_("The agent’s tasks"), "agent:tasks", "agent:task"),
]
HEALTH = [
    Tab(_("Repairs"), "repairs:repairs", "repairs:"),
    Tab(_("Checks"), "schedules:checks", "checks: schedules:"),
]
SETTINGS = [
    Tab(_("People"), "teams:people"),
    Tab(_("Groups"), "teams:groups", "teams:group"),
    Tab(_("Sites"), "teams:sites", "teams:site"),
    Tab(_("General"), "teams:settings", least=Role.OWNER),
    Tab(_("Provisioning"), "scim:provisioning", least=Role.OWNER),
    Tab(_("Brand"), "brand", least=Role.OWNER),
    Tab(_("Automation"), "automation:automation", "automation:", Role.OWNER),
    Tab(_("Webhooks"), "notifications:webhooks", "notifications:", Role.OWNER),
    Tab(_("Data"), "operations:data", "operations:eras", Role.OWNER),
    Tab(_("Activity"), "teams:settings-activity", least=Role.OWNER),
    Tab(_("Admin"), "admin:index", least=Role.EDITOR),
]
FOR_EDITORS = [
    Section("home", _("Home"), HOME),
    Section("library", _("Library"), LIBRARY),
    Section("recordings", _("Recordings"), RECORDINGS),
    Section("runs", _("Runs"), RUNS),
    Section("health", _("Health"), HEALTH),
    Section("settings", _("Settings"), SETTINGS),
]
FOR_MEMBERS = [
    Section("home", _("Home"), HOME),
    Section("library", _("Library"), LIBRARY),
    Section("work", _("My work"), [*RECORDINGS, *RUNS]),
]


class Menu(NamedTuple):
    sections: list[Section]
    section: Section | None
    tab: Tab | None


def build_menu(member: Membership, view: str) -> Menu:
    """Return the member's menu, with the section and the tab that a view belongs to."""
    roles = list(Role)
    rank = roles.index(Role(member.role))
    sections = [
        section._replace(tabs=[each for each in section.tabs if rank <= roles.index(each.least)])
        for section in (FOR_EDITORS if member.can_edit else FOR_MEMBERS)
    ]
    matches = {
        prefix: (section, tab)
        for section in sections
        for tab in section.tabs
        for prefix in (tab.view, *tab.prefixes.split())
        if view.startswith(prefix)
    }
    return Menu(sections, *matches[max(matches, key=len)]) if matches else Menu(sections, None, None)
