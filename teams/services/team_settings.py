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
    _require_unused_name(name)
    return people.add_member(people.get_or_create_team(name), owner.user.email, Role.OWNER, owner.user)


@transaction.atomic
def change_settings(owner: Membership, *, name: str, is_by_sso: bool, **rules: bool) -> None:
    """Rename the team and set its `RULES`. `is_by_sso` says whether the owner used single sign-on."""
    owner.require_owner()
    team = Team.objects.get(pk=owner.team_id)
    _require_unused_name(name, exclude=team)
    if rules.get("requires_sso") and not is_by_sso:
        raise Conflict("Sign in that way yourself first, or you would be locked out.", field="requires_sso")
    if rules.get("requires_sso") and not team.requires_sso:
        for token in Token.objects.filter(team=team).select_related("membership__user"):
            tokens.revoke(owner, token)
    for rule, is_on in rules.items():
        if is_on != getattr(team, rule):
            activity.log(owner, activity.Kind.ACCESS, f"turned {RULES[rule]} {'on' if is_on else 'off'}.")
            setattr(team, rule, is_on)
    team.name = " ".join(name.split())
    team.save()


def _require_unused_name(name: str, exclude: Team | None = None) -> None:
    if any(each != exclude for each in Team.objects.filter(name__iexact=" ".join(name.split()))):
        raise Conflict("Another team has this name.", field="name")
