"""Handing out the extension, and connecting it."""

import io
import json
import zipfile

from django.conf import settings
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from core.teams import devices
from core.teams.access import MemberRequest, member_required
from core.teams.tokens import create_token


def extension_files(server: str) -> dict[str, bytes]:
    """The built extension, told which server may connect it without asking."""
    built = settings.EXTENSION_DIR
    files = {path.relative_to(built).as_posix(): path.read_bytes() for path in built.rglob("*.*")}
    return files | {"server.json": json.dumps({"origin": server}).encode()}


@member_required
def page(request: MemberRequest) -> HttpResponse:
    return render(request, "teams/extension.html")


@member_required
def download(request: MemberRequest) -> HttpResponse:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in sorted(extension_files(request.build_absolute_uri("/").rstrip("/")).items()):
            archive.writestr(name, content)
    headers = {"Content-Disposition": content_disposition_header(True, "stepmark-extension.zip")}
    return HttpResponse(buffer.getvalue(), content_type="application/zip", headers=headers)


@require_POST
@member_required
def connect(request: MemberRequest) -> HttpResponse:
    """The portal's script passes this token straight to the extension."""
    browser = devices.name_of(request.headers.get("User-Agent", ""))
    return JsonResponse({"token": create_token(request.member, f"Extension: {browser}")})
