from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Prefetch
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from core.documents import read_json
from core.portal.forms import cleaned, refusals_shown_in
from core.portal.views import page_of
from core.teams.access import MemberRequest, get_visible, member_required
from procedures.forms import ConditionForm, DetailsForm, NewStepForm, StepForm
from procedures.models import Procedure, Step, Version
from procedures.services import editing
from procedures.services.creation import create_procedure, relearn
from procedures.services.exporting import FORMATS
from recorder.models import RefinedWorkflow
from recorder.views import inspector, screenshot_response


@member_required
def procedure_list(request: MemberRequest) -> HttpResponse:
    versions = Version.objects.annotate(step_count=Count("steps"))
    rows = Procedure.objects.visible_to(request.member).select_related("site")
    rows = rows.prefetch_related(Prefetch("published", versions), Prefetch("draft", versions))
    return render(request, "procedures/library.html", {"page": page_of(request, rows)})


@member_required
def procedure_detail(request: MemberRequest, pk: UUID, number: int | None = None) -> HttpResponse:
    procedure = get_visible(Procedure, request.member, pk=pk)
    version = procedure.current if number is None else get_object_or_404(procedure.versions, number=number)
    context = {
        "procedure": procedure,
        "version": version,
        "formats": FORMATS,
        "steps": version.steps.select_related("screenshot"),
        "history": procedure.versions.exclude(number=None).select_related("published_by").order_by("-number"),
    }
    return render(request, "procedures/procedure.html", context)


@require_POST
@member_required
def procedure_create(request: MemberRequest, pk: UUID) -> HttpResponseBase:
    procedure = create_procedure(request.member, get_visible(RefinedWorkflow, request.member, pk=pk))
    if "publish" in request.POST and procedure.published is None:
        return procedure_publish(request, procedure.pk)
    return redirect(procedure)


@require_POST
@member_required
def procedure_relearn(request: MemberRequest, pk: UUID) -> HttpResponse:
    relearn(request.member, _editable(request, pk))
    messages.success(request, "The draft has the latest steps and checks. Look it over, then publish it.")
    return redirect("procedures:edit", pk)


@member_required
def procedure_edit(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = _editable(request, pk)
    steps = procedure.latest.steps.select_related("screenshot")
    context = {"procedure": procedure, "steps": steps, "condition_form": ConditionForm(auto_id=False)}
    return render(request, "procedures/editor.html", context)


@require_POST
@member_required
def details_save(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = _editable(request, pk)
    editing.edit_details(request.member, procedure, **cleaned(DetailsForm(request.POST)))
    return _saved(request, procedure)


@member_required
def step_add(request: MemberRequest, pk: UUID, key: UUID | None = None) -> HttpResponse:
    procedure = _editable(request, pk)
    form = NewStepForm(request.POST or None, Procedure.objects.to_choose_from(request.member).exclude(pk=pk))
    if form.is_valid():
        with refusals_shown_in(form):
            step = editing.add_step(request.member, procedure, after=key, **form.cleaned_data)
            return redirect(f"{reverse('procedures:edit', args=[pk])}#step-{step.key}")
    context = {
        "procedure": procedure,
        "form": form,
        "after": key and procedure.latest.steps.filter(key=key).first(),
    }
    return render(request, "procedures/new_step.html", context)


@require_POST
@member_required
def step_save(request: MemberRequest, pk: UUID, key: UUID) -> HttpResponse:
    procedure = _editable(request, pk)
    changes = {name: value for name, value in cleaned(StepForm(request.POST)).items() if name in request.POST}
    old = procedure.latest.steps.filter(key=key).first()
    step = editing.edit_step(request.member, procedure, key, **changes)
    if old and old.options != step.options:
        return HttpResponseClientRefresh()  # Every later step offers these answers.
    return _saved(request, procedure)


@require_POST
@member_required
def step_constant(request: MemberRequest, pk: UUID, key: UUID) -> HttpResponse:
    editing.make_constant(request.member, _editable(request, pk), key)
    return redirect(f"{reverse('procedures:edit', args=[pk])}#step-{key}")


@require_POST
@member_required
def step_delete(request: MemberRequest, pk: UUID, key: UUID) -> HttpResponse:
    procedure = _editable(request, pk)
    editing.delete_step(request.member, procedure, key)
    return _saved(request, procedure)


@require_POST
@member_required
def check_add(request: MemberRequest, pk: UUID, key: UUID) -> HttpResponse:
    procedure, form = _editable(request, pk), ConditionForm(request.POST)
    step = editing.add_condition(request.member, procedure, key, cleaned(form)["when"], form.condition())
    return _saved(request, procedure, step)


@require_POST
@member_required
def check_remove(request: MemberRequest, pk: UUID, key: UUID) -> HttpResponse:
    procedure = _editable(request, pk)
    when: editing.Checks = (
        "preconditions" if request.POST.get("when") == "preconditions" else "success_conditions"
    )
    condition = read_json(request.POST.get("condition", ""), field="condition")
    return _saved(
        request, procedure, editing.remove_condition(request.member, procedure, key, when, condition)
    )


@require_POST
@member_required
def procedure_publish(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = _editable(request, pk)
    version = editing.publish(request.member, procedure)
    messages.success(request, f"Published version {version.number}. Everyone in the team can use it now.")
    return redirect(procedure)


@require_POST
@member_required
def draft_discard(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = _editable(request, pk)
    editing.discard_draft(request.member, procedure)
    return redirect(procedure)


@require_POST
@member_required
def procedure_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    editing.delete_procedure(request.member, _editable(request, pk))
    messages.success(request, "Deleted the procedure.")
    return redirect("procedures:library")


@member_required
def step_screenshot(request: MemberRequest, pk: UUID) -> HttpResponseBase:
    return screenshot_response(get_visible(Step, request.member, pk=pk).screenshot)


@member_required
def step_inspect(request: MemberRequest, pk: UUID) -> HttpResponse:
    step = get_visible(Step, request.member, pk=pk)
    address = reverse("procedures:screenshot", args=[pk])
    return inspector(request, step.words, step.bundle, step.screenshot, address, step.version.procedure)


def _editable(request: MemberRequest, pk: UUID) -> Procedure:
    procedure = get_visible(Procedure, request.member, pk=pk)
    request.member.require_editor()
    return procedure


def _saved(request: MemberRequest, procedure: Procedure, step: Step | None = None) -> HttpResponse:
    """The editor's status line, and a step's checks if those changed."""
    context = {"procedure": procedure, "step": step, "condition_form": ConditionForm(auto_id=False)}
    return render(request, "procedures/saved.html", context)
