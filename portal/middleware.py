"""What holds for every page and form of the portal."""

import hashlib
from collections.abc import Callable

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.cache import add_never_cache_headers

from core import limits
from core.errors import Conflict
from infra.jobs.services import wait_until
from portal.views.errors import refusal_page
from teams.middleware import form_field

# A field that is random each time that a form is drawn.
FORM_ID_FIELD = "_form"
PENDING = "pending"

View = Callable[[HttpRequest], HttpResponse]


def keep_out_of_caches(respond: View) -> View:
    """Keep the Back button from showing a page after signing out, unless its view has a rule of its own."""

    def responding(request: HttpRequest) -> HttpResponse:
        if "Cache-Control" not in (response := respond(request)):
            add_never_cache_headers(response)
        return response

    return responding


def handle_forms_once(respond: View) -> View:
    """Answer a form that is sent again, by a double click or a reload, as it was answered before."""

    def responding(request: HttpRequest) -> HttpResponse:
        if not (request.user.is_authenticated and form_field(request, FORM_ID_FIELD)):
            return respond(request)
        key = _key_of(request)
        if not cache.add(key, PENDING, limits.FORM_REPEAT_SECONDS):
            if not wait_until(lambda: cache.get(key) != PENDING, limits.FORM_WAIT_SECONDS):
                return refusal_page(
                    request, Conflict("This form has been sent, and is still being worked on.")
                )
            if (location := cache.get(key)) is not None:
                return HttpResponseRedirect(location) if location else HttpResponse(status=204)
        response = respond(request)
        # Any other answer shows a mistake, a preview or a file, and has changed nothing.
        if response.status_code == 302 or (response.status_code == 200 and "HX-Request" in request.headers):
            cache.set(key, response.get("Location", ""), limits.FORM_REPEAT_SECONDS)
        else:
            cache.delete(key)
        return response

    return responding


def _key_of(request: HttpRequest) -> str:
    files = [(name, [(each.name, each.size) for each in own]) for name, own in request.FILES.lists()]
    sent = [request.session.session_key, request.get_full_path(), list(request.POST.lists()), files]
    return f"form:{hashlib.sha256(repr(sent).encode()).hexdigest()}"
