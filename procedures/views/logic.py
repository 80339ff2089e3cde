"""The editor's pages for steps that decide, wait, repeat, read a list, send a webhook or end a run."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from infra.web.forms import refusals_shown_in
from infra.web.views import form_view
from procedures.logic_forms import TITLES, LogicForm
from procedures.services import logic_steps
from procedures.views.access import editable
from procedures.views.editor import redirect_to_editor
from teams.access import MemberRequest, member_required


@form_view
@member_required
def add(request: MemberRequest, pk: UUID, key: UUID | None = None) -> HttpResponse:
    procedure, kind = editable(request, pk), request.GET.get("kind", "decide")
    if kind not in TITLES:
        raise Http404
    after = get_object_or_404(procedure.latest.steps, key=key) if key else None
    steps, at = list(procedure.latest.steps.all()), after.position + 1 if after else 0
    form = LogicForm(request.POST if request.method == "POST" else None, kind, steps, at)
    if form.is_valid():
        with refusals_shown_in(form):
            step = logic_steps.add(request.member, procedure, kind=kind, after=key, **form.settings())
            return redirect_to_editor(procedure, step.key)
    context = {"procedure": procedure, "form": form, "kind": kind, "title": TITLES[kind], "number": at}
    return render(request, "procedures/logic.html", context)


@form_view
@member_required
def change(request: MemberRequest, pk: UUID, key: UUID) -> HttpResponse:
    procedure = editable(request, pk)
    step = get_object_or_404(procedure.latest.steps.exclude(logic=None), key=key)
    steps = list(procedure.latest.steps.all())
    form = LogicForm(
        request.POST if request.method == "POST" else None, step.kind, steps, step.position, step
    )
    if form.is_valid():
        with refusals_shown_in(form):
            logic_steps.change(request.member, procedure, key, **form.settings())
            messages.success(request, _("Changed the step."))
            return redirect_to_editor(procedure, key)
    context = {
        "procedure": procedure,
        "form": form,
        "kind": step.kind,
        "title": TITLES[step.kind],
        "step": step,
        "number": step.position + 1,
    }
    return render(request, "procedures/logic.html", context)
