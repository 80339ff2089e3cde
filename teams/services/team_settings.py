"""Starting a team, and what its owners decide for it."""

from django.db import transaction

from core.errors import Conflict
from teams import activity
from teams.models import Membership, Role, Team, Token
from teams.services import people, tokens

RULES = {
    "allows_public_links": "public links",
    "requires_review": "mandatory review",
    "requires_sso": "mandatory single sign-on",
}


@transaction.atomic
def start_team(owner: Membership, name: str) -> Membership:
    owner.require_owner()
    _require_free(name)
    return people.add_member(people.team_named(name), owner.user.email, Role.OWNER, owner.user)


@transaction.atomic
def change_settings(owner: Membership, *, name: str, is_by_sso: bool, **rules: bool) -> None:
    """`is_by_sso` says how the owner signed in, and `rules` are those of `RULES`."""
    owner.require_owner()
    team = Team.objects.get(pk=owner.team_id)
    _require_free(name, but=team)
    if rules.get("requires_sso") and not is_by_sso:
        raise Conflict(
            "Sign in that way yourself first, so that you are not locked out.", field="requires_sso"
        )
    if rules.get("requires_sso") and not team.requires_sso:
        for token in Token.objects.filter(team=team).select_related("membership__user"):
            tokens.revoke(owner, token)
    for rule, is_on in rules.items():
        if is_on != getattr(team, rule):
            activity.note(owner, activity.Kind.ACCESS, f"turned {RULES[rule]} {'on' if is_on else 'off'}.")
            setattr(team, rule, is_on)
    team.name = " ".join(name.split())
    team.save()


def _require_free(name: str, but: Team | None = None) -> None:
    if any(each != but for each in Team.objects.filter(name__iexact=" ".join(name.split()))):
        raise Conflict("Another team has this name.", field="name")
