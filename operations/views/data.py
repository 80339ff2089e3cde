from functools import partial
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from core import limits
from core.messages import series
from infra.jobs.models import Job
from infra.web.forms import refusals_shown_in, require_valid
from infra.web.views import form_view, next_url
from operations.models import Erasure
from operations.services import data_export, retention
from operations.services.erasure import people, team_deletion, texts
from operations.services.erasure.places import LABELS
from recorder.perception import ocr
from recorder.services import text_indexing
from recorder.views.files import zip_response
from teams.access import MemberRequest, get_visible, member_required
from teams.models import User

WORDS_SHOWN = 100


class RetentionForm(forms.Form):
    screen_days = forms.IntegerField(
        label=_("Days to keep the screens of runs"),
        min_value=1,
        max_value=limits.RETENTION_DAYS,
        help_text=_("A run’s timeline stays without them."),
    )
    recording_days = forms.IntegerField(
        label=_("Days to keep recordings"),
        required=False,
        min_value=1,
        max_value=limits.RETENTION_DAYS,
        help_text=_("Leave it empty to keep them. Procedures keep their steps and screenshots."),
    )


class TextForm(forms.Form):
    text = forms.CharField(label=_("A name, a number or any other text"), max_length=200)


class PersonForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address of a present or former member"))


@form_view
@member_required
def data_settings(request: MemberRequest) -> HttpResponse:
    request.member.require_owner()
    form = RetentionForm(request.POST or None, initial=vars(request.member.team))
    if form.is_valid():
        retention.set_retention(request.member, **form.cleaned_data)
        messages.success(request, _("Saved. Older data is deleted within the hour."))
        return redirect("operations:data")
    context = {"form": form, "text_form": TextForm(), "person_form": PersonForm()}
    return render(request, "operations/data.html", context)


@form_view
@member_required
def text_search(request: MemberRequest) -> HttpResponse:
    """Find a text, or erase it. It is posted, to keep it out of browser history and proxy logs."""
    request.member.require_owner()
    form, owner = TextForm(request.POST or None), request.member
    context: dict[str, object] = {"form": form, "found": None}
    if form.is_valid():
        with refusals_shown_in(form):
            text, ticked = form.cleaned_data["text"], request.POST.getlist("word")
            if "erase" in request.POST:
                unticked = set(request.POST.getlist("offered")) - set(ticked)
                return redirect(texts.queue_erasure(owner, text, words=ticked, exclude=unticked))
            if "read" in request.POST:
                text_indexing.start_indexing(owner)
            context |= {
                "found": (found := texts.find(owner, text)),
                "words": found.words.most_common(WORDS_SHOWN),
                "is_distinctive": texts.is_distinctive(text),
                "unread": text_indexing.unread_screenshots(owner.team_id).count(),
                "is_reading": text_indexing.is_indexing(owner.team_id),
                "is_unreadable": texts.is_unreadable(owner.team_id, text),
                "ocr_problem": ocr.unavailable_reason(),
            }
    return render(request, "operations/finds.html", context)


@require_POST
@member_required
def person_export(request: MemberRequest) -> HttpResponseBase:
    person = _posted_person(request)
    return zip_response("person.zip", partial(data_export.export_person, request.member, person))


@require_POST
@member_required
def person_delete(request: MemberRequest) -> HttpResponse:
    return redirect(people.queue_person_deletion(request.member, _posted_person(request)))


@member_required
def erasure_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    erasure = get_visible(Erasure, request.member, pk=pk)
    context: dict[str, object] = {
        "erasure": erasure,
        "back": next_url(request, reverse("operations:data")),
        "left": series(LABELS.get(each, each) for each in erasure.left),
        "has_failed": Job.objects.filter(subject=pk, status=Job.Status.FAILED).exists(),
    }
    if erasure.is_done and erasure.kind == Erasure.Kind.TEXT:
        context["unread"] = text_indexing.unread_screenshots(erasure.team_id).count()
        context["to_review"] = texts.unread_procedures(erasure)
    return render(request, "operations/erasure.html", context)


@require_POST
@member_required
def team_export(request: MemberRequest) -> HttpResponseBase:
    return zip_response("team.zip", partial(data_export.export_team, request.member))


@require_POST
@member_required
def team_delete(request: MemberRequest) -> HttpResponse:
    team_deletion.queue_team_deletion(request.member, request.POST.get("name", ""))
    return redirect("account_login")


def _posted_person(request: MemberRequest) -> User:
    request.member.require_owner()
    return people.find_person(request.member, require_valid(PersonForm(request.POST))["email"])
