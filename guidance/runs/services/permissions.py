"""Permissions to use automation, by site and role."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import cast, get_args
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from core.errors import Forbidden, Invalid
from core.messages import say
from core.protocol.autopilot import Feature
from guidance.runs.models import AutomationPermission, Execution, Tool
from infra.prepared import prepared
from teams import activity
from teams.models import Membership, Role, Site, Team

WHO = {Role.OWNER: say("owners"), Role.EDITOR: say("editors and owners"), Role.MEMBER: say("everyone")}
FEATURES: dict[str, Feature] = {
    Execution.Starter.BATCH: "batches",
    Execution.Starter.AGENT: "agent",
    Execution.Starter.CALL: "calls",
    Execution.Starter.SCHEDULE: "schedules",
}
STOPPED = say("An owner has stopped all automation.")
NOT_ALLOWED: dict[Feature, str] = {
    "autopilot": say("An owner has to allow you autopilot first, under Settings, Automation."),
    "batches": say("An owner has to allow you batches first, under Settings, Automation."),
    "agent": say("An owner has to allow you the agent first, under Settings, Automation."),
    "calls": say("An owner has to allow you runs by the API first, under Settings, Automation."),
    "schedules": say("An owner has to allow you scheduled runs first, under Settings, Automation."),
}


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
        return say("You are no longer in this team.")
    ((role, is_stopped),) = standing
    if is_stopped:
        return STOPPED
    allowed = {site for (site,) in _allowed_sites(team_id, role, feature)}
    if allowed and all(each.pk in allowed for each in sites):
        return None
    site = next((each for each in sites if each.pk not in allowed), None)
    return _not_allowed_on(feature, site) if site else NOT_ALLOWED[feature]


def _not_allowed_on(feature: Feature, site: Site) -> str:
    match feature:
        case "autopilot":
            return say(
                "An owner has to allow you autopilot on “{site}” first, under Settings, Automation.",
                site=site,
            )
        case "batches":
            return say(
                "An owner has to allow you batches on “{site}” first, under Settings, Automation.", site=site
            )
        case "agent":
            return say(
                "An owner has to allow you the agent on “{site}” first, under Settings, Automation.",
                site=site,
            )
        case "calls":
            return say(
                "An owner has to allow you runs by the API on “{site}” first, under Settings, Automation.",
                site=site,
            )
        case "schedules":
            return say(
                "An owner has to allow you scheduled runs on “{site}” first, under Settings, Automation.",
                site=site,
            )


def tool_refusal(team_id: UUID, user_id: int, procedure_id: UUID) -> str | None:
    """Return why this person's agents may not run the procedure as a tool, or None."""
    if not (standing := _role_and_stop_switch(team_id, user_id)):
        return say("You are no longer in this team.")
    ((role, is_stopped),) = standing
    if is_stopped:
        return STOPPED
    is_allowed = Tool.objects.filter(procedure=procedure_id, role__in=roles_up_to(role)).exists()
    return None if is_allowed else say("An owner has to allow this procedure as a tool first.")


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
            raise Invalid(
                say("Give a role for autopilot, batches, agent, calls or schedules."), field=feature
            )
        old = site.automation_permissions.filter(feature=feature)
        if [each.role for each in old] == list(filter(None, [role])):
            continue
        old.delete()
        if role:
            site.automation_permissions.create(team_id=site.team_id, feature=feature, role=role)
        words = _allowed(WHO[Role(role)], site) if role else _turned_off(site)
        activity.log(owner, activity.Kind.ACCESS, words[feature])


def _allowed(who: str, site: Site) -> dict[str, str]:
    return {
        "autopilot": say("allowed {who} autopilot on “{site}”.", who=who, site=site),
        "batches": say("allowed {who} batches on “{site}”.", who=who, site=site),
        "agent": say("allowed {who} the agent on “{site}”.", who=who, site=site),
        "calls": say("allowed {who} runs by the API on “{site}”.", who=who, site=site),
        "schedules": say("allowed {who} scheduled runs on “{site}”.", who=who, site=site),
    }


def _turned_off(site: Site) -> dict[str, str]:
    return {
        "autopilot": say("turned off autopilot on “{site}”.", site=site),
        "batches": say("turned off batches on “{site}”.", site=site),
        "agent": say("turned off the agent on “{site}”.", site=site),
        "calls": say("turned off runs by the API on “{site}”.", site=site),
        "schedules": say("turned off scheduled runs on “{site}”.", site=site),
    }


@transaction.atomic
def set_stopped(owner: Membership, is_stopped: bool) -> None:
    owner.require_owner()
    teams = Team.objects.filter(pk=owner.team_id).exclude(automation_is_stopped=is_stopped)
    if teams.update(automation_is_stopped=is_stopped):
        words = say("stopped all automation.") if is_stopped else say("let automation go on.")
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
