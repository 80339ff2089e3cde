"""The portal's pages for watching batches. Batches are started in the side panel."""

from pathlib import PurePath
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from automation.batches.models import Batch, BatchRow
from automation.batches.services import batches, results
from core.errors import Invalid
from core.messages import any_of, say
from infra.web.forms import require_valid
from infra.web.views import next_url, paginate
from teams.access import MemberRequest, get_visible, member_required

VERDICTS = ["skip", "done", "again"]
RESULTS = {
    "csv": (results.as_csv, "text/csv"),
    "xlsx": (results.as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}


class VerdictForm(forms.Form):
    verdict = forms.ChoiceField(choices=[(each, each) for each in VERDICTS])


@member_required
def batch_list(request: MemberRequest) -> HttpResponse:
    page = paginate(request, Batch.objects.visible_to(request.member).with_counts())
    return render(request, "batches/batches.html", {"page": page})


@member_required
def batch_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    batch = get_object_or_404(Batch.objects.visible_to(request.member).with_counts(), pk=pk)
    tabs = [(each, count) for each in BatchRow.Status if (count := batch.counts[each])]
    status = next((each for each, _count in tabs if each == request.GET.get("status")), None)
    rows = batch.rows.filter(status=status) if status else batch.rows.all()
    context = {"batch": batch, "tabs": tabs, "status": status, "page": paginate(request, rows)}
    return render(request, "batches/batch.html", context)


@member_required
def batch_download(request: MemberRequest, pk: UUID) -> HttpResponse:
    return results_response(get_visible(Batch, request.member, pk=pk), request.GET.get("as", "csv"))


@require_POST
@member_required
def batch_stop(request: MemberRequest, pk: UUID) -> HttpResponse:
    batches.stop(request.member, batch := get_visible(Batch, request.member, pk=pk))
    return redirect(batch)


@require_POST
@member_required
def batch_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    batches.delete(request.member, batch := get_visible(Batch, request.member, pk=pk))
    messages.success(request, _("Deleted “{name}”.").format(name=batch))
    return redirect("batches:batches")


@require_POST
@member_required
def row_settle(request: MemberRequest, pk: UUID, number: int) -> HttpResponse:
    batch = get_visible(Batch, request.member, pk=pk)
    batches.require_own(request.member, batch)
    row = get_object_or_404(batch.rows, number=number)
    batches.settle(request.member, row, **require_valid(VerdictForm(request.POST)))
    return redirect(next_url(request, batch.get_absolute_url()))


def results_response(batch: Batch, kind: str) -> HttpResponse:
    if kind not in RESULTS:
        raise Invalid(say("Ask for {formats}.", formats=any_of(RESULTS)), field="as")
    write, media_type = RESULTS[kind]
    # Translators: The name of a file.
    name = _("{name} results").format(name=PurePath(batch.name).stem)
    disposition = content_disposition_header(True, f"{name}.{kind}") or ""
    return HttpResponse(write(batch), content_type=media_type, headers={"Content-Disposition": disposition})
