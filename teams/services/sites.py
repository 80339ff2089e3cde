from collections.abc import Iterable
from uuid import UUID

import soupsieve
from django.db.models import ProtectedError, QuerySet, RestrictedError

from core.errors import Conflict, Forbidden, Invalid
from core.messages import say
from core.screen.urls import origin_of
from infra.prepared import prepared
from teams.models import Membership, Site, Team


def get_or_create_site(team: Team, url: str | None, name: str = "") -> Site | None:
    """Return the site that covers a URL, creating it if needed, or None if this is not a web address."""
    if not (origin := origin_of(url)):
        return None
    if covering := [site for site in Site.objects.filter(team=team) if site.covers(url)]:
        return max(covering, key=lambda site: origin in site.origins)
    host = origin.partition("://")[2]
    is_taken = Site.objects.filter(team=team, name=name).exists()
    name = f"{name} ({host})" if name and is_taken else name or host
    return Site.objects.create(team=team, name=name[:100], origins=[origin])


def save_site(member: Membership, site: Site | None, *, name: str, origins: Iterable[str]) -> Site:
    member.require_editor()
    site = site or Site(team=member.team)
    origins = clean_origins(origins)
    if Site.objects.filter(pk=site.pk).exclude(origins=origins).exists():
        _guard_privacy(member, site)
    site.name, site.origins = name, origins
    site.save()
    return site


def set_privacy(
    member: Membership, site: Site, *, capture: str, mask_contacts: bool, masked_selectors: Iterable[str]
) -> None:
    member.require_owner()
    site.capture, site.mask_contacts = capture, mask_contacts
    site.masked_selectors = _clean_selectors(masked_selectors)
    site.save()


def require_recordable(team_id: UUID, url: str | None, *, field: str) -> None:
    """Refuse data from a site that is never recorded. Our extension sends none, but another client might."""
    for name, origins in _never_recorded(team_id):
        if Site(origins=origins).covers(url):
            raise Forbidden(
                say("An owner has ruled that “{name}” is never recorded.", name=name), field=field
            )


@prepared
def _never_recorded(team_id: UUID) -> QuerySet[Site, tuple[str, list[str]]]:
    return Site.objects.filter(team=team_id, capture=Site.Capture.NEVER).values_list("name", "origins")


def delete_site(member: Membership, site: Site) -> None:
    member.require_editor()
    _guard_privacy(member, site)
    try:
        site.delete()
    except (ProtectedError, RestrictedError):
        raise Conflict(say("“{name}” has procedures, so it cannot be deleted.", name=site)) from None


def clean_origins(entries: Iterable[str]) -> list[str]:
    """Return the distinct origins of the entries, which may be whole addresses or lack a scheme."""
    origins = []
    for entry in filter(None, (entry.strip("\ufeff \t\r\n") for entry in entries)):
        origin = origin_of(entry if "://" in entry else f"https://{entry}")
        if not origin:
            raise Invalid(
                say("“{entry}” is not an address such as https://app.example.com.", entry=entry),
                field="origins",
            )
        origins.append(origin)
    if not origins:
        raise Invalid(say("Give at least one address."), field="origins")
    return list(dict.fromkeys(origins))


def _clean_selectors(entries: Iterable[str]) -> list[str]:
    selectors = list(dict.fromkeys(filter(None, (entry.strip("\ufeff \t\r\n,;") for entry in entries))))
    for selector in selectors:
        try:
            soupsieve.compile(selector)
        except (soupsieve.SelectorSyntaxError, NotImplementedError, RecursionError):
            fault = say(
                "“{selector}” is not a CSS selector of elements, such as .customer-name.", selector=selector
            )
            raise Invalid(fault, field="masked_selectors") from None
    return selectors


def _guard_privacy(member: Membership, site: Site) -> None:
    """Require an owner if the site has privacy rules, since removing an origin frees it from them."""
    if site.has_own_privacy and not member.is_owner:
        raise Forbidden(
            say("This site has privacy rules, so only an owner can change addresses or delete it.")
        )
