"""Recordings to and from files, in the portal and the API."""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import partial
from tempfile import TemporaryFile
from typing import IO
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from core import limits
from core.errors import Invalid
from core.messages import say
from infra.web.views import attachment
from recorder.forms import MappingForm
from recorder.models import Import, Recording
from recorder.services.exporting import export_recording
from recorder.services.importing import confirm_columns, start_import
from recorder.services.task_logs import export_tasks
from recorder.ui_logs.columns import Preview
from teams import activity
from teams.access import MemberRequest, get_visible, member_required
from teams.models import Membership


def export_response(member: Membership, recording: Recording) -> HttpResponseBase:
    words = say("exported a recording by {author}.", author=recording.author)
    activity.log(member, activity.Kind.EXPORTED, words, recording)
    name = f"recording-{recording.created_at:%Y-%m-%d}.zip"
    return zip_response(name, partial(export_recording, recording))


def zip_response(name: str, write: Callable[[IO[bytes]], None]) -> HttpResponseBase:
    write(file := TemporaryFile())  # noqa: SIM115
    disposition = content_disposition_header(True, name) or ""
    headers = {"Content-Length": str(file.tell()), "Content-Disposition": disposition}
    return StreamingHttpResponse(_chunks(file), content_type="application/zip", headers=headers)


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    """Stream the file, since under ASGI Django would read a FileResponse into memory whole."""
    with file:
        file.seek(0)
        while chunk := await asyncio.to_thread(file.read, limits.MB):
            yield chunk


@member_required
def recording_export(request: MemberRequest, pk: UUID) -> HttpResponseBase:
    return export_response(request.member, get_visible(Recording, request.member, pk=pk))


@require_POST
@member_required
def import_start(request: MemberRequest) -> HttpResponse:
    if (file := request.FILES.get("file")) is None:
        raise Invalid(say("Choose a file to import."), field="file")
    return redirect(start_import(request.member, file, file.name or "The file"))


@member_required
def import_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    started = get_visible(Import, request.member, pk=pk)
    if started.recording and request.htmx:
        return HttpResponseClientRedirect(started.recording.get_absolute_url())
    if started.recording:
        return redirect(started.recording)
    form = (
        MappingForm(request.POST or None, Preview.read(started.preview)) if started.awaits_columns else None
    )
    if form and form.is_valid():
        confirm_columns(started, form.mapping())
        return redirect(started)
    return render(request, "recorder/import.html", {"import": started, "form": form})


@require_safe
@member_required
def task_log(request: MemberRequest, format: str, pk: UUID | None = None) -> HttpResponse:
    return attachment(*export_tasks(request.member, format, pk))
