import mimetypes
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

PAGE_LENGTH = 30

form_view = require_http_methods(["GET", "HEAD", "POST"])


def paginate(request: HttpRequest, rows: QuerySet | list[Any]) -> Page:
    return Paginator(rows, PAGE_LENGTH).get_page(request.GET.get("page"))


def next_url(request: HttpRequest, default: str) -> str:
    """Return the local path that the request gives as `next`, or the default."""
    path = request.POST.get("next") or request.GET.get("next", "")
    return path if path.startswith("/") and url_has_allowed_host_and_scheme(path, None) else default


def attachment(name: str, content: bytes) -> HttpResponse:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return HttpResponse(content, content_type=kind, headers=headers)
