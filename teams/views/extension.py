import io
import json
import zipfile

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from teams.access import MemberRequest, member_required
from teams.services import crx, logins, rollout
from teams.services.tokens import create_token


def extension_files(server: str) -> dict[str, bytes]:
    """Return the built extension's files, with the server that may connect it without asking."""
    built = settings.EXTENSION_DIR
    files = {path.relative_to(built).as_posix(): path.read_bytes() for path in built.rglob("*.*")}
    return files | {"server.json": json.dumps({"origin": server}).encode()}


def zip_files(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in sorted(files.items()):
            archive.writestr(name, content)
    return buffer.getvalue()


@member_required
def page(request: MemberRequest) -> HttpResponse:
    return render(request, "teams/extension.html", {"has_an_address": bool(settings.PUBLIC_URL)})


@member_required
def download(request: MemberRequest) -> HttpResponse:
    content = zip_files(extension_files(_origin(request)))
    return _attachment("stepmark-extension.zip", content, "application/zip")


@require_safe
def updates(request: HttpRequest) -> HttpResponse:
    """Serve the update manifest. Browsers fetch it and the package with no login; neither has a secret."""
    context = {"id": rollout.extension_id(), "origin": _origin(request), "version": settings.VERSION}
    return HttpResponse(render_to_string("teams/updates.xml", context), content_type="application/xml")


@require_safe
def package(request: HttpRequest) -> HttpResponse:
    files = extension_files(origin := _origin(request))
    manifest = json.loads(files["manifest.json"]) | {"update_url": origin + rollout.UPDATES}
    files["manifest.json"] = json.dumps(manifest).encode()
    content = crx.sign(zip_files(files), rollout.signing_key())
    return HttpResponse(content, content_type="application/x-chrome-extension")


@require_safe
@member_required
def policy(request: MemberRequest, name: str) -> HttpResponse:
    request.member.require_owner()
    if name not in rollout.POLICIES:
        raise Http404
    return _attachment(name, rollout.POLICIES[name](_origin(request)), "application/octet-stream")


@require_POST
@member_required
def connect(request: MemberRequest) -> HttpResponse:
    """Create a token, which the portal's script passes straight to the extension."""
    browser = logins.describe_browser(request.headers.get("User-Agent", ""))
    name = _("Extension: {browser}").format(browser=browser)
    return JsonResponse({"token": create_token(request.member, name)})


def _origin(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def _attachment(name: str, content: bytes, kind: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, kind, headers=headers)
