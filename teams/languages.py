"""Which language and time zone each person reads in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from urllib.parse import unquote
from zoneinfo import available_timezones

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation
from django.utils.cache import patch_vary_headers

from infra.languages import accepted_language, active_language
from teams.models import User

# A page's script sets it to the browser's time zone.
ZONE_COOKIE = "stepmark_zone"

time_zones = cache(available_timezones)


def language_for(user: User | None, header: str) -> str:
    """Return the person's choice, or else their browser's. A program, which sends no header, gets English."""
    chosen = user.language if user and header.strip("* ") else ""
    return accepted_language(f"{chosen},{header}".lstrip(",")) or settings.LANGUAGE_CODE


def language_of(request: HttpRequest, user: User | None) -> str:
    """Return the language that the address asks for with `?language=`, or else the reader's."""
    asked = accepted_language(request.GET.get("language", ""))
    return asked or language_for(user, request.headers.get("Accept-Language", ""))


@contextmanager
def speaking_to(user: User) -> Iterator[None]:
    """Use a person's language and time zone while they are away, as for an e-mail to them."""
    language = accepted_language(user.language or user.browser_language) or settings.LANGUAGE_CODE
    with translation.override(language), timezone.override(user.time_zone or user.browser_time_zone or None):
        yield


def use_readers_language(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[..., HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        user = request.user if request.user.is_authenticated else None
        header, zone = (
            request.headers.get("Accept-Language", ""),
            unquote(request.COOKIES.get(ZONE_COOKIE, "")),
        )
        zone = zone if zone and zone in time_zones() else ""
        if user:
            _remember_browser(user, accepted_language(header), zone)
        language = language_of(request, user)
        with translation.override(language), timezone.override((user and user.time_zone) or zone or None):
            response = respond(request)
            response.setdefault("Content-Language", active_language())
        patch_vary_headers(response, ["Accept-Language"])
        return response

    return middleware


def _remember_browser(user: User, language: str | None, zone: str) -> None:
    seen = {"browser_language": language, "browser_time_zone": zone}
    if changes := {name: value for name, value in seen.items() if value and value != getattr(user, name)}:
        User.objects.filter(pk=user.pk).update(**changes)
