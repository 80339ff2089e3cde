"""The editor of a step that composes text. Its preview uses the data of runs."""

import json
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _

from composer.examples import blank_texts
from composer.forms import TextsForm
from composer.text.outputs import as_json, read_outputs
from core.errors import Outdated
from core.messages import say
from infra.web.forms import refusals_shown_in
from infra.web.views import form_view
from portal.views.templates import editor_data
from procedures.models import Procedure, Step
from procedures.services import compose_steps, drafts
from procedures.views.access import editable
from procedures.views.editor import redirect_to_editor
from teams.access import MemberRequest, member_required


class StepTextsForm(TextsForm):
    name = forms.CharField(
        label=_("Name"), help_text=_("If you change it or a key, later steps are updated to match.")
    )


@form_view
@member_required
def texts(request: MemberRequest, pk: UUID, key: UUID) -> HttpResponse:
    procedure = editable(request, pk)
    step = get_object_or_404(procedure.latest.steps, key=key, kind=Step.Kind.COMPOSE)
    stored: Any = step.composition
    initial = {"name": stored["key"], "outputs": json.dumps(stored["outputs"]), "seen": step.fingerprint}
    form = StepTextsForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_shown_in(form):
            try:
                _save(request, procedure, key, **form.cleaned_data)
                return redirect_to_editor(procedure, key)
            except Outdated as refusal:
                form.show_conflict(refusal, drafts.get_step(procedure.latest, key).fingerprint)
    uses = compose_steps.find_step_uses(step, list(procedure.latest.steps.all()))
    is_new = stored["outputs"] == as_json(blank_texts()) and not any(uses.values())
    bench = editor_data(request, procedure, key, uses, is_saved=not is_new)
    context = {"procedure": procedure, "step": step, "form": form}
    return render(request, "procedures/texts.html", context | {"bench": bench})


@transaction.atomic
def _save(
    request: MemberRequest, procedure: Procedure, key: UUID, *, seen: str, name: str, outputs: Any
) -> None:
    """Save the step, unless it has changed meanwhile. Each posted output has its former key as `was`."""
    drafts.lock(request.member, procedure)
    if seen != drafts.get_step(procedure.latest, key).fingerprint:
        raise Outdated(
            say(
                "{person} has changed this step meanwhile.",
                person=drafts.last_editor(request.member, procedure),
            )
        )
    read = read_outputs(outputs)
    renamed = {
        each.key or "": str(sent["was"]) for each, sent in zip(read, outputs, strict=True) if sent.get("was")
    }
    compose_steps.edit_composition(
        request.member, procedure, key, name=name, outputs=outputs, renamed=renamed
    )
    if "as_template" in request.POST:
        template = compose_steps.save_as_template(request.member, procedure, key)
        messages.success(request, _("Saved it as the template “{name}”.").format(name=template))
