"""The pages behind a public link. They show the latest published version, and of the team only its brand."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any
from uuid import UUID

from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from core.errors import NotFound
from infra.languages import words
from procedures.localising import languages_of, localise
from procedures.models import PublicLink, Step
from procedures.services.sharing import get_link, get_shared_version, hidden_from_the_public
from procedures.views.reading import picture_response
from teams.models import Brand

View = Callable[..., HttpResponseBase]


def public(view: View) -> View:
    """Make a view public. Any site may frame it, since nothing on it changes data."""

    @wraps(view)
    @require_safe
    @xframe_options_exempt
    @csp_replace({"frame-ancestors": None})
    def wrapped(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            response = view(request, **arguments)
        except NotFound as refusal:
            response = render(
                request, "procedures/withdrawn.html", {"message": words(refusal.message)}, status=404
            )
        response["X-Robots-Tag"] = "noindex"
        return response

    return wrapped


@public
def page(
    request: HttpRequest, secret: str, pk: UUID | None = None, template: str = "procedures/public.html"
) -> HttpResponseBase:
    link = get_link(secret)
    context: dict[str, Any] = {
        "secret": secret,
        "brand": Brand.of(link.team_id),
        "collection": link.collection,
    }
    hidden = hidden_from_the_public(link.team_id)
    if link.collection and pk is None:
        return render(
            request,
            "procedures/public_collection.html",
            context | {"items": link.collection.shown_items(hidden)},
        )
    version, steps = localise(get_shared_version(link, pk))
    address = reverse("procedures:public", args=[secret, pk] if pk else [secret])
    context |= {
        "version": version,
        "steps": steps,
        "address": address,
        "languages": languages_of(version.procedure),
        "public_links": _included_links(
            [each for each in steps if each.included and each.included.folder_id not in hidden]
        ),
    }
    return render(request, template, context)


@public
def stylesheet(request: HttpRequest, secret: str) -> HttpResponseBase:
    """Serve the team's colour. The Content Security Policy allows no style in the page itself."""
    brand = Brand.of(get_link(secret).team_id)
    return render(request, "procedures/brand.css.txt", {"brand": brand}, "text/css")


def _included_links(steps: Sequence[Step]) -> dict[UUID, PublicLink]:
    """Return a working public link, if there is one, to each included procedure, by the step's key."""
    included = [each.included for each in steps if each.included and each.included.is_in_use]
    links = PublicLink.objects.filter(procedure__in=included).order_by("created_at")
    working = {each.procedure_id: each for each in links if not each.has_expired}
    return {each.key: working[each.included_id] for each in steps if each.included_id in working}


@public
def picture(request: HttpRequest, secret: str, key: UUID, pk: UUID | None = None) -> HttpResponseBase:
    return picture_response(
        request, get_object_or_404(get_shared_version(get_link(secret), pk).steps, key=key)
    )
