from collections.abc import Callable
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from core.errors import Invalid
from core.messages import say
from infra.web.forms import require_valid
from infra.web.views import paginate
from recorder.models import Correction, RecordedEvent, Recording, RefinedWorkflow
from recorder.services import corrections, timelines, undoing
from recorder.services.workflow_views import WorkflowView, build_views
from recorder.services.worth import worth_of
from teams.access import MemberRequest, get_visible, member_required
from teams.models import Membership

STRETCHES_PER_PAGE = 12
VARIANTS_SHOWN = 12


class NameForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=200)


@member_required
def discover(request: MemberRequest) -> HttpResponse:
    rows = RefinedWorkflow.objects.visible_to(request.member).defer("profiles")
    page = paginate(request, rows.prefetch_related("procedures"))
    context = {"page": page, "corrections": _corrections(request)}
    return render(request, "recorder/discover.html", context | {"worths": worth_of(request.member, page)})


@member_required
def workflow_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    view = _get_view(request, pk)
    others = RefinedWorkflow.objects.visible_to(request.member).exclude(pk=pk).only("name", "count")
    variants = view.variants[:VARIANTS_SHOWN]
    context: dict[str, object] = {
        "workflow": view.workflow,
        "view": view,
        "variants": variants,
        "others": others,
    }
    context |= {"worth": worth_of(request.member, [view.workflow])[0], "corrections": _corrections(request)}
    return render(request, "recorder/workflow.html", context)


@member_required
def workflow_map(request: MemberRequest, pk: UUID) -> HttpResponse:
    return render(request, "recorder/map.html", {"view": _get_view(request, pk)})


@require_POST
@member_required
def workflow_rename(request: MemberRequest, pk: UUID) -> HttpResponse:
    workflow = _get_editable(request, pk)
    corrections.rename(request.member, workflow, **require_valid(NameForm(request.POST)))
    return redirect(workflow)


@require_POST
@member_required
def workflow_merge(request: MemberRequest, pk: UUID) -> HttpResponse:
    workflow = _get_editable(request, pk)
    other = get_visible(RefinedWorkflow, request.member, pk=_posted_ids(request, "workflow")[0])
    corrections.merge_workflows(request.member, workflow, other)
    messages.success(request, _("Merged “{name}” into this workflow.").format(name=other))
    return redirect(workflow)


@require_POST
@member_required
def workflow_unmerge(request: MemberRequest, pk: UUID) -> HttpResponse:
    workflow = _get_editable(request, pk)
    other = corrections.undo_merge(request.member, workflow, _posted_ids(request, "workflow")[0])
    notice = _("This is a workflow of its own again, apart from “{name}”.")
    messages.success(request, notice.format(name=workflow))
    return redirect(other)


@require_POST
@member_required
def workflow_separate(request: MemberRequest, pk: UUID) -> HttpResponse:
    workflow = _get_editable(request, pk)
    new = corrections.separate(request.member, workflow, _posted_ids(request, "sources"))
    notice = _("This is now a workflow of its own, apart from “{name}”.")
    messages.success(request, notice.format(name=workflow))
    return redirect(new)


@member_required
def timeline(request: MemberRequest, pk: UUID) -> HttpResponse:
    recording = get_visible(Recording, request.member, pk=pk)
    if recording.status != Recording.Status.FINALIZED:
        return redirect(recording)
    stretches = timelines.list_stretches(request.member, recording)
    starts = [str(each.places.start) for each in stretches]
    wanted = starts.index(request.GET["at"]) if request.GET.get("at") in starts else 0
    number = request.GET.get("page") or wanted // STRETCHES_PER_PAGE + 1
    page = Paginator(stretches, STRETCHES_PER_PAGE).get_page(number)
    timelines.load_events(recording, page)
    return render(
        request,
        "recorder/timeline.html",
        {"recording": recording, "page": page, "corrections": _corrections(request, recording=recording)},
    )


@require_POST
@member_required
def recut(
    request: MemberRequest, pk: UUID, correct: Callable[[Membership, RecordedEvent], None]
) -> HttpResponse:
    """Apply a correction, and return to the timeline at the event's new stretch."""
    event = get_visible(RecordedEvent, request.member, pk=pk)
    correct(request.member, event)
    start = event.raw_workflows.get().position
    return redirect(f"{reverse('recorder:timeline', args=[event.recording_id])}?at={start}#from-{start}")


@require_POST
@member_required
def undo(request: MemberRequest, pk: UUID) -> HttpResponse:
    correction = get_visible(Correction, request.member, pk=pk)
    undoing.undo(request.member, correction)
    messages.success(request, _("Undone: {correction}").format(correction=correction))
    if correction.recording_id:
        return redirect("recorder:timeline", correction.recording_id)
    return redirect("recorder:workflows")


def _corrections(request: MemberRequest, **filters: object) -> QuerySet[Correction]:
    return Correction.objects.visible_to(request.member).filter(**filters).defer("before")


def _get_view(request: MemberRequest, pk: UUID) -> WorkflowView:
    workflow = get_visible(RefinedWorkflow, request.member, pk=pk)
    return build_views([workflow], Recording.objects.visible_to(request.member))[0]


def _get_editable(request: MemberRequest, pk: UUID) -> RefinedWorkflow:
    workflow = get_visible(RefinedWorkflow, request.member, pk=pk)
    request.member.require_editor()
    return workflow


def _posted_ids(request: MemberRequest, field: str) -> list[UUID]:
    """Read a field of space-separated ids. They share one field, since Django limits the number of fields."""
    try:
        return [UUID(each) for each in request.POST.get(field, "").split() or [""]]
    except ValueError:
        raise Invalid(say("Choose one from the page."), field=field) from None
