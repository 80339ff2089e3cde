from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction

from core.errors import Conflict, Invalid, NotFound
from core.language.text import caseless
from core.messages import say
from infra.jobs.services import JobKind
from teams import activity
from teams.activity import Kind
from teams.models import ROLE_NAMES, Membership, OneTimeLink, Role, Team, User
from teams.notifications.services import mail
from teams.services import logins, one_time_links

# What follows from who is in which group, such as assignments. Its handler is given the team's id.
GROUPS_CHANGED = JobKind("teams.groups_changed")


def teams_named(name: str) -> list[Team]:
    """Return the teams with this name in any case, the exact one first. Databases fold case differently."""
    name = " ".join(name.split())
    found = [each for each in Team.objects.all() if caseless(each.name) == caseless(name)]
    return sorted(found, key=lambda each: each.name != name)


def get_or_create_team(name: str) -> Team:
    name = " ".join(name.split())
    if not 0 < len(name) <= 100:
        raise Invalid(say("A team's name has 1 to 100 characters."), field="team")
    return next(iter(teams_named(name)), None) or Team.objects.get_or_create(name=name)[0]


@transaction.atomic
def add_member(team: Team, email: str, role: str, by: User | None = None) -> Membership:
    """Add a person to the team, creating the user if needed. An existing member gets the role."""
    user = get_or_create_user(email)
    member, created = Membership.with_deactivated.get_or_create(team=team, user=user, defaults={"role": role})
    if not member.is_active:
        reactivate(member, by)
    if created:
        _withdraw_links_to_other_teams(member)
        line = say("added {email} with the role {role}.", email=user.email, role=ROLE_NAMES[role])
        activity.log_in_team(team.pk, by, Kind.ACCESS, line)
    elif member.role != role:
        _require_another_owner(member)
        old, new = ROLE_NAMES[member.role], ROLE_NAMES[role]
        line = say("changed {email} from {old_role} to {role}.", email=user.email, old_role=old, role=new)
        activity.log_in_team(team.pk, by, Kind.ACCESS, line)
        member.role = role
        member.save(update_fields=["role"])
    return member


def _withdraw_links_to_other_teams(member: Membership) -> None:
    """Delete the user's links if they have another team. Its owner may hold one, which would open this."""
    if has_another_team(member):
        OneTimeLink.objects.filter(user=member.user).delete()


def has_another_team(member: Membership) -> bool:
    return Membership.with_deactivated.filter(user=member.user_id).exclude(pk=member.pk).exists()


def get_or_create_user(email: str) -> User:
    return User.objects.get_or_create(email=clean_email(email), defaults={"password": make_password(None)})[0]


def clean_email(email: str) -> str:
    email = email.strip().lower()
    try:
        validate_email(email if len(email) <= 254 else "")
    except ValidationError:
        raise Invalid(say("“{email}” is not an e-mail address.", email=email), field="email") from None
    return email


def change_role(owner: Membership, member: Membership, role: str) -> None:
    owner.require_owner()
    if role not in Role.values:
        raise Invalid(say("Choose owner, editor or member."), field="role")
    add_member(member.team, member.user.email, role, owner.user)


def remove_member(owner: Membership, member: Membership) -> None:
    """Remove a member. One whom the identity provider still lists in its groups is deactivated instead."""
    owner.require_owner()
    (deactivate if member.is_provisioned else end_membership)(member, owner.user)


@transaction.atomic
def end_membership(member: Membership, by: User | None) -> None:
    """Remove a member, with their logins, tokens, sockets and invitation. Their work stays."""
    _require_another_owner(member)
    OneTimeLink.objects.filter(user=member.user).delete()
    activity.log_in_team(
        member.team_id, by, Kind.ACCESS, say("removed {email} from the team.", email=member.user.email)
    )
    member.delete()
    logins.end_logins(member.user)


@transaction.atomic
def deactivate(member: Membership, by: User | None) -> None:
    """End a member's logins, tokens, sockets and invitation. Their role, groups and progress stay."""
    _require_another_owner(member)
    OneTimeLink.objects.filter(user=member.user).delete()
    member.tokens.all().delete()
    member.is_active = False
    member.save(update_fields=["is_active"])
    activity.log_in_team(
        member.team_id, by, Kind.ACCESS, say("deactivated {email}.", email=member.user.email)
    )
    logins.end_logins(member.user)


@transaction.atomic
def reactivate(member: Membership, by: User | None) -> None:
    member.is_active = True
    member.save(update_fields=["is_active"])
    activity.log_in_team(
        member.team_id, by, Kind.ACCESS, say("reactivated {email}.", email=member.user.email)
    )
    GROUPS_CHANGED.enqueue(member.team)


def is_deactivated(team: Team, email: str) -> bool:
    return Membership.with_deactivated.filter(team=team, user__email=email, is_active=False).exists()


@transaction.atomic
def accept_link(link: OneTimeLink, *, name: str, password: str, email: str = "", team: str = "") -> User:
    one_time_links.consume(link)
    user = link.user or add_member(get_or_create_team(team), email, Role.OWNER).user
    user.name = name
    user.set_password(password)
    user.save()
    logins.end_logins(user)
    return user


@transaction.atomic
def send_reset_link(email: str) -> None:
    """Mail a link for a new password. An unknown address is ignored, so that nobody learns it is unknown."""
    if member := Membership.objects.filter(user__email=email.strip().lower(), user__is_active=True).first():
        mail.send(member, "reset", one_time_links.create_link(one_time_links.Purpose.RESET, member.user))


@transaction.atomic
def create_reset_link(owner: Membership, member: Membership) -> str:
    """Return the path at which a member chooses a new password, for an owner to hand over."""
    owner.require_owner()
    email = member.user.email
    if member.team.is_sso_only or member.user.socialaccount_set.exists():
        raise Conflict(say("{email} signs in with {provider}.", email=email, provider=settings.OIDC_NAME))
    # Whoever holds a link can become that user, so it must never give access to a second team.
    if has_another_team(member):
        raise Conflict(
            say(
                "{email} is in another team too, so only whoever runs Stepmark can make this link.",
                email=email,
            )
        )
    OneTimeLink.objects.filter(user=member.user).delete()
    activity.log(owner, Kind.ACCESS, say("made a link that sets the password of {email}.", email=email))
    return one_time_links.create_link(one_time_links.Purpose.PASSWORD, member.user)


@transaction.atomic
def reset_second_factor(user: User) -> None:
    """Turn off two-factor login for someone who has lost both their phone and their recovery codes."""
    if not Authenticator.objects.filter(user=user).delete()[0]:
        raise Conflict(say("{email} does not use two-factor login.", email=user.email))
    for member in user.memberships.all():
        activity.log_in_team(
            member.team_id,
            None,
            Kind.ACCESS,
            say("turned off two-factor login for {email}.", email=user.email),
        )


def find_user(email: str) -> User:
    if (user := User.objects.filter(email=email.strip().lower()).first()) is None:
        raise NotFound(f"There is no user {email}. Add them with `stepmark user add`.")
    return user


def find_member(email: str, team: str | None) -> Membership:
    memberships = find_user(email).memberships.select_related("team")
    found = list(memberships.filter(team__in=teams_named(team)[:1]) if team else memberships)
    if not found:
        raise NotFound(f"{email} is not a member of {f'the team {team}' if team else 'any team'}.")
    if len(found) > 1:
        names = ", ".join(member.team.name for member in found)
        raise Invalid(f"{email} is in several teams ({names}). Choose one with --team.")
    return found[0]


def _require_another_owner(leaving: Membership) -> None:
    owners = list(Membership.objects.select_for_update().filter(team=leaving.team, role=Role.OWNER))
    if owners == [leaving]:
        raise Conflict(say("A team needs an owner. Make someone else an owner first."))
    if list(filter(_can_sign_in, owners)) == [leaving]:
        raise Conflict(say("A team needs an owner who can sign in, and no other owner has done so yet."))


def _can_sign_in(member: Membership) -> bool:
    user, is_sso_only = member.user, member.team.is_sso_only
    return user.is_active and (user.socialaccount_set.exists() if is_sso_only else user.has_joined)
