"""Recordings to and from files, in the portal and the API."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from tempfile import TemporaryFile
from typing import IO, Any
from uuid import UUID

from django.core.files import File
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core import limits
from core.api.views import TeamViewSet
from core.errors import Invalid
from core.teams import activity
from core.teams.access import MemberRequest, get_visible, member_required
from core.teams.models import Membership
from recorder.models import Import, Recording
from recorder.services.exporting import export_recording
from recorder.services.importing import start_import


def export_response(member: Membership, recording: Recording) -> HttpResponseBase:
    activity.note(member, activity.Kind.EXPORTED, f"exported a recording by {recording.author}.", recording)
    file = TemporaryFile()  # noqa: SIM115
    export_recording(recording, file)
    headers = {
        "Content-Length": str(file.tell()),
        "Content-Disposition": content_disposition_header(
            True, f"recording-{recording.created_at:%Y-%m-%d}.zip"
        )
        or "",
    }
    return StreamingHttpResponse(_chunks(file), content_type="application/zip", headers=headers)


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django would read a FileResponse into memory whole."""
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
        raise Invalid("Choose a file to import.", field="file")
    return redirect(start_import(request.member, file, file.name or "The file"))


@member_required
def import_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    started = get_visible(Import, request.member, pk=pk)
    if started.recording and request.htmx:
        return HttpResponseClientRedirect(started.recording.get_absolute_url())
    if started.recording:
        return redirect(started.recording)
    return render(request, "recorder/import.html", {"import": started})


class ImportSerializer(serializers.ModelSerializer[Import]):
    class Meta:
        model = Import
        fields = ["id", "progress", "problem", "recording", "created_at"]


class ImportViewSet(TeamViewSet):
    queryset = Import.objects.all()
    serializer_class = ImportSerializer

    @extend_schema(
        request={"application/octet-stream": OpenApiTypes.BINARY}, responses={202: ImportSerializer}
    )
    def create(self, request: Request) -> Response:
        """The body is the file. The import is over once it has a `recording` or a `problem`."""
        body: Any = request.stream
        if body is None:
            raise Invalid("Send the file as the request’s body, with its length.", field="body")
        with TemporaryFile() as file:
            shutil.copyfileobj(body, file)
            started = start_import(self.member, File(file), "The file")
        return Response(ImportSerializer(started).data, status=202)
