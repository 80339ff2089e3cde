from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from core.errors import Conflict, Forbidden, Invalid, NotFound, Outage, Refusal, TooLarge
from core.messages import say
from infra import outages
from infra.api.errors import error_body
from infra.languages import words
from teams.middleware import SsoRequired

HEADINGS = {403: say("You can’t do that here"), 404: say("Nothing here")}


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, outages.CAUSES):
            # A page of the portal would need the database for its menu.
            message = words(outages.report_outage(exception).message)
            return HttpResponse(message, "text/plain; charset=utf-8", Outage.status)
        return refusal_page(request, exception) if isinstance(exception, Refusal) else None


def refusal_page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    is_api = request.path.startswith("/api/") or "Authorization" in request.headers
    if is_api or request.headers.get("HX-Request"):
        return JsonResponse(error_body(refusal) | {"message": words(refusal.message)}, status=refusal.status)
    if (page := _page_of_form(request)) and isinstance(refusal, Invalid | Conflict | TooLarge):
        messages.error(request, words(refusal.message), extra_tags="refusal")
        return HttpResponseRedirect(page, status=303)
    context = {
        "heading": words(HEADINGS.get(refusal.status, say("That didn’t work"))),
        "message": words(refusal.message),
        "needs_sso": isinstance(refusal, SsoRequired),
        "may_be_elsewhere": refusal.status == 404,
    }
    return render(request, "portal/error.html", context, status=refusal.status)


def _page_of_form(request: HttpRequest) -> str | None:
    """Return the page from which a form was sent. Its script refills the form, and shows the message."""
    page = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(page, request.get_host())
    return page if request.method == "POST" and is_ours else None


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = say("It may have been deleted, or it may belong to another team.")
    return refusal_page(request, NotFound(message, field="path"))


def forbidden(request: HttpRequest, exception: PermissionDenied) -> HttpResponse:
    message = exception.args[0] if str(exception) else say("Ask an owner of the team for access.")
    return refusal_page(request, Forbidden(message))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal_page(request, Forbidden(say("The page was out of date. Reload it and try again.")))
