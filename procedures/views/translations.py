"""The pages on which editors translate a procedure, and accept new screenshots for it."""

from collections import Counter
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core import limits
from core.errors import Invalid
from core.messages import all_of, say
from infra.languages import words
from infra.llm import gateway
from infra.web.forms import refusals_shown_in, require_valid
from infra.web.views import attachment, form_view
from procedures.models import StepPicture
from procedures.services import new_pictures, translating
from procedures.services.exporting import stem_of
from procedures.views.access import editable
from procedures.views.translation_forms import PicturesForm, TranslationForm
from recorder.views.recordings import screenshot_response
from teams.access import MemberRequest, get_visible, member_required


@form_view
@member_required
def languages(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = editable(request, pk)
    if request.method == "POST":
        translating.set_source_language(request.member, procedure, request.POST.get("language", ""))
        return redirect("procedures:languages", pk)
    pictures = Counter(procedure.step_pictures.filter(is_accepted=True).values_list("language", flat=True))
    rows = [
        (
            code,
            name,
            dict(Counter(each.status for each in translating.pairs_of(procedure, code))),
            pictures[code],
        )
        for code, name in translating.other_languages(procedure).items()
    ]
    context = {
        "procedure": procedure,
        "languages": settings.LANGUAGES,
        "rows": rows,
        "waiting": [
            (number, step, row.shown_in(step), row) for number, step, row in new_pictures.waiting(procedure)
        ],
        "wants_pictures": procedure.picture_requests.filter(user=request.member.user).exists(),
    }
    return render(request, "procedures/languages.html", context)


@form_view
@member_required
def translation(request: MemberRequest, pk: UUID, language: str) -> HttpResponse:
    procedure = editable(request, pk)
    form = TranslationForm(request.POST or None, pairs := translating.pairs_of(procedure, language))
    if form.is_valid():
        with refusals_shown_in(form):
            translating.save(request.member, procedure, language, form.documents())
            if "approve" in request.POST:
                translating.approve(request.member, procedure, language)
            messages.success(request, _("Saved the translation."))
            return redirect("procedures:translation", pk, language)
    context = {
        "procedure": procedure,
        "language": language,
        "form": form,
        "has_waiting": any(each.waiting for each in pairs),
        "can_draft": gateway.is_configured() and any(each.needs_translating for each in pairs),
        "job": procedure.translation_jobs.filter(language=language).first(),
    }
    return render(request, "procedures/translation.html", context)


@require_POST
@member_required
def draft(request: MemberRequest, pk: UUID, language: str) -> HttpResponse:
    translating.ask_model(request.member, editable(request, pk), language)
    return redirect("procedures:translation", pk, language)


@form_view
@member_required
def xliff(request: MemberRequest, pk: UUID, language: str) -> HttpResponse:
    procedure = editable(request, pk)
    if request.method != "POST":
        content = translating.export_xliff(request.member, procedure, language)
        return attachment(f"{stem_of(procedure.current)}.{language}.xlf", content)
    if (file := request.FILES.get("file")) is None:
        raise Invalid(say("Choose a file to import."), field="file")
    if outdated := translating.import_xliff(
        request.member, procedure, language, file.read(limits.BODY_BYTES + 1)
    ):
        notice = say(
            "Imported all but these, which have been reworded since: {places}.", places=all_of(outdated)
        )
        messages.warning(request, words(notice))
    else:
        messages.success(request, _("Saved the translation."))
    return redirect("procedures:translation", pk, language)


@require_POST
@member_required
def request_pictures(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = editable(request, pk)
    if "cancel" in request.POST:
        procedure.picture_requests.filter(user=request.member.user).delete()
    else:
        new_pictures.request(request.member, procedure)
    return redirect("procedures:languages", pk)


@require_POST
@member_required
def decide_pictures(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = editable(request, pk)
    if new_pictures.decide(request.member, procedure, **require_valid(PicturesForm(request.POST))):
        messages.success(request, _("The draft has the new screenshots. Publish it to show them."))
        return redirect("procedures:draft", pk)
    return redirect("procedures:languages", pk)


@member_required
def picture(request: MemberRequest, pk: UUID) -> HttpResponseBase:
    return screenshot_response(get_visible(StepPicture, request.member, pk=pk).screenshot)
