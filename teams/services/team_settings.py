from django.db import transaction

from core.errors import Conflict
from core.messages import say
from teams import activity
from teams.models import Membership, Role, Team, Token
from teams.services import people, tokens

# Each rule, with the activity log's lines for turning it off and on.
RULES = {
    "allows_public_links": (say("turned public links off."), say("turned public links on.")),
    "requires_review": (say("turned mandatory review off."), say("turned mandatory review on.")),
    "requires_sso": (say("turned mandatory single sign-on off."), say("turned mandatory single sign-on on.")),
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
        raise Conflict(
            say("Sign in that way yourself first, or you would be locked out."), field="requires_sso"
        )
    if rules.get("requires_sso") and not team.requires_sso:
        for token in Token.objects.filter(team=team, is_for_scim=False).select_related("membership__user"):
            tokens.revoke(owner, token)
    for rule, is_on in rules.items():
        if is_on != getattr(team, rule):
            activity.log(owner, activity.Kind.ACCESS, RULES[rule][is_on])
            setattr(team, rule, is_on)
    team.name = " ".join(name.split())
    team.save()


def _require_unused_name(name: str, exclude: Team | None = None) -> None:
    if any(each != exclude for each in people.teams_named(name)):
        raise Conflict(say("Another team has this name."), field="name")
