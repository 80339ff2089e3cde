"""Groups and their members. An owner, SCIM or single sign-on keeps each one."""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.db import transaction

from core.errors import Conflict, Invalid
from core.language.text import caseless
from core.messages import say
from teams import activity
from teams.activity import Kind
from teams.models import Group, Membership, Team, User
from teams.services import logins, people

NAME_CHARS = 256


@transaction.atomic
def save_by_hand(
    owner: Membership, group: Group | None, *, name: str, members: Iterable[Membership] | None = None
) -> Group:
    """Create or change a group. One from sign-in may only be renamed, since its claim may be an id."""
    owner.require_owner()
    group = group or Group(team=owner.team)
    if members is not None or group.source == Group.Source.SCIM:
        _require_kept_by_hand(group)
    save(group, name, owner.user)
    if members is not None:
        wanted = set(members)
        change_members(group, owner.user, add=wanted, remove=set(group.members.all()) - wanted)
    return group


def change_by_hand(
    owner: Membership, group: Group, *, add: Collection[Membership] = (), remove: Collection[Membership] = ()
) -> None:
    owner.require_owner()
    _require_kept_by_hand(group)
    change_members(group, owner.user, add=add, remove=remove)


def get_or_create_by_hand(owner: Membership, name: str) -> Group:
    group = find_group(owner.team_id, name) or save_by_hand(owner, None, name=name)
    _require_kept_by_hand(group)
    return group


def _require_kept_by_hand(group: Group) -> None:
    if group.source != Group.Source.HAND:
        raise Conflict(say("Your identity provider keeps the group “{group}”. Change it there.", group=group))


@transaction.atomic
def save(group: Group, name: str, by: User | None) -> None:
    Team.objects.select_for_update(no_key=True).get(pk=group.team_id)
    old, name = group.name, " ".join(name.split())
    if not 0 < len(name) <= NAME_CHARS:
        raise Invalid(say("A group’s name has 1 to {most} characters.", most=NAME_CHARS), field="name")
    if name != old:
        if find_group(group.team_id, name) not in (None, group):
            raise Conflict(say("There is a group called “{group}” already.", group=name), field="name")
        renamed = say("renamed the group “{old_name}” to “{group}”.", old_name=old, group=name)
        line = renamed if old else say("made the group “{group}”.", group=name)
        activity.log_in_team(group.team_id, by, Kind.ACCESS, line, group)
    group.name = name
    group.save()


def find_group(team_id: UUID, name: str) -> Group | None:
    groups = Group.objects.filter(team=team_id)
    found = [pk for pk, own in groups.values_list("pk", "name") if caseless(own) == caseless(name)]
    return groups.filter(pk__in=found).first()


@transaction.atomic
def change_members(
    group: Group, by: User | None, *, add: Collection[Membership] = (), remove: Collection[Membership] = ()
) -> None:
    present = set(Membership.with_deactivated.filter(groups=group).values_list("pk", flat=True))
    add = [each for each in add if each.pk not in present]
    remove = [each for each in remove if each.pk in present]
    if not (add or remove):
        return
    group.members.add(*add)
    Group.members.through.objects.filter(group=group, membership__in=remove).delete()
    group.save(update_fields=["updated_at"])
    lines = [say("added {email} to the group “{group}”.", email=each.user.email, group=group) for each in add]
    for member in remove:
        lines.append(say("took {email} out of the group “{group}”.", email=member.user.email, group=group))
        logins.recheck_sockets(member.user_id)
    activity.log_all(group.team_id, by, Kind.ACCESS, lines, group)
    people.GROUPS_CHANGED.enqueue(group.team)


def delete_by_hand(owner: Membership, group: Group) -> None:
    owner.require_owner()
    delete(group, owner.user)


@transaction.atomic
def delete(group: Group, by: User | None) -> None:
    """Delete a group. A folder that was limited to it stays limited."""
    activity.log_in_team(
        group.team_id, by, Kind.ACCESS, say("deleted the group “{group}”.", group=group), group
    )
    group.delete()
    logins.recheck_team_sockets(group.team_id)
    people.GROUPS_CHANGED.enqueue(group.team)


@transaction.atomic
def sync_with_sign_in(member: Membership, claimed: Collection[str]) -> None:
    """Make the member's groups from sign-in those that were claimed. Other groups are left alone."""
    Team.objects.select_for_update(no_key=True).get(pk=member.team_id)
    claimed = [each for each in dict.fromkeys(claimed) if each.strip() and len(each) <= NAME_CHARS]
    for left in member.groups.filter(source=Group.Source.SIGN_IN).exclude(external_id__in=claimed):
        change_members(left, None, remove=[member])
    known = {each.external_id: each for each in Group.objects.filter(team=member.team_id)}
    joined = set(member.groups.all())
    for claim in claimed:
        if (group := known.get(claim)) is None and not find_group(member.team_id, claim):
            group = Group(team=member.team, source=Group.Source.SIGN_IN, external_id=claim)
            save(group, claim, None)
        if group and group.source == Group.Source.SIGN_IN and group not in joined:
            change_members(group, None, add=[member])
