import json
from uuid import UUID

from django.contrib import messages
from django.db.models import Max, Model, Prefetch, prefetch_related_objects
from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.screen.targets import Target
from infra.web.views import paginate
from recorder.models import RawWorkflow, RecordedEvent, Recording, Screenshot
from recorder.perception import ocr
from recorder.services import trash
from recorder.services.descriptions import summary_of
from recorder.services.finalizing import finalize
from recorder.services.recordings import share_recording
from recorder.services.workflow_views import views_by_recording
from teams.access import MemberRequest, get_visible, member_required

# How many events outside any workflow the recording's page shows. The timeline shows all.
LOOSE_SHOWN = 30


def private_file_response(file: FieldFile, content_type: str) -> HttpResponseBase:
    headers = {"Cache-Control": "private, no-cache"}
    return FileResponse(file.open("rb"), content_type=content_type, headers=headers)


def screenshot_response(screenshot: Screenshot | None, *, small: bool = False) -> HttpResponseBase:
    if screenshot is None:
        raise Http404
    if small and screenshot.thumbnail:
        return private_file_response(screenshot.thumbnail, "image/webp")
    return private_file_response(screenshot.file, screenshot.content_type)


@member_required
def recording_list(request: MemberRequest) -> HttpResponse:
    named = (
        RawWorkflow.objects.visible_to(request.member)
        .select_related("workflow")
        .only("recording", "workflow__name")
    )
    rows = Recording.objects.visible_to(request.member).select_related("author")
    rows = rows.prefetch_related(Prefetch("raw_workflows", named)).order_by("-created_at")
    return render(request, "recorder/recordings.html", {"page": paginate(request, rows)})


@member_required
def recording_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    recording = get_visible(Recording, request.member, pk=pk)
    latest = recording.events.aggregate(last=Max("created_at"))["last"]
    parties = list(recording.parties.all()) if recording.status == Recording.Status.RECORDING else []
    awaited = any(each.has_finished for each in parties) and min(parties, key=lambda each: each.has_finished)
    progress = f"{recording.status}-{recording.progress}-{latest}-{bool(awaited)}"
    if request.GET.get("seen") == progress:
        return HttpResponse(status=204)
    is_finalized = recording.status == Recording.Status.FINALIZED
    events = recording.events.select_related("screenshot", "screen_before", "screen_after")
    loose = events.filter(raw_workflows=None)
    raws = Prefetch("raw_workflows", RawWorkflow.objects.visible_to(request.member))
    prefetch_related_objects([recording], raws, "raw_workflows__workflow__procedures")
    context = {
        "recording": recording,
        "progress": progress,
        "awaited": awaited,
        "workflows": views_by_recording([(each, recording) for each in recording.workflows if is_finalized]),
        "loose_count": loose.count(),
        "loose_events": [(row, summary_of(row)) for row in reversed(loose.reverse()[:LOOSE_SHOWN])],
    }
    return render(request, "recorder/recording.html", context)


@require_POST
@member_required
def recording_finalize(request: MemberRequest, pk: UUID) -> HttpResponse:
    return redirect(finalize(request.member, get_visible(Recording, request.member, pk=pk)))


@require_POST
@member_required
def recording_share(request: MemberRequest, pk: UUID) -> HttpResponse:
    recording = get_visible(Recording, request.member, pk=pk)
    share_recording(request.member, recording, request.POST.get("shared") == "yes")
    return redirect(recording)


@require_POST
@member_required
def recording_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    trash.delete(request.member, get_visible(Recording, request.member, pk=pk))
    messages.success(request, _("The recording is in the trash."))
    return redirect("recorder:recordings")


@member_required
def event_screenshot(request: MemberRequest, pk: UUID) -> HttpResponseBase:
    row = get_visible(RecordedEvent, request.member, pk=pk)
    return screenshot_response(row.screenshot, small="small" in request.GET)


@member_required
def event_inspect(request: MemberRequest, pk: UUID) -> HttpResponse:
    row = get_visible(RecordedEvent, request.member, pk=pk)
    address = reverse("recorder:screenshot", args=[pk])
    return inspector_page(request, summary_of(row), row.event.target, row.screenshot, address, row.recording)


@member_required
def screenshot_file(request: MemberRequest, pk: UUID) -> HttpResponseBase:
    return screenshot_response(get_visible(Screenshot, request.member, pk=pk))


def inspector_page(
    request: MemberRequest,
    words: str,
    target: Target | None,
    screenshot: Screenshot | None,
    address: str,
    parent: Model,
) -> HttpResponse:
    parts = target.as_json() if target else {}
    if screenshot and screenshot.vision:
        parts[_("what the model saw")] = screenshot.vision
    context = {
        "words": words,
        "target": target,
        "image": screenshot,
        "address": address,
        "parent": parent,
        "parts": {name: json.dumps(part, indent=2, ensure_ascii=False) for name, part in parts.items()},
        "ocr_problem": ocr.unavailable_reason() if target and target.is_weak else None,
    }
    return render(request, "recorder/inspector.html", context)
