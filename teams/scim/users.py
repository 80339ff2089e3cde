"""Maps SCIM's users to a team's members. A user's id is that of the membership."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from uuid import uuid4

import scim2_models as scim
from django.db.models import ProtectedError, Q, QuerySet

from core.errors import Invalid
from core.language.text import caseless, shorten
from core.messages import say
from teams import activity
from teams.models import Membership, OneTimeLink, Role, Team, User
from teams.scim.models import ScimUser
from teams.services import people, sso


class Email(scim.Email):
    value: str | None = None
    """The e-mail address. One such as `ann@corp.local` is taken too."""


class LenientUser(scim.User[scim.AnyExtension]):
    """A user whom no odd address keeps from being created or deactivated."""

    emails: list[Email] | None = None  # type: ignore[assignment]
    """E-mail addresses. The primary one is the account's."""


LenientUser.__name__ = "User"  # It names the schema and the resource type.
Resource = LenientUser[scim.EnterpriseUser]
# The domain of someone for whom the provider gives no address. No mail can reach it.
NO_ADDRESS = "scim.invalid"
ID_CHARS = 512


def rows(team: Team) -> QuerySet[Membership]:
    members = Membership.with_deactivated.filter(team=team).order_by("created_at", "pk")
    return members.select_related("team", "user", "scim_user").prefetch_related("groups")


def narrow(attribute: str, value: str) -> Q:
    """Return a condition that every user meets whose attribute has this value."""
    if attribute == "username":
        return Q(scim_user__user_name=caseless(value)) | Q(scim_user=None, user__email=value.lower())
    return Q(scim_user__external_id=value) if attribute == "externalid" else Q()


def to_resources(found: Sequence[Membership], *, with_members: bool = True) -> list[Resource]:
    return list(map(_to_resource, found))


def _to_resource(member: Membership) -> Resource:
    stored: ScimUser | None = getattr(member, "scim_user", None)
    resource = Resource.model_validate(stored.attributes if stored else _own_attributes(member.user))
    resource.id = str(member.pk)
    # A provider that removes `active` reads none back, and changes nobody's access.
    if resource.active is not None:
        resource.active = member.is_active
    groups = [scim.GroupMembership(value=str(each.pk), display=each.name) for each in member.groups.all()]
    changed = stored.updated_at if stored else member.created_at
    resource.groups = groups or None
    resource.meta = scim.Meta(resource_type="User", created=member.created_at, last_modified=changed)
    return resource


def _own_attributes(user: User) -> dict[str, Any]:
    """Describe a member who was invited, so that the provider can find them and take them over."""
    address = {"value": user.email, "type": "work", "primary": True}
    return {"userName": user.email, "displayName": user.name or None, "emails": [address], "active": True}


def create(team: Team, resource: Resource) -> Membership:
    """Add a member. One who was invited with the same address is taken over, and keeps their role."""
    _require_free_name(team, resource)
    email = _address(resource) or f"{uuid4().hex}@{NO_ADDRESS}"
    member = rows(team).filter(user__email=email).first()
    if member and member.is_provisioned and not member.is_active:
        # Entra ID renames a user whom it has deleted. The address's next holder gets none of their rights.
        delete(member)
        member = None
    if member is None:
        member = people.add_member(team, email, Role.MEMBER)
    elif member.is_provisioned:
        raise scim.UniquenessException(detail=f"Another user has the e-mail address {email}.")
    resource.active = resource.active is not False
    update(member, resource)
    return member


def update(member: Membership, resource: Resource) -> None:
    _require_free_name(member.team, resource, member)
    stored: ScimUser | None = getattr(member, "scim_user", None)
    # Someone whose address was given apart from their `userName` keeps it, if it is now left out.
    keeps_address = stored and not resource.emails and stored.user_name != member.user.email
    email = None if keeps_address and not member.user.email.endswith(NO_ADDRESS) else _address(resource)
    attributes = resource.model_dump(
        exclude={"id", "meta", "groups", "password"}, scim_ctx=None, mode="json", exclude_none=True
    )
    keys = {"user_name": caseless(resource.user_name or ""), "external_id": resource.external_id or ""}
    if not keys["user_name"] or max(map(len, keys.values())) > ID_CHARS:
        raise scim.InvalidValueException(detail=f"userName and externalId have 1 to {ID_CHARS} characters.")
    defaults = keys | {"team": member.team, "attributes": attributes}
    ScimUser.objects.update_or_create(membership=member, defaults=defaults)
    member.is_provisioned = True
    member.save(update_fields=["is_provisioned"])
    _update_account(member, resource, email)
    if resource.active is not None and resource.active != member.is_active:
        (people.reactivate if resource.active else people.deactivate)(member, None)
    sso.sync_provisioned_roles(Membership.objects.filter(pk=member.pk))


def delete(member: Membership) -> None:
    people.end_membership(member, None)


def _require_free_name(team: Team, resource: Resource, member: Membership | None = None) -> None:
    name = resource.user_name or ""
    if any(each != member for each in rows(team).filter(narrow("username", name))):
        raise scim.UniquenessException(detail=f"Another user has the userName {name}.")


def _update_account(member: Membership, resource: Resource, email: str | None) -> None:
    """Give the account its name and address, unless another team, with another provider, shares it."""
    user, is_shared = member.user, people.has_another_team(member)
    if (name := _name(resource)) and not (is_shared and user.name):
        user.name = name
    if email and email != user.email and not is_shared:
        # An account that was never used, and is in no team any more, does not hold its address.
        with suppress(ProtectedError):
            User.objects.filter(email=email, last_login=None, memberships=None).delete()
        if not User.objects.filter(email=email).exists():
            line = say("changed the address {old_email} to {email}.", old_email=user.email, email=email)
            activity.log_in_team(member.team_id, None, activity.Kind.ACCESS, line)
            OneTimeLink.objects.filter(user=user).delete()
            user.email = email
        # A conflict must never keep someone who has left from being deactivated.
        elif resource.active is not False:
            raise scim.UniquenessException(detail=f"Another account has the e-mail address {email}.")
    user.save(update_fields=["name", "email"])


def _address(resource: Resource) -> str | None:
    listed = sorted(resource.emails or [], key=lambda each: (not each.primary, each.type != "work"))
    for text in [*(each.value for each in listed), resource.user_name]:
        with suppress(Invalid):
            return people.clean_email(text or "")
    return None


def _name(resource: Resource) -> str:
    name = resource.name or scim.Name()
    parts = f"{name.given_name or ''} {name.family_name or ''}"
    return shorten(resource.display_name or name.formatted or parts, 150)
