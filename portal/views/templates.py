"""The team's templates, and the editor that they share with steps."""

import json
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from composer import services
from composer.examples import EXAMPLES, blank_texts
from composer.forms import PreviewForm, TemplateForm
from composer.models import Template
from composer.text import rendering
from composer.text.conversion import as_html
from composer.text.outputs import Output, as_json, read_outputs
from core.errors import Invalid, Outdated
from core.messages import series
from guidance.runs.models import Execution
from guidance.runs.services.template_context import context_of
from infra.languages import words
from infra.web.forms import refusals_shown_in, require_valid
from infra.web.views import form_view, paginate
from procedures import template_data
from procedures.models import Procedure
from procedures.services import compose_steps
from procedures.services.references import Use
from teams.access import MemberRequest, get_visible, member_required

RUNS_OFFERED = 10
# Stored for the choice of no procedure. With nothing stored, the editor picks one that uses the template.
ANY_RUN = UUID(int=0)

Uses = Mapping[str, Sequence[Use]]


@member_required
def template_list(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    rows = Template.objects.visible_to(request.member).select_related("updated_by")
    return render(request, "composer/templates.html", {"page": paginate(request, rows), "examples": EXAMPLES})


@form_view
@member_required
def template_edit(request: MemberRequest, pk: UUID | None = None) -> HttpResponse:
    member = request.member
    template = get_visible(Template, member, pk=pk) if pk else None
    member.require_editor()
    start = template or EXAMPLES.get(request.GET.get("from", ""))
    initial = {"name": str(start.name), "description": str(start.description)} if start else {}
    initial |= {"outputs": json.dumps(as_json(start.texts if start else blank_texts()))}
    initial |= {"seen": template.fingerprint if template else ""}
    form = TemplateForm(request.POST or None, initial=initial)
    procedures = Procedure.objects.visible_to(member).filter(archived_at=None)
    procedures = procedures.select_related("published", "draft")
    chosen = request.POST.get("procedure", template and template.offers_data_of)
    procedure = next((each for each in procedures if str(each.pk) == str(chosen)), None)
    if form.is_valid():
        with refusals_shown_in(form):
            try:
                saved = services.save_template(
                    member, template, **form.cleaned_data, procedure=procedure.pk if procedure else ANY_RUN
                )
                messages.success(request, _("Saved “{name}”.").format(name=saved))
                return redirect(saved)
            except Outdated as refusal:
                form.show_conflict(refusal, get_visible(Template, member, pk=pk).fingerprint)
    if template and chosen is None:
        procedure = procedures.filter(versions__steps__template=template).first()
    uses = compose_steps.find_template_uses(member, template) if template else {}
    bench = editor_data(request, procedure, None, uses, is_saved=bool(template))
    context = {"template": template, "form": form, "procedure": procedure, "bench": bench}
    return render(request, "composer/template.html", context | {"procedures": sorted(procedures, key=str)})


@require_POST
@member_required
def template_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    services.delete(request.member, get_visible(Template, request.member, pk=pk))
    messages.success(request, _("The template is in the trash. Steps keep their copies of it."))
    return redirect("composer:templates")


def editor_data(
    request: MemberRequest, procedure: Procedure | None, step: UUID | None, uses: Uses, *, is_saved: bool
) -> dict[str, Any]:
    """Return the initial data for the editor's script."""

    def describe(use: Use) -> str:
        number, title = use.step.position + 1, use.step.version.title
        return _("Step {number} of “{title}”: {place}").format(
            number=number, title=title, place=words(use.place)
        )

    return {
        "preview": reverse("composer:preview"),
        "isSaved": is_saved,
        "languages": dict(settings.LANGUAGES),
        "uses": {key: list(map(describe, found)) for key, found in uses.items()},
        **_data_sources(request, procedure, step),
    }


@require_POST
@member_required
def preview(request: MemberRequest) -> HttpResponse:
    """Render each output separately, so that a missing value in one does not hide the others."""
    request.member.require_editor()
    asked = require_valid(PreviewForm(request.POST))
    procedure = asked["procedure"] and get_visible(Procedure, request.member, pk=asked["procedure"])
    if asked["run"]:
        run = get_visible(Execution, request.member, pk=asked["run"])
        context = context_of(run, run.state)
    else:
        context = template_data.build_samples(_available_data(procedure, asked["step"]))
    answer = _data_sources(request, procedure, asked["step"])
    try:
        texts = [_previews_of(each, context) for each in read_outputs(asked["outputs"])]
        return JsonResponse(answer | {"texts": texts})
    except Invalid as fault:
        return JsonResponse(answer | {"texts": [], "problem": words(fault.message), "field": fault.field})


def _previews_of(output: Output, context: Mapping[str, object]) -> dict[str, object]:
    translations = {each: _preview_output(output, context, each) for each in output.translations or ()}
    return _preview_output(output, context, "") | {"translations": translations}


def _preview_output(output: Output, context: Mapping[str, object], language: str) -> dict[str, object]:
    try:
        (markdown,) = rendering.render([output], context, language).values()
    except Invalid as fault:
        return {"key": output.key, "problem": words(fault.message)}
    return {"key": output.key, "markdown": markdown, "html": as_html(markdown)}


def _available_data(procedure: Procedure | None, step: UUID | None) -> list[template_data.Datum]:
    steps = list(procedure.latest.steps.all()) if procedure else []
    position = next((each.position for each in steps if each.key == step), len(steps))
    return template_data.list_available(steps, position)


def _data_sources(request: MemberRequest, procedure: Procedure | None, step: UUID | None) -> dict[str, Any]:
    runs = Execution.objects.visible_to(request.member).select_related("user")
    recent = list(runs.filter(version__procedure=procedure)[:RUNS_OFFERED]) if procedure else []
    data = _available_data(procedure, step)
    return {
        "data": [
            {"path": each.path, "label": words(each.label), "group": words(each.group)} for each in data
        ],
        "runs": [{"id": each.pk, "label": _label_of(each)} for each in recent],
    }


def _label_of(run: Execution) -> str:
    moment = formats.date_format(timezone.localtime(run.created_at), "DATETIME_FORMAT")
    return words(series([moment, str(run.user)]))
