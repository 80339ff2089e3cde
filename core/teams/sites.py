"""Sites: the apps that procedures belong to."""

from collections.abc import Iterable

from django.db.models import ProtectedError, RestrictedError

from core.errors import Conflict, Invalid
from core.screen.urls import origin_of
from core.teams.models import Membership, Site, Team


def site_for(team: Team, url: str | None) -> Site | None:
    """The site that covers an address, created if none does. None if it is no web address."""
    origin = origin_of(url)
    if not origin:
        return None
    covering = [site for site in Site.objects.filter(team=team) if site.covers(url)]
    if covering:
        return max(covering, key=lambda site: origin in site.origins)
    return Site.objects.create(team=team, name=origin.partition("://")[2][:100], origins=[origin])


def save_site(member: Membership, site: Site | None, *, name: str, origins: Iterable[str]) -> Site:
    member.require_editor()
    site = site or Site(team=member.team)
    site.name, site.origins = name, clean_origins(origins)
    site.save()
    return site


def delete_site(member: Membership, site: Site) -> None:
    member.require_editor()
    try:
        site.delete()
    except (ProtectedError, RestrictedError):
        raise Conflict(f"“{site}” has procedures, so it cannot be deleted.") from None


def clean_origins(entries: Iterable[str]) -> list[str]:
    """People paste whole addresses and leave out the scheme. Both are fine."""
    origins = []
    for entry in filter(None, (entry.strip("\ufeff \t\r\n") for entry in entries)):
        origin = origin_of(entry if "://" in entry else f"https://{entry}")
        if not origin:
            raise Invalid(f"“{entry}” is not an address such as https://app.example.com.", field="origins")
        origins.append(origin)
    if not origins:
        raise Invalid("Give at least one address.", field="origins")
    return list(dict.fromkeys(origins))
