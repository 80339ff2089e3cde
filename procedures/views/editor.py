"""The editor's views. Requests carry fingerprints, so that none overwrites a colleague's change.

An autosaved field sends its step's or the details' as `seen`. Other requests send the draft's as `draft`.
"""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, NamedTuple, cast
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.core.cache import cache
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, retarget

from composer.models import Template
from composer.text.documents import TextDocument
from core import limits
from core.documents import fingerprint_of, read_json
from core.effects.classifier import ACCESS_LABELS
from core.errors import Invalid, Outdated
from core.messages import say, sentences
from infra.languages import words
from infra.llm import gateway
from infra.web.forms import refusals_shown_in, require_valid
from infra.web.views import form_view
from procedures import forms
from procedures.models import Edit, Procedure, Step, Version
from procedures.services import creation, drafts, editing, inputs, pictures, step_order
from procedures.services.editor_changes import Card, cards_of, compare_cards
from procedures.views.access import editable
from teams.access import MemberRequest, member_required

LAST_CHANGE = "last_change"
INPUT_KINDS = {
    "text": gettext_lazy("Any text"),
    "number": gettext_lazy("A number"),
    "date": gettext_lazy("A date"),
    "yes_no": gettext_lazy("Yes or no"),
    "choice": gettext_lazy("One of some choices"),
}

Change = Callable[..., str | None]
"""A function of the request, the procedure and perhaps a step's key. It may return a notice to show."""


class Shown(NamedTuple):
    details: str
    cards: dict[UUID, Card]


@member_required
def edit(request: MemberRequest, pk: UUID) -> HttpResponse:
    return render(request, "procedures/editor.html", _context(editable(request, pk)))


@form_view
@member_required
def new(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    form = forms.TitleForm(request.POST or None)
    if form.is_valid():
        return redirect_to_editor(creation.create_empty(request.member, **form.cleaned_data), None)
    return render(request, "procedures/new.html", {"form": form})


def in_place(change: Change) -> Callable[..., HttpResponseBase]:
    """Make a view from a change to one step or to the details. The rest of the page is not redrawn."""

    @wraps(change)
    @require_POST
    @member_required
    @transaction.atomic
    def view(request: MemberRequest, pk: UUID, key: UUID | None = None) -> HttpResponse:
        drafts.lock(request.member, procedure := editable(request, pk))
        was_current = request.POST.get("draft") == procedure.latest.fingerprint
        before, shown = _part_context(procedure, key), _shown(request, procedure) if key else None
        is_stale = (expected := request.POST.get("seen", before["seen"])) != before["seen"]
        is_own = is_stale and drafts.find_own_edit(request.member, procedure, expected)
        # A page may be behind its own saves, but must not overwrite those of the same person's other tab.
        page, last_page = request.headers.get("X-Stepmark-Page"), f"editor-page:{pk}:{key}"
        if is_stale and not (is_own and cache.get(last_page, page) == page):
            context = before | {
                "editor": _("Another tab of yours")
                if is_own
                else words(drafts.last_editor(request.member, procedure)),
                "action": request.path,
            }
            return render(request, "procedures/conflict.html", context, status=Outdated.status)
        change(request, procedure, key)
        cache.set(last_page, page, timeout=24 * 3600)
        after = _part_context(procedure, key)
        if is_stale or (key and _layout(before["step"]) != _layout(after["step"])):
            return _redraw(request, procedure, shown=None if is_stale else shown)
        context = after | {"was_current": was_current, "has_new_conditions": "when" in request.POST}
        context["condition_form"] = forms.ConditionForm(auto_id=False)
        return render(request, "procedures/saved.html", context)

    return view


def redrawing(change: Change) -> Callable[..., HttpResponseBase]:
    """Make a view from a change that may affect any step. The answer has the steps that it did affect."""

    @wraps(change)
    @require_POST
    @member_required
    def view(request: MemberRequest, /, pk: UUID, **step: UUID) -> HttpResponse:
        procedure = editable(request, pk)
        try:
            with drafts.lock_unchanged(request.member, procedure, request.POST.get("draft"), ignore_own=True):
                shown = _shown(request, procedure)
                notice = None if _is_a_repeat(request, procedure) else change(request, procedure, **step)
        except Outdated as refusal:
            return _redraw(
                request,
                procedure,
                words(sentences(refusal.message, say("This is how it is now."))),
                refusal.status,
            )
        return _redraw(request, procedure, notice, shown=shown)

    return view


@in_place
def details_save(request: MemberRequest, procedure: Procedure, key: None) -> None:
    edit = _find_own_edit(request, procedure, procedure.latest.details_fingerprint)
    data = require_valid(forms.DetailsForm(request.POST))
    changes = {name: value for name, value in data.items() if name in request.POST}
    if edit:
        changes = _drop_unchanged(
            edit.details | {"rich_description": Version(**edit.details).document}, changes
        )
    editing.edit_details(request.member, procedure, **changes)


@in_place
def step_save(request: MemberRequest, procedure: Procedure, key: UUID) -> None:
    data = require_valid(forms.StepForm(request.POST))
    changes = {name: value for name, value in data.items() if name in request.POST}
    edit = _find_own_edit(request, procedure, drafts.get_step(procedure.latest, key).fingerprint)
    if shown := edit and drafts.step_before(edit, key):
        before = {name: getattr(shown, name) for name in changes} | {"rich_instruction": shown.document}
        changes = _drop_unchanged(before, changes)
    editing.edit_step(request.member, procedure, key, **changes)


@in_place
def condition_add(request: MemberRequest, procedure: Procedure, key: UUID) -> None:
    form = forms.ConditionForm(request.POST)
    editing.add_condition(request.member, procedure, key, require_valid(form)["when"], form.condition())


@in_place
def condition_remove(request: MemberRequest, procedure: Procedure, key: UUID) -> None:
    is_before = request.POST.get("when") == "preconditions"
    when: editing.ConditionField = "preconditions" if is_before else "success_conditions"
    condition = read_json(request.POST.get("condition", ""), field="condition")
    editing.remove_condition(request.member, procedure, key, when, condition)


@redrawing
def step_input(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    inputs.set_input(request.member, procedure, key, **require_valid(forms.InputForm(request.POST)))
    return _("Changed the input.")


@redrawing
def step_access(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    step = editing.edit_step(request.member, procedure, key, **require_valid(forms.AccessForm(request.POST)))
    if not step.access:
        return _("The evidence decides again.")
    return _("Marked step {number} “{label}”.").format(
        number=step.position + 1, label=words(ACCESS_LABELS[step.access])
    )


@redrawing
def step_forget_requests(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    editing.forget_requests(request.member, procedure, key)
    return _("Forgot the app’s answers. Once this is published, the next verified run learns them.")


@redrawing
def step_remove_result(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    editing.remove_result(request.member, procedure, key)
    return _("Removed the picture of the result.")


@redrawing
def step_append(request: MemberRequest, procedure: Procedure) -> None:
    text, last = require_valid(forms.InstructionForm(request.POST)), procedure.latest.steps.last()
    step_order.add_step(
        request.member, procedure, kind=Step.Kind.MANUAL, after=last.key if last else None, **text
    )


@require_POST
@member_required
def step_picture(request: MemberRequest, pk: UUID, key: UUID) -> HttpResponseBase:
    editable(request, pk)
    if "picture" not in request.FILES:
        raise Invalid(say("Choose a picture."), field="picture")
    # It is decoded before the draft is locked.
    picture = pictures.read_upload(cast(Any, request.FILES["picture"]))
    change = partial(pictures.set_picture, picture=picture, below="below" in request.GET)

    def set_picture(request: MemberRequest, procedure: Procedure, key: UUID) -> None:
        change(request.member, procedure, key)

    return redrawing(set_picture)(request, pk=pk, key=key)


@redrawing
def step_remove_picture(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    pictures.remove_picture(request.member, procedure, key)
    return _("Removed the picture. Undo brings it back.")


@redrawing
def step_heading(request: MemberRequest, procedure: Procedure, key: UUID) -> None:
    editing.edit_step(request.member, procedure, key, heading=_("New section"))


@redrawing
def step_move(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    step_order.move_step(request.member, procedure, key, require_valid(forms.MoveForm(request.POST))["to"])
    return _("It is step {number} now.").format(number=drafts.get_step(procedure.latest, key).position + 1)


@redrawing
def step_duplicate(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    return _("The copy is step {number}.").format(
        number=step_order.duplicate_step(request.member, procedure, key).position + 1
    )


@redrawing
def step_merge(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    step = step_order.merge_steps(request.member, procedure, key)
    if step.kind == Step.Kind.MANUAL and step.target:
        return _("Merged. A step highlights only one control, so people now confirm this one.")
    return _("Merged.")


@redrawing
def step_delete(request: MemberRequest, procedure: Procedure, key: UUID) -> str:
    step_order.delete_step(request.member, procedure, key)
    return _("Deleted the step. Undo brings it back.")


@redrawing
def undo(request: MemberRequest, procedure: Procedure) -> str:
    # Translators: {change} names a change, such as “deleting a step”.
    return _("Undid {change}.").format(change=words(drafts.undo(request.member, procedure)))


@redrawing
def redo(request: MemberRequest, procedure: Procedure) -> str:
    # Translators: {change} names a change, such as “deleting a step”.
    return _("Redid {change}.").format(change=words(drafts.redo(request.member, procedure)))


@form_view
@member_required
def step_add(request: MemberRequest, pk: UUID, key: UUID | None = None) -> HttpResponse:
    procedure = editable(request, pk)
    others = Procedure.objects.selectable_by(request.member).exclude(pk=pk)
    form = forms.NewStepForm(request.POST or None, others, initial={"kind": request.GET.get("kind")})
    after = procedure.latest.steps.filter(key=key).first() if key else None
    earlier = procedure.latest.steps.filter(position__lte=after.position if after else -1)
    texts = [slot for each in earlier for slot in each.writes]
    form.set_choices(Template.objects.visible_to(request.member), texts)
    if form.is_valid():
        with refusals_shown_in(form):
            step = step_order.add_step(request.member, procedure, after=key, **form.cleaned_data)
            if step.kind == Step.Kind.COMPOSE:
                return redirect("step-texts", pk, step.key)
            return redirect_to_editor(procedure, step.key)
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
            markup, expected = forms.read_markup(request.POST), step.fingerprint
            step.markup, context["seen"] = markup.as_json(), expected
            shown = request.POST.get("seen", expected)
            if shown != expected and not drafts.find_own_edit(request.member, procedure, shown):
                editor = drafts.last_editor(request.member, procedure)
                raise Outdated(
                    say(
                        "{editor} has changed this step meanwhile. Save again to keep your marks.",
                        editor=editor,
                    )
                )
            editing.edit_step(request.member, procedure, key, markup=markup)
            if "redact" in request.POST:
                query = urlencode({"next": request.path})
                return redirect(f"{reverse('operations:redact', args=[step.screenshot_id])}?{query}")
            return redirect_to_editor(procedure, key)
        except (Invalid, Outdated) as refusal:
            context["problem"] = words(refusal.message)
    return render(request, "procedures/markup.html", context)


def redirect_to_editor(procedure: Procedure, key: UUID | None) -> HttpResponse:
    return redirect(reverse("procedures:edit", args=[procedure.pk]) + (f"#step-{key}" if key else ""))


def _is_a_repeat(request: MemberRequest, procedure: Procedure) -> bool:
    """Whether a stale page has repeated its last request, as after a double click."""
    files = [(each.name, each.size) for each in request.FILES.getlist("picture")]
    sent = fingerprint_of([request.path, list(request.POST.lists()), files])
    is_stale = request.POST.get("draft") not in (None, procedure.latest.fingerprint)
    last, request.session[LAST_CHANGE] = request.session.get(LAST_CHANGE), sent
    return is_stale and last == sent


def _find_own_edit(request: MemberRequest, procedure: Procedure, fingerprint: str) -> Edit | None:
    expected = request.POST.get("seen", fingerprint)
    return None if expected == fingerprint else drafts.find_own_edit(request.member, procedure, expected)


def _drop_unchanged(shown: dict[str, Any], sent: dict[str, Any]) -> dict[str, Any]:
    """Drop the fields that a stale page sent unchanged, since they would undo later edits."""
    plain = {
        name: each.replace("\r\n", "\n") if isinstance(each, str) else each for name, each in sent.items()
    }
    return {name: each for name, each in plain.items() if name not in shown or shown[name] != each}


def _layout(step: Step) -> object:
    """Return the step's values that other parts of the page depend on."""
    return step.kind, step.options, bool(step.heading), step.bound.quotes, step.depends_on


def _part_context(procedure: Procedure, key: UUID | None) -> dict[str, Any]:
    step = drafts.get_step(procedure.latest, key) if key else None
    expected = step.fingerprint if step else procedure.latest.details_fingerprint
    return {"procedure": procedure, "step": step, "part": key or "details", "seen": expected}


def _shown(request: MemberRequest, procedure: Procedure) -> Shown | None:
    """Return what the page that sent the request shows, unless it is out of date."""
    draft = procedure.latest
    is_current = request.POST.get("draft") == draft.fingerprint
    return Shown(draft.details_fingerprint, cards_of(draft)) if is_current else None


def _context(procedure: Procedure) -> dict[str, Any]:
    return {
        "procedure": procedure,
        "cards": cards_of(procedure.latest),
        "condition_form": forms.ConditionForm(auto_id=False),
        "capture_form": forms.CaptureForm(auto_id=False),
        "has_model": gateway.is_configured(),
        "image_bytes": limits.IMAGE_BYTES,
        "input_kinds": INPUT_KINDS.items(),
        "empty": TextDocument.of([]),
    }


def _redraw(
    request: MemberRequest,
    procedure: Procedure,
    notice: str | None = None,
    status: int = 200,
    shown: Shown | None = None,
) -> HttpResponse:
    """Answer with what differs from `shown`, or with the whole draft if the page's state is not known."""
    if notice:
        messages.add_message(request, messages.SUCCESS if status == 200 else messages.ERROR, notice)
    context = _context(procedure)
    if shown and shown.details == procedure.latest.details_fingerprint:
        context["changes"] = compare_cards(shown.cards, context["cards"])
    response = render(request, "procedures/redrawn.html", context, status=status)
    return reswap(retarget(response, "#moves" if "changes" in context else "#draft"), "innerHTML")
