"""Invites one person, or a list of them."""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from django.db import transaction

from core.errors import Conflict
from core.messages import say
from teams.models import Membership, User
from teams.notifications.services import mail
from teams.services import groups, one_time_links, people
from teams.services.invitation_lists import Invitee


class Invitation(NamedTuple):
    email: str
    role: str
    path: str | None = None
    """Where they choose a password, if they need one."""
    problem: str = ""
    """Why they were not invited."""


@transaction.atomic
def invite(inviter: Membership, email: str, role: str) -> tuple[Membership, str | None]:
    """Add a member, and return them with the path at which they choose a password, if they need one.

    Someone who is invited again gets a new link and keeps their role.
    """
    inviter.require_owner()
    known = Membership.objects.visible_to(inviter).filter(user__email=email.strip().lower()).first()
    if known and known.user.last_login:
        raise Conflict(say("{email} is already in the team.", email=email), field="email")
    member, path = known or people.add_member(inviter.team, email, role, inviter.user), None
    if not (member.user.has_joined or inviter.team.is_sso_only):
        # Whoever holds a link can become that user, so it must never give access to a second team.
        if people.has_another_team(member):
            raise Conflict(
                say(
                    "{email} has an open invitation to another team. Add them once they have joined.",
                    email=email,
                )
            )
        path = one_time_links.create_link(one_time_links.Purpose.PASSWORD, member.user)
    reader = member.user if member.user.has_joined else inviter.user
    mail.send(
        member, "invitation", path or "/", reader=reader, inviter=inviter.user, needs_password=bool(path)
    )
    return member, path


def invite_all(owner: Membership, invitees: Sequence[Invitee]) -> list[Invitation]:
    """Invite each person, and add them to their groups. Whoever is in the team already keeps their role."""
    owner.require_owner()
    split = cache(partial(_split_names, owner))
    invitees = [each._replace(groups=sum(map(split, each.groups), ())) for each in invitees]
    named = {name: None for each in invitees for name in each.groups}
    with transaction.atomic():
        own = {name: groups.get_or_create_by_hand(owner, name) for name in named}
    invitations = [_invite_listed(owner, each) for each in invitees]
    members = {each.user.email: each for each in Membership.objects.visible_to(owner).select_related("user")}
    for name, group in own.items():
        joining = [members[each.email] for each in invitees if name in each.groups and each.email in members]
        groups.change_members(group, owner.user, add=joining)
    return invitations


def _split_names(owner: Membership, text: str) -> tuple[str, ...]:
    """Split a cell at its commas, unless a group has this very name."""
    return (
        (text,)
        if groups.find_group(owner.team_id, text)
        else tuple(filter(None, map(str.strip, text.split(","))))
    )


@transaction.atomic
def _invite_listed(owner: Membership, invitee: Invitee) -> Invitation:
    if people.is_deactivated(owner.team, invitee.email):
        return Invitation(invitee.email, invitee.role, problem=say("They have been deactivated."))
    try:
        member, path = invite(owner, invitee.email, invitee.role)
    except Conflict as refusal:
        return Invitation(invitee.email, invitee.role, problem=refusal.message)
    User.objects.filter(pk=member.user_id, name="").update(name=invitee.name)
    return Invitation(invitee.email, member.role, path)
