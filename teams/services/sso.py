"""Single sign-on: links a provider's identity to a user, and turns its groups into roles."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, cast

from allauth.account.authentication import get_authentication_records
from django.conf import settings
from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest

from core.errors import Conflict, Forbidden
from core.messages import say, sentences
from teams import activity
from teams.models import ROLE_NAMES, Group, GroupRole, Membership, OneTimeLink, Role, Team, User
from teams.services import groups, people

logger = logging.getLogger(__name__)

Claims = Mapping[str, Any]


def signed_in_by_sso(request: HttpRequest) -> bool:
    records = get_authentication_records(request, cast(User, request.user))
    return any(each["method"] == "socialaccount" for each in records)


@transaction.atomic
def link_user(id_token: Claims, userinfo: Claims) -> User:
    """Return the user for someone's first single sign-on, and disable their password and one-time links."""
    claims = {**id_token, **userinfo}
    email = str(claims.get("email") or "").strip().lower()
    if not (email and _is_email_verified(email, id_token, userinfo)):
        raise Forbidden(
            say(
                "Your identity provider gave no verified e-mail address for you. Whoever runs Stepmark "
                "can have it send email_verified or xms_edov, or name your domain in STEPMARK_OIDC_DOMAINS."
            )
        )
    if not (Membership.objects.filter(user__email=email).exists() or _roles_from_groups(claims)):
        cause = say("Your identity provider left your groups out, since you have too many.")
        problem = say("{email} is in no team here. Ask an owner to invite you.", email=email)
        raise Forbidden(sentences(cause, problem) if _has_too_many_groups(claims) else problem)
    user = people.get_or_create_user(email)
    if user.socialaccount_set.exists():
        raise Forbidden(
            say("Another account at your identity provider already signs in as {email}.", email=email)
        )
    # Whoever invited this address may have used the invitation themselves.
    OneTimeLink.objects.filter(user=user).delete()
    user.set_unusable_password()
    user.name = user.name or str(claims.get("name") or "")[:150]
    user.save()
    return user


def sync_groups_and_roles(user: User, claims: Claims) -> None:
    """Apply the user's groups and their roles, and end memberships of former groups. A last owner stays."""
    if _has_too_many_groups(claims):
        logger.warning("The identity provider left out the groups of user %s, whose roles stay.", user.pk)
        return
    roles = _roles_from_groups(claims)
    provisioned = Team.objects.filter(
        pk__in=Membership.with_deactivated.filter(user=user, is_provisioned=True).values("team")
    )
    for team in roles.keys() - set(provisioned):
        _give_role(team, user, roles[team])
    for member in user.memberships.filter(is_by_group=True, is_provisioned=False).exclude(team__in=roles):
        with suppress(Conflict):
            people.end_membership(member, None)
    for member in user.memberships.select_related("team"):
        groups.sync_with_sign_in(member, _claimed_groups(claims))
    sync_provisioned_roles(user.memberships.all())


def sync_provisioned_roles(members: QuerySet[Membership]) -> None:
    """Give provisioned members the highest role of their groups. Without one, they are plain members."""
    provisioned = members.filter(is_provisioned=True, is_active=True).select_related("team", "user")
    mappings = GroupRole.objects.filter(team__in=provisioned.values("team"))
    mapped = {(each.team_id, each.group): each.role for each in mappings}
    own_groups = Prefetch("groups", Group.objects.exclude(source=Group.Source.HAND))
    for member in (provisioned if mapped else provisioned.filter(is_by_group=True)).prefetch_related(
        own_groups
    ):
        names = [
            (each.team_id, name) for each in member.groups.all() for name in (each.name, each.external_id)
        ]
        role = min((mapped[each] for each in names if each in mapped), key=Role.values.index, default=None)
        if role and (role != member.role or not member.is_by_group):
            _give_role(member.team, member.user, role)
        elif member.is_by_group and not role:
            _give_role(member.team, member.user, Role.MEMBER, is_by_group=False)


def _give_role(team: Team, user: User, role: str, *, is_by_group: bool = True) -> None:
    with suppress(Conflict):
        member = people.add_member(team, user.email, role)
        member.is_by_group = is_by_group
        member.save(update_fields=["is_by_group"])


@transaction.atomic
def map_group(owner: Membership, group: str, role: str) -> None:
    owner.require_owner()
    GroupRole.objects.update_or_create(team=owner.team, group=group, defaults={"role": role})
    line = say("gave the group “{group}” the role {role}.", group=group, role=ROLE_NAMES[role])
    activity.log(owner, activity.Kind.ACCESS, line)
    sync_provisioned_roles(Membership.objects.visible_to(owner))


@transaction.atomic
def unmap_group(owner: Membership, mapping: GroupRole) -> None:
    owner.require_owner()
    line = say("took the role {role} from the group “{group}”.", role=ROLE_NAMES[mapping.role], group=mapping)
    activity.log(owner, activity.Kind.ACCESS, line)
    mapping.delete()
    sync_provisioned_roles(Membership.objects.visible_to(owner))


def _is_email_verified(email: str, *sources: Claims) -> bool:
    """Whether the address is verified. Entra ID sends only `xms_edov`: the tenant owns the domain."""
    said = {
        str(each[name]).lower()
        for each in sources
        for name in ("email_verified", "xms_edov")
        if each.get(name) is not None and str(each.get("email")).strip().lower() == email
    }
    return said <= {"true", "1"} if said else email.rpartition("@")[2] in settings.OIDC_DOMAINS


def _has_too_many_groups(claims: Claims) -> bool:
    """Whether the provider left out the groups, as Entra ID does when there are too many."""
    name, omitted = settings.OIDC_GROUPS_CLAIM, claims.get("_claim_names") or ()
    return name not in claims and (name in omitted or bool(claims.get("hasgroups")))


def _claimed_groups(claims: Claims) -> list[str]:
    claimed = claims.get(settings.OIDC_GROUPS_CLAIM) or []
    return [str(each) for each in claimed] if isinstance(claimed, list) else [str(claimed)]


def _roles_from_groups(claims: Claims) -> dict[Team, str]:
    """Return the highest role that the claimed groups give in each team."""
    mapped = GroupRole.objects.filter(group__in=_claimed_groups(claims)).select_related("team")
    return {each.team: each.role for each in sorted(mapped, key=lambda each: -Role.values.index(each.role))}
