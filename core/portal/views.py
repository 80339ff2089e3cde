from django.core.paginator import Page, Paginator
from django.db import DatabaseError, connection
from django.db.models import QuerySet
from django.http import HttpRequest, JsonResponse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_safe

PAGE_LENGTH = 30

form_view = require_http_methods(["GET", "HEAD", "POST"])


@require_safe
def health(request: HttpRequest) -> JsonResponse:
    try:
        connection.ensure_connection()
    except DatabaseError:
        return JsonResponse({"status": "The database cannot be reached."}, status=503)
    return JsonResponse({"status": "ok"})


def page_of(request: HttpRequest, rows: QuerySet) -> Page:
    return Paginator(rows, PAGE_LENGTH).get_page(request.GET.get("page"))


def way_back(request: HttpRequest, otherwise: str) -> str:
    """The page of ours that the request names as `next`."""
    path = request.POST.get("next") or request.GET.get("next", "")
    return path if path.startswith("/") and url_has_allowed_host_and_scheme(path, None) else otherwise
