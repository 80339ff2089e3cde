"""Permissions to use automation, by site and role."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import cast, get_args
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from core.errors import Forbidden, Invalid
from core.protocol.autopilot import Feature
from guidance.runs.models import AutomationPermission, Execution, Tool
from infra.prepared import prepared
from teams import activity
from teams.models import Membership, Role, Site, Team

NAMES: dict[Feature, str] = {
    "autopilot": "autopilot",
    "batches": "batches",
    "agent": "the agent",
    "calls": "runs by the API",
    "schedules": "scheduled runs",
}
WHO = {Role.OWNER: "owners", Role.EDITOR: "editors and owners", Role.MEMBER: "everyone"}
FEATURES: dict[str, Feature] = {
    Execution.Starter.BATCH: "batches",
    Execution.Starter.AGENT: "agent",
    Execution.Starter.CALL: "calls",
    Execution.Starter.SCHEDULE: "schedules",
}
STOPPED = "An owner has stopped all automation."


def features_of(member: Membership) -> dict[UUID, list[Feature]]:
    """Return the features that the member may use, by site id."""
    features = defaultdict[UUID, list[Feature]](list)
    for site, feature in (
        _permissions_of(member.team_id, member.role).order_by("feature").values_list("site", "feature")
    ):
        features[site].append(cast(Feature, feature))
    return features


def refusal(member: Membership, feature: Feature, sites: Iterable[Site]) -> str | None:
    """Return why the member may not use the feature on all of these sites, or None."""
    return _refusal(member.team_id, member.user_id, feature, list(sites))


def _refusal(team_id: UUID, user_id: int, feature: Feature, sites: Sequence[Site]) -> str | None:
    if not (standing := _role_and_stop_switch(team_id, user_id)):
        return "You are no longer in this team."
    ((role, is_stopped),) = standing
    if is_stopped:
        return STOPPED
    allowed = {site for (site,) in _allowed_sites(team_id, role, feature)}
    if allowed and all(each.pk in allowed for each in sites):
        return None
    where = next((f" on “{each}”" for each in sites if each.pk not in allowed), "")
    return f"An owner has to allow you {NAMES[feature]}{where} first, under Settings, Automation."


def tool_refusal(team_id: UUID, user_id: int, procedure_id: UUID) -> str | None:
    """Return why this person's agents may not run the procedure as a tool, or None."""
    if not (standing := _role_and_stop_switch(team_id, user_id)):
        return "You are no longer in this team."
    ((role, is_stopped),) = standing
    if is_stopped:
        return STOPPED
    is_allowed = Tool.objects.filter(procedure=procedure_id, role__in=roles_up_to(role)).exists()
    return None if is_allowed else "An owner has to allow this procedure as a tool first."


def roles_up_to(role: str) -> list[str]:
    return Role.values[Role.values.index(role) :]


def require(member: Membership, feature: Feature, sites: Iterable[Site]) -> None:
    if words := refusal(member, feature, sites):
        raise Forbidden(words)


@transaction.atomic
def allow(owner: Membership, site: Site, roles: Mapping[str, str | None]) -> None:
    """Set the lowest role that may use each named feature on the site. None turns the feature off."""
    owner.require_owner()
    for feature, role in roles.items():
        if feature not in get_args(Feature) or (role and role not in Role.values):
            raise Invalid("Give a role for autopilot, batches, agent, calls or schedules.", field=feature)
        old, name = site.automation_permissions.filter(feature=feature), NAMES[cast(Feature, feature)]
        if [each.role for each in old] == list(filter(None, [role])):
            continue
        old.delete()
        if role:
            site.automation_permissions.create(team_id=site.team_id, feature=feature, role=role)
        words = f"allowed {WHO[Role(role)]} {name}" if role else f"turned off {name}"
        activity.log(owner, activity.Kind.ACCESS, f"{words} on “{site}”.")


@transaction.atomic
def set_stopped(owner: Membership, is_stopped: bool) -> None:
    owner.require_owner()
    teams = Team.objects.filter(pk=owner.team_id).exclude(automation_is_stopped=is_stopped)
    if teams.update(automation_is_stopped=is_stopped):
        words = "stopped all automation." if is_stopped else "let automation go on."
        activity.log(owner, activity.Kind.ACCESS, words)


@prepared
def _role_and_stop_switch(team_id: UUID, user_id: int) -> QuerySet[Membership, tuple[str, bool]]:
    members = Membership.objects.filter(team=team_id, user=user_id)
    return members.values_list("role", "team__automation_is_stopped")


@prepared
def _allowed_sites(team_id: UUID, role: str, feature: Feature) -> QuerySet[AutomationPermission, tuple[UUID]]:
    return _permissions_of(team_id, role).filter(feature=feature).values_list("site")


def _permissions_of(team_id: UUID, role: str) -> QuerySet[AutomationPermission]:
    rows = AutomationPermission.objects.filter(team=team_id, team__automation_is_stopped=False)
    return rows.filter(role__in=roles_up_to(role))


def refusal_for(execution: Execution) -> str | None:
    """Return why this execution may not use the autopilot, or None. Runs from the command line skip this."""
    if execution.starter in (Execution.Starter.RUN, Execution.Starter.CHECK):
        return None
    if execution.starter == Execution.Starter.TOOL:
        return tool_refusal(execution.team_id, execution.user_id, execution.version.procedure_id)
    sites = list({step.site: None for step in execution.steps if step.site})
    return _refusal(execution.team_id, execution.user_id, FEATURES.get(execution.starter, "autopilot"), sites)
