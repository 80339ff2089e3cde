"""Middleware that keeps pages out of caches, and keeps a form from being handled twice."""

import hashlib
from collections.abc import Callable

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.cache import add_never_cache_headers

from core import limits
from core.errors import Conflict
from core.messages import say
from infra.jobs.services import wait_until
from portal.views.errors import refusal_page
from teams.middleware import form_field

# A hidden field with a new random value each time that a form is rendered.
FORM_ID_FIELD = "_form"
PENDING = "pending"

View = Callable[[HttpRequest], HttpResponse]


def keep_out_of_caches(respond: View) -> View:
    """Forbid caching unless the view sets a rule, so that Back shows no page after signing out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "Cache-Control" not in (response := respond(request)):
            add_never_cache_headers(response)
        return response

    return middleware


def handle_forms_once(respond: View) -> View:
    """Give a form that is sent again, by a double click or a reload, its first response."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not (request.user.is_authenticated and form_field(request, FORM_ID_FIELD)):
            return respond(request)
        key = _cache_key(request)
        if not cache.add(key, PENDING, limits.FORM_REPEAT_SECONDS):
            if not wait_until(lambda: cache.get(key) != PENDING, limits.FORM_WAIT_SECONDS):
                return refusal_page(request, Conflict(say("This form is still being worked on.")))
            if (location := cache.get(key)) is not None:
                return HttpResponseRedirect(location) if location else HttpResponse(status=204)
        response = respond(request)
        # Any other answer shows a mistake, a preview or a file, and has changed nothing.
        if response.status_code == 302 or (response.status_code == 200 and "HX-Request" in request.headers):
            cache.set(key, response.get("Location", ""), limits.FORM_REPEAT_SECONDS)
        else:
            cache.delete(key)
        return response

    return middleware


def _cache_key(request: HttpRequest) -> str:
    files = [(name, [(each.name, each.size) for each in own]) for name, own in request.FILES.lists()]
    sent = [request.session.session_key, request.get_full_path(), list(request.POST.lists()), files]
    return f"form:{hashlib.sha256(repr(sent).encode()).hexdigest()}"
