"""Draft edits that are made in the app. The extension records them, and returns to the same page."""

from typing import Any, Literal
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.errors import Conflict, Invalid
from infra.languages import words
from infra.web.forms import require_valid
from infra.web.views import form_view
from procedures.exports.scripts import step_url
from procedures.models import Procedure, Step
from procedures.services import alternatives, from_recordings, logic_steps
from procedures.views.access import editable
from procedures.views.editor import redirect_to_editor
from recorder.models import Recording
from recorder.services import trash
from teams.access import MemberRequest, get_visible, member_required


class ReturnForm(forms.Form):
    recording = forms.UUIDField(required=False, label=gettext_lazy("Recording"))


class TestForm(forms.Form):
    test = forms.IntegerField(required=False, label=gettext_lazy("Test"))


@form_view
@member_required
def record_more(
    request: MemberRequest, pk: UUID, key: UUID | None = None, option: int | None = None
) -> HttpResponse:
    procedure, recording = editable(request, pk), _recording(request)
    steps = procedure.latest.steps.all()
    after = get_object_or_404(steps, key=key) if key else None
    near = steps.filter(position__gt=after.position if after else -1).exclude(url="").first() or after
    answer = "".join(after.options[option:][:1]) if after and option is not None else ""
    if answer:
        title = _("Record the steps for “{answer}”").format(answer=answer)
    elif after:
        title = _("Record more steps after step {number}").format(number=after.position + 1)
    else:
        title = _("Record more steps at the start")
    context = _context(request, procedure, "insert", title, near, [after] if after else [])
    try:
        if recording:
            context["recorded"] = new = from_recordings.recorded_steps(recording)
            if request.method == "POST":
                chosen = [each.key for each in new if str(each.key) in request.POST.getlist("events")]
                from_recordings.insert(
                    request.member, procedure, recording, after=key, events=chosen, answer=answer
                )
                return _finish(request, procedure, recording, _("Added the steps."), key)
    except (Invalid, Conflict) as refusal:
        context["problem"] = words(refusal.message)
    return render(request, "procedures/record_more.html", context)


@form_view
@member_required
def pick(request: MemberRequest, pk: UUID, key: UUID) -> HttpResponse:
    procedure, recording = editable(request, pk), _recording(request)
    step = get_object_or_404(procedure.latest.steps, key=key)
    title = _("Pick the control of step {number}").format(number=step.position + 1)
    context = _context(request, procedure, "pick", title, step, [step])
    try:
        if recording:
            context["picked"] = from_recordings.find_picked(recording, key)
            if request.method == "POST":
                from_recordings.pick(request.member, procedure, key, recording)
                return _finish(request, procedure, recording, _("The step has its new control."), key)
    except (Invalid, Conflict) as refusal:
        context["problem"] = words(refusal.message)
    return render(request, "procedures/pick.html", context | {"step": step})


@form_view
@member_required
def point(
    request: MemberRequest, pk: UUID, key: UUID, what: Literal["target", "next"] = "target"
) -> HttpResponse:
    procedure, recording = editable(request, pk), _recording(request)
    step = get_object_or_404(procedure.latest.steps.exclude(logic=None), key=key)
    if what == "next":
        title = _("Point at the control for the next page")
    else:
        title = _("Point at the control") if step.is_about_a_control else _("Point at a row of the list")
    near = (
        step
        if step.url
        else procedure.latest.steps.filter(position__gt=step.position).exclude(url="").first()
    )
    context = _context(request, procedure, "pick", title, near or procedure.latest.start, [step])
    try:
        if recording:
            context["picked"] = from_recordings.find_picked(recording, key)
            if request.method == "POST":
                logic_steps.point(request.member, procedure, key, recording, what)
                return _finish(request, procedure, recording, _("The step knows where to look."), key)
    except (Invalid, Conflict) as refusal:
        context["problem"] = words(refusal.message)
    return render(
        request, "procedures/point.html", context | {"is_a_list": step.is_about_a_list and what != "next"}
    )


@form_view
@member_required
def compare(request: MemberRequest, pk: UUID) -> HttpResponse:
    """Propose a branch from another recording: one that is made now, or that the team has."""
    procedure, made = editable(request, pk), _recording(request)
    kept = require_valid(ReturnForm({"recording": request.GET.get("existing")}))["recording"]
    recording = made or (get_visible(Recording, request.member, pk=kept) if kept else None)
    context = _context(
        request, procedure, "insert", _("Record another way to do it"), procedure.latest.start, []
    )
    try:
        if recording:
            context["proposal"] = alternatives.propose(procedure, recording)
            if request.method == "POST":
                test = require_valid(TestForm(request.POST))["test"]
                step = alternatives.add_branch(request.member, procedure, recording, test)
                return _finish(request, procedure, made, _("Added the branch."), step.key)
    except (Invalid, Conflict) as refusal:
        context["problem"] = words(refusal.message)
    return render(
        request,
        "procedures/compare.html",
        context | {"recordings": Recording.objects.visible_to(request.member).select_related("author")[:30]},
    )


@form_view
@member_required
def follow(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure, recording = editable(request, pk), _recording(request)
    steps, written = list(procedure.latest.steps.all()), from_recordings.list_unattached(procedure)
    start = next((each for each in steps if each.url), None)
    context = _context(request, procedure, "follow", _("Follow it in the app"), start, steps)
    try:
        if recording:
            new, keys = (
                from_recordings.recorded_steps(recording),
                {str(each.key): each.key for each in written},
            )
            chosen = {each.key: keys[key] for each in new if (key := request.POST.get(str(each.key))) in keys}
            homes = chosen if request.method == "POST" else from_recordings.match(written, new)
            context["recorded"] = [(each, homes.get(each.key)) for each in new]
            if request.method == "POST":
                from_recordings.attach(request.member, procedure, recording, homes)
                return _finish(
                    request, procedure, recording, _("The steps have controls and conditions."), None
                )
    except (Invalid, Conflict) as refusal:
        context["problem"] = words(refusal.message)
    return render(request, "procedures/follow.html", context | {"written": written})


def _recording(request: MemberRequest) -> Recording | None:
    pk = require_valid(ReturnForm(request.GET))["recording"]
    return get_visible(Recording, request.member, pk=pk, author=request.member.user) if pk else None


def _context(
    request: MemberRequest,
    procedure: Procedure,
    kind: str,
    title: str,
    start: Step | None,
    script: list[Step],
) -> dict[str, Any]:
    origins = procedure.site.exact_origins if procedure.site else []
    # A step on a record's page must not open the recorded record.
    url = step_url(start) if start and start.url and not start.bound.page else next(iter(origins), None)
    lines = [each.lead + each.words for each in script]
    edit = {"kind": kind, "title": title, "url": url, "script": lines, "back": request.path}
    return {"procedure": procedure, "in_app_edit": edit}


def _finish(
    request: MemberRequest, procedure: Procedure, recording: Recording | None, notice: str, key: UUID | None
) -> HttpResponse:
    """Trash the recording, since mining would mistake this fragment for a task, and return to the editor."""
    if recording:
        trash.delete(request.member, recording)
    messages.success(request, notice)
    return redirect_to_editor(procedure, key)
