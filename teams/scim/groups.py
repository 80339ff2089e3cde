"""Maps SCIM's groups to a team's. A group that the provider writes to is kept by it from then on."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

import scim2_models as scim
from django.db.models import Q, QuerySet

from core.errors import Conflict
from teams.models import Group, Membership, Team
from teams.services import groups, sso

Resource = scim.Group


def rows(team: Team) -> QuerySet[Group]:
    return Group.objects.filter(team=team).select_related("team").order_by("created_at", "pk")


def narrow(attribute: str, value: str) -> Q:
    """Return a condition that every group meets whose attribute has this value."""
    return Q(external_id=value) if attribute == "externalid" else Q()


def to_resources(found: Sequence[Group], *, with_members: bool = True) -> list[Resource]:
    members = defaultdict[UUID, list[UUID]](list)
    links = Group.members.through.objects.filter(group__in=found if with_members else []).order_by("pk")
    for group, member in links.values_list("group", "membership"):
        members[group].append(member)
    return [_to_resource(each, members[each.pk]) for each in found]


def _to_resource(group: Group, ids: list[UUID]) -> Resource:
    return Resource(
        id=str(group.pk),
        external_id=group.external_id or None,
        display_name=group.name,
        members=[scim.GroupMember(value=str(each), type="User", ref=f"Users/{each}") for each in ids] or None,
        meta=scim.Meta(resource_type="Group", created=group.created_at, last_modified=group.updated_at),
    )


def create(team: Team, resource: Resource) -> Group:
    """Add a group. One that sign-in has made of the same id is taken over, with what is limited to it."""
    claimed = rows(team).filter(source=Group.Source.SIGN_IN, external_id=resource.external_id or None)
    update(group := claimed.first() or Group(team=team), resource)
    return group


def update(group: Group, resource: Resource) -> None:
    if len(resource.external_id or "") > groups.NAME_CHARS:
        raise scim.InvalidValueException(detail=f"externalId has {groups.NAME_CHARS} characters at most.")
    names = (group.name, group.external_id, group.source)
    group.source, group.external_id = Group.Source.SCIM, resource.external_id or ""
    try:
        groups.save(group, resource.display_name or "", None)
    except Conflict as refusal:
        raise scim.UniquenessException(detail=str(refusal.message)) from None
    present = set(Membership.with_deactivated.filter(groups=group).values_list("pk", flat=True))
    wanted = {each.value or "": _as_id(each.value) for each in resource.members or []}
    everyone = Membership.with_deactivated.filter(team=group.team_id).select_related("user")
    joining = everyone.in_bulk(set(filter(None, wanted.values())) - present)
    leaving = everyone.in_bulk(present - set(wanted.values()))
    # A stale id must never keep someone in a group that they have left.
    for value, pk in wanted.items() if not leaving else ():
        if pk not in present and pk not in joining:
            raise scim.InvalidValueException(detail=f"No user has the id {value!r}. Groups cannot be nested.")
    groups.change_members(group, None, add=joining.values(), remove=leaving.values())
    is_renamed = names != (group.name, group.external_id, group.source)
    sso.sync_provisioned_roles(everyone if is_renamed else everyone.filter(pk__in=[*joining, *leaving]))


def delete(group: Group) -> None:
    groups.delete(group, None)
    sso.sync_provisioned_roles(Membership.objects.filter(team=group.team_id))


def _as_id(value: str | None) -> UUID | None:
    with suppress(ValueError):
        return UUID(value or "")
    return None
