"""Changes to the automation settings, which also apply to work that is already under way."""

from typing import get_args

from automation.agent.services import tasks
from automation.calls.services import server_runs
from automation.schedules.services import schedules
from core.protocol.autopilot import Feature
from guidance.runs.services import autopilot, permissions
from teams.models import Membership, Site


def roles_on(site: Site) -> dict[str, str | None]:
    return dict.fromkeys(get_args(Feature)) | {
        each.feature: each.role for each in site.automation_permissions.all()
    }


def set_permissions(owner: Membership, site: Site, roles: dict[str, str | None]) -> None:
    permissions.allow(owner, site, roles)
    server_runs.stop_forbidden(owner.team_id)
    autopilot.enforce(owner.team_id)
    tasks.hold_forbidden(owner.team_id)


def set_stopped(owner: Membership, is_stopped: bool) -> None:
    permissions.set_stopped(owner, is_stopped)
    if is_stopped:
        schedules.stop_checks(owner.team_id)
    server_runs.stop_forbidden(owner.team_id)
    autopilot.enforce(owner.team_id)
    tasks.hold_forbidden(owner.team_id)
