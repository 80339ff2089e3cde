"""The editor. Each request says what its page showed, so that it overwrites nothing of a colleague's.

A saved field sends its own part's fingerprint as `seen`. Anything else sends the whole draft's, as `draft`.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, retarget

from composer.models import Template
from core.documents import fingerprint_of, read_json
from core.effects.classifier import ACCESS_LABELS
from core.errors import Invalid, Outdated
from infra.llm import gateway
from infra.web.forms import cleaned, refusals_shown_in
from infra.web.views import form_view
from procedures.forms import (
    AccessForm,
    CaptureForm,
    ConditionForm,
    DetailsForm,
    InputForm,
    MoveForm,
    NewStepForm,
    StepForm,
    markup_in,
)
from procedures.models import Edit, Procedure, Step
from procedures.services import classifying, drafts, editing, inputs, references, step_order
from procedures.views.access import editable
from teams.access import MemberRequest, member_required

LAST_CHANGE = "last_change"

Change = Callable[..., str | None]
"""Takes the request, the procedure and perhaps a step's key. It may answer with words for the editor."""


@member_required
def edit(request: MemberRequest, pk: UUID) -> HttpResponse:
    return render(request, "procedures/editor.html", _context(editable(request, pk)))


def in_place(change: Change) -> Callable[..., HttpResponseBase]:
    """For a change to one step, or to the details, while the rest of the page stays as it is."""

    @wraps(change)
    @require_POST
    @member_required
    @transaction.atomic
    def view(request: MemberRequest, pk: UUID, key: UUID | None = None) -> HttpResponse:
        drafts.lock(request.member, procedure := editable(request, pk))
        was_current = request.POST.get("draft") == procedure.latest.fingerprint
        before = _part(procedure, key)
        is_behind = (seen := request.POST.get("seen", before["seen"])) != before["seen"]
        if is_behind and not drafts.own_edit_from(request.member, procedure, seen):
            context = before | {
                "editor": drafts.last_editor(request.member, procedure),
                "action": request.path,
            }
            return render(request, "procedures/conflict.html", context, status=Outdated.status)
        change(request, procedure, key)
        after = _part(procedure, key)
        if is_behind or (key and _layout(before["step"]) != _layout(after["step"])):
            return _redrawn(request, procedure)
        context = after | {"was_current": was_current, "has_new_checks": "when" in request.POST}
        return render(
            request, "procedures/saved.html", context | {"condition_form": ConditionForm(auto_id=False)}
        )

    return view


def redrawing(change: Change) -> Callable[..., HttpResponseBase]:
    """For a change after which the page is drawn again."""

    @wraps(change)
    @require_POST
    @member_required
    def view(request: MemberRequest, /, pk: UUID, **step: UUID) -> HttpResponse:
        procedure = editable(request, pk)
        try:
            with drafts.as_seen(request.member, procedure, request.POST.get("draft"), apart_from_own=True):
                words = None if _is_a_repeat(request, procedure) else change(request, procedure, **step)
        except Outdated as refusal:
            return _redrawn(request, procedure, f"{refusal.message} This is how it is now.", refusal.status)
        return _redrawn(request, procedure, words)

    return view


@in_place
def details_save(request: MemberRequest, procedure: Procedure, _: None) -> None:
    edit = _own_edit_since_seen(request, procedure, procedure.latest.details_fingerprint)
    changes = _apart_from(edit.details if edit else {}, cleaned(DetailsForm(request.POST)))
    editing.edit_details(request.member, procedure, **changes)


@in_place
def step_save(request: MemberRequest, procedure: Procedure, key: UUID) -> None:
    changes = {name: value for name, value in cleaned(StepForm(request.POST)).items() if name in request.POST}
    edit = _own_edit_since_seen(request, procedure, drafts.step_of(procedure.latest, key).fingerprint)
    if shown := edit and drafts.step_before(edit, key):
        changes = _apart_from({name: getattr(shown, name) for name in changes}, changes)
    editing.edit_step(request.member, procedure, key, **changes)


@in_place
def check_add(request: MemberRequest, procedure: Procedure, key: UUID) -> None:
    form = ConditionForm(request.POST)
    editing.add_condition(request.member, procedure, key, cleaned(form)["when"], form.condition())


@in_place
def check_remove(request: MemberRequest, procedure: Procedure, key: UUID) -> None:
    when: editing.Checks = (
        "preconditions" if request.POST.get("when") == "preconditions" else "success_conditions"
    )
    condition = read_json(request.POST.get("condition", ""), field="condition")
    editing.remove_condition(request.member, procedure, key, when, condition)


@redrawing
def step_input(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    inputs.set_input(request.member, procedure, key, **cleaned(InputForm(request.POST)))
    return "Changed the input."


@redrawing
def step_access(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    step = editing.edit_step(request.member, procedure, key, **cleaned(AccessForm(request.POST)))
    if not step.access:
        return "The evidence decides again."
    return f"Marked step {step.position + 1} “{ACCESS_LABELS[step.access]}”."


@redrawing
def step_forget_requests(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    classifying.forget_requests(request.member, procedure, key)
    return "Forgot the app’s answers. Once this is published, the next verified run learns them."


@redrawing
def step_heading(request: MemberRequest, procedure: Procedure, key: UUID) -> None:
    editing.edit_step(request.member, procedure, key, heading="New section")


@redrawing
def step_move(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    step_order.move_step(request.member, procedure, key, cleaned(MoveForm(request.POST))["to"])
    return f"It is step {drafts.step_of(procedure.latest, key).position + 1} now."


@redrawing
def step_duplicate(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    return f"The copy is step {step_order.duplicate_step(request.member, procedure, key).position + 1}."


@redrawing
def step_merge(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    step = step_order.merge_steps(request.member, procedure, key)
    is_by_hand = step.kind == Step.Kind.MANUAL and step.target
    return (
        "Merged. A step highlights only one control, so people now confirm this one."
        if is_by_hand
        else "Merged."
    )


@redrawing
def step_delete(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    step_order.delete_step(request.member, procedure, key)
    return "Deleted the step. Undo brings it back."


@redrawing
def undo(request: MemberRequest, procedure: Procedure) -> str:
    return f"Undid {drafts.undo(request.member, procedure)}."


@redrawing
def redo(request: MemberRequest, procedure: Procedure) -> str:
    return f"Redid {drafts.redo(request.member, procedure)}."


@form_view
@member_required
def step_add(request: MemberRequest, pk: UUID, key: UUID | None = None) -> HttpResponse:
    procedure = editable(request, pk)
    others = Procedure.objects.to_choose_from(request.member).exclude(pk=pk)
    form = NewStepForm(request.POST or None, others, initial={"kind": request.GET.get("kind")})
    after = procedure.latest.steps.filter(key=key).first() if key else None
    earlier = procedure.latest.steps.filter(position__lte=after.position if after else -1)
    form.offer(
        Template.objects.visible_to(request.member), [slot for each in earlier for slot in each.writes]
    )
    if form.is_valid():
        with refusals_shown_in(form):
            step = step_order.add_step(request.member, procedure, after=key, **form.cleaned_data)
            if step.kind == Step.Kind.COMPOSE:
                return redirect("step-texts", pk, step.key)
            return back_to(procedure, step.key)
    context = {"procedure": procedure, "form": form, "after": after, "has_model": gateway.is_configured()}
    return render(request, "procedures/new_step.html", context)


@form_view
@member_required
@transaction.atomic
def step_markup(request: MemberRequest, pk: UUID, key: UUID) -> HttpResponse:
    drafts.lock(request.member, procedure := editable(request, pk))
    step = get_object_or_404(procedure.latest.steps.exclude(screenshot=None), key=key)
    plain = Step(**step.content | {"markup": {"target_top": step.target_top}}).framing
    context: dict[str, Any] = {"procedure": procedure, "step": step, "marker": plain and plain.marker}
    if request.method == "POST":
        try:
            markup, seen = markup_in(request.POST), step.fingerprint
            step.markup, context["seen"] = markup.as_json(), seen
            if (shown := request.POST.get("seen", seen)) != seen and not drafts.own_edit_from(
                request.member, procedure, shown
            ):
                editor = drafts.last_editor(request.member, procedure)
                raise Outdated(f"{editor} has changed this step meanwhile. Save again to keep your marks.")
            editing.edit_step(request.member, procedure, key, markup=markup)
            if "redact" in request.POST:
                query = urlencode({"next": request.path})
                return redirect(f"{reverse('operations:redact', args=[step.screenshot_id])}?{query}")
            return back_to(procedure, key)
        except (Invalid, Outdated) as refusal:
            context["problem"] = refusal.message
    return render(request, "procedures/markup.html", context)


def back_to(procedure: Procedure, key: UUID | None) -> HttpResponse:
    return redirect(reverse("procedures:edit", args=[procedure.pk]) + (f"#step-{key}" if key else ""))


def _is_a_repeat(request: MemberRequest, procedure: Procedure) -> bool:
    """Whether a page that is behind sends just what it sent last, as after a double click."""
    sent = fingerprint_of([request.path, list(request.POST.lists())])
    is_behind = request.POST.get("draft") not in (None, procedure.latest.fingerprint)
    last, request.session[LAST_CHANGE] = request.session.get(LAST_CHANGE), sent
    return is_behind and last == sent


def _own_edit_since_seen(request: MemberRequest, procedure: Procedure, fingerprint: str) -> Edit | None:
    seen = request.POST.get("seen", fingerprint)
    return None if seen == fingerprint else drafts.own_edit_from(request.member, procedure, seen)


def _apart_from(shown: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
    """A page that is behind sends its untouched fields too, which must not undo what was changed since."""
    plain = {
        name: each.replace("\r\n", "\n") if isinstance(each, str) else each for name, each in sent.items()
    }
    return {name: each for name, each in plain.items() if name not in shown or shown[name] != each}


def _layout(step: Step) -> object:
    """What other fields of the page depend on."""
    return step.kind, step.options, bool(step.heading), step.bound.quotes


def _part(procedure: Procedure, key: UUID | None) -> dict[str, Any]:
    step = drafts.step_of(procedure.latest, key) if key else None
    seen = step.fingerprint if step else procedure.latest.details_fingerprint
    return {"procedure": procedure, "step": step, "part": key or "details", "seen": seen}


def _context(procedure: Procedure) -> dict[str, Any]:
    return {
        "procedure": procedure,
        "steps": procedure.latest.steps.select_related("screenshot", "template", "included"),
        "faults": dict(
            reversed([(step.key, fault) for step, fault in references.faults_in(procedure.latest)])
        ),
        "condition_form": ConditionForm(auto_id=False),
        "capture_form": CaptureForm(auto_id=False),
        "has_model": gateway.is_configured(),
    }


def _redrawn(
    request: MemberRequest, procedure: Procedure, words: str | None = None, status: int = 200
) -> HttpResponse:
    if words:
        messages.add_message(request, messages.SUCCESS if status == 200 else messages.ERROR, words)
    response = render(request, "procedures/redrawn.html", _context(procedure), status=status)
    return reswap(retarget(response, "#draft"), "innerHTML")
