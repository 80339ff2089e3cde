"""Downloads of procedures and collections, for the portal and the API."""

from uuid import UUID

from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render

from composer.text.plain import to_plain
from core.errors import Conflict
from core.messages import say
from infra.languages import words
from infra.web.views import attachment
from procedures.exports.handout import build_handout
from procedures.exports.html import write_article
from procedures.folder_limits import hidden_from
from procedures.models import Collection, Version
from procedures.services import videos
from procedures.services.exporting import export, log_export, stem_of
from procedures.views.access import get_draft, get_version, visible
from teams.access import MemberRequest, get_visible, member_required
from teams.models import Membership

CAPTIONS = "vtt"


def export_response(member: Membership, source: Version | Collection, format: str) -> HttpResponseBase:
    """Answer with the file, or with 202 and its progress while a video is being made."""
    if format not in (*videos.FORMATS, CAPTIONS):
        file = export(source, format, member)
        log_export(source, format, member.user)
        return attachment(file.name, file.content)
    video, name = (
        videos.ensure_video(member, source, "mp4" if format == CAPTIONS else format),
        f"{stem_of(source)}.{format}",
    )
    if not video.file:
        return JsonResponse({"progress": video.progress}, status=202, headers={"Retry-After": "1"})
    if format == CAPTIONS:
        return attachment(name, video.captions.encode())
    log_export(source, format, member.user)
    with video.file.open("rb") as stored:
        return attachment(name, stored.read())


def _download_or_progress(
    request: MemberRequest, source: Version | Collection, format: str
) -> HttpResponseBase:
    if format not in videos.FORMATS or "file" in request.GET:
        return export_response(request.member, source, format)
    context: dict[str, object] = {"source": source, "format": format}
    try:
        context["video"] = videos.ensure_video(request.member, source, format)
    except Conflict as refusal:
        context["problem"] = words(refusal.message)
    return render(request, "procedures/video.html", context)


@member_required
def procedure_export(
    request: MemberRequest, pk: UUID, format: str, number: int | None = None, is_draft: bool = False
) -> HttpResponseBase:
    version = (
        get_draft(request.member, visible(request, pk))
        if is_draft
        else get_version(visible(request, pk), number)
    )
    return _download_or_progress(request, version, format)


@member_required
def collection_export(request: MemberRequest, pk: UUID, format: str) -> HttpResponseBase:
    return _download_or_progress(request, get_visible(Collection, request.member, pk=pk), format)


@member_required
def procedure_article(request: MemberRequest, pk: UUID) -> HttpResponse:
    """Return the procedure as HTML and plain text, for the clipboard."""
    handout = build_handout(version := visible(request, pk).current, hidden_from(request.member))
    log_export(version, say("for a help centre"), request.member.user)
    text = "\n".join(f"{each.number}. {to_plain(each.document)}" for each in handout.entries)
    return JsonResponse({"text/html": write_article(handout), "text/plain": text})
