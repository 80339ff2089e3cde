"""An owner's word on automation, which takes effect on what is already under way."""

from typing import get_args

from core.protocol.acting import Feature
from core.teams.models import Membership, Site
from guidance.agent.services import working
from guidance.checking import schedules
from guidance.services import allowances, piloting


def roles_on(site: Site) -> dict[str, str | None]:
    return dict.fromkeys(get_args(Feature)) | {each.feature: each.role for each in site.allowances.all()}


def allow(owner: Membership, site: Site, roles: dict[str, str | None]) -> None:
    allowances.allow(owner, site, roles)
    piloting.enforce(owner.team_id)
    working.enforce(owner.team_id)


def switch(owner: Membership, is_stopped: bool) -> None:
    allowances.set_stopped(owner, is_stopped)
    if is_stopped:
        schedules.halt(owner.team_id)
    piloting.enforce(owner.team_id)
    working.enforce(owner.team_id)
