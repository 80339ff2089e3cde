"""What a public link shows: the latest published version, and nothing of the team."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from core.errors import NotFound
from procedures.services.sharing import shown_by
from procedures.views.reading import picture_response

View = Callable[..., HttpResponseBase]


def public(view: View) -> View:
    """Any site may frame it, since it has nothing to press that changes anything."""

    @wraps(view)
    @require_safe
    @xframe_options_exempt
    @csp_replace({"frame-ancestors": None})
    def wrapped(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            response = view(request, **arguments)
        except NotFound as refusal:
            response = render(request, "procedures/withdrawn.html", {"message": refusal.message}, status=404)
        response["X-Robots-Tag"] = "noindex"
        return response

    return wrapped


@never_cache
@public
def page(request: HttpRequest, secret: str, template: str = "procedures/public.html") -> HttpResponseBase:
    version = shown_by(secret)
    return render(
        request,
        template,
        {"version": version, "steps": version.steps.select_related("screenshot"), "secret": secret},
    )


@public
def picture(request: HttpRequest, secret: str, key: UUID) -> HttpResponseBase:
    return picture_response(request, get_object_or_404(shown_by(secret).steps, key=key))
