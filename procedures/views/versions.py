"""The views that create, review, publish, restore, archive and delete procedures."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_POST

from core.errors import Outdated
from core.messages import say, sentences
from infra.languages import words
from infra.web.forms import refusals_shown_in
from infra.web.views import form_view, paginate
from procedures.forms import ReviewForm, VerdictForm
from procedures.models import Procedure, Review, Version
from procedures.services import drafts, publishing
from procedures.services.creation import create_procedure, relearn
from procedures.services.version_diff import compare
from procedures.views.access import editable, get_version, visible
from recorder.models import RefinedWorkflow
from teams.access import MemberRequest, get_visible, member_required


@require_POST
@member_required
def create(request: MemberRequest, pk: UUID) -> HttpResponseBase:
    procedure = create_procedure(request.member, get_visible(RefinedWorkflow, request.member, pk=pk))
    if "publish" in request.POST and procedure.published is None:
        return publish(request, procedure.pk)
    return redirect(procedure)


@require_POST
@member_required
def learn_again(request: MemberRequest, pk: UUID) -> HttpResponse:
    relearn(request.member, editable(request, pk))
    messages.success(request, _("The draft has the latest steps and conditions, and keeps editors’ changes."))
    return redirect("procedures:edit", pk)


@require_POST
@member_required
def publish(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = editable(request, pk)
    try:
        with drafts.lock_unchanged(request.member, procedure, request.POST.get("draft"), ignore_own=True):
            if procedure.draft and publishing.awaits_approval(procedure.draft):
                return redirect("procedures:review", pk)
            version = publishing.publish(request.member, procedure)
    except Outdated as refusal:
        return _report_conflict(request, procedure, refusal)
    messages.success(
        request,
        _("Published version {number}. Everyone in the team can use it now.").format(number=version.number),
    )
    return redirect(procedure)


@require_POST
@member_required
def discard(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = editable(request, pk)
    try:
        with drafts.lock_unchanged(request.member, procedure, request.POST.get("draft")):
            drafts.discard(request.member, procedure)
    except Outdated as refusal:
        return _report_conflict(request, procedure, refusal)
    return redirect(procedure)


@form_view
@member_required
def review(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure, member = editable(request, pk), request.member
    if procedure.draft is None:
        messages.info(request, _("This procedure has no changes to review."))
        return redirect(procedure)
    verdict = request.POST.get("verdict")
    asking = ReviewForm(request.POST if request.method == "POST" and not verdict else None, member)
    deciding = VerdictForm(request.POST if verdict else None)
    form = deciding if verdict else asking
    if form.is_valid():
        with refusals_shown_in(form), drafts.lock_unchanged(member, procedure, request.POST.get("draft")):
            if verdict:
                is_approved = verdict == "approve"
                publishing.decide_review(member, procedure, is_approved=is_approved, **form.cleaned_data)
            else:
                publishing.ask_for_review(member, procedure, **form.cleaned_data)
            return redirect("procedures:review", pk)
    context = {
        "procedure": procedure,
        "review": Review.objects.filter(version=procedure.draft).first(),
        "comparison": compare(procedure.published, procedure.latest),
        "is_author": publishing.is_author(member, procedure.draft),
        "asking": asking,
        "deciding": deciding,
    }
    return render(request, "procedures/review.html", context)


@member_required
def history(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = visible(request, pk)
    versions = procedure.versions.exclude(number=None).order_by("-number")
    choices = [
        (str(number), _("Version {number}").format(number=number))
        for number in versions.values_list("number", flat=True)
    ]
    choices[:0] = [("draft", _("The draft"))] if procedure.draft and request.member.can_edit else []
    names = list(dict(choices))
    new, old = request.GET.get("new", names[0]), request.GET.get("old", names[:2][-1])
    if not {old, new} <= set(names):
        raise Http404
    context = {
        "procedure": procedure,
        "page": paginate(request, versions.select_related("published_by")),
        "sides": [
            ("old", _("Compare"), old),
            ("new", pgettext("compare one version with another", "With"), new),
        ],
        "choices": choices,
        "comparison": compare(_get_named_version(procedure, old), _get_named_version(procedure, new)),
    }
    return render(request, "procedures/history.html", context)


@require_POST
@member_required
def restore(request: MemberRequest, pk: UUID, number: int) -> HttpResponse:
    procedure = editable(request, pk)
    drafts.restore(request.member, procedure, get_version(procedure, number))
    messages.success(
        request,
        _("The draft is now as version {number} was. Publish it, or undo that.").format(number=number),
    )
    return redirect("procedures:edit", pk)


@require_POST
@member_required
def archive(request: MemberRequest, pk: UUID) -> HttpResponse:
    publishing.archive(request.member, procedure := editable(request, pk))
    return redirect(procedure)


@require_POST
@member_required
def unarchive(request: MemberRequest, pk: UUID) -> HttpResponse:
    publishing.unarchive(request.member, procedure := editable(request, pk))
    return redirect(procedure)


@require_POST
@member_required
def delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    publishing.delete(request.member, editable(request, pk))
    messages.success(request, _("The procedure is in the trash."))
    return redirect("library")


def _get_named_version(procedure: Procedure, name: str) -> Version:
    return procedure.latest if name == "draft" else get_version(procedure, int(name))


def _report_conflict(request: MemberRequest, procedure: Procedure, refusal: Outdated) -> HttpResponse:
    messages.error(request, words(sentences(refusal.message, say("This is how it is now."))))
    return redirect("procedures:edit", procedure.pk)
