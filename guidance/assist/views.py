from uuid import UUID

from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from guidance.assist.forms import ClosingForm, PinForm
from guidance.assist.models import Pin, ProcedureRequest
from guidance.assist.services import pins, requests
from infra.web.forms import refusals_shown_in
from infra.web.views import paginate
from procedures.models import Procedure
from teams.access import MemberRequest, get_visible, member_required


@member_required
def pin_list(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    rows = Pin.objects.visible_to(request.member).select_related("site")
    return render(request, "assist/pins.html", {"page": paginate(request, rows)})


@member_required
def pin_edit(request: MemberRequest, pk: UUID) -> HttpResponse:
    pin = get_visible(Pin, request.member, pk=pk)
    request.member.require_editor()
    initial = {"text": pin.text, "page": pin.page, "procedures": pin.procedures.all()}
    data = request.POST if request.method == "POST" else None
    form = PinForm(data, Procedure.objects.selectable_by(request.member), initial=initial)
    if form.is_valid():
        with refusals_shown_in(form):
            pins.edit_pin(request.member, pin, **form.cleaned_data)
            messages.success(request, _("Saved. Everyone’s extension has it within five minutes."))
            return redirect("assist:pins")
    return render(request, "assist/pin.html", {"pin": pin, "form": form})


@require_POST
@member_required
def pin_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    pins.delete(request.member, get_visible(Pin, request.member, pk=pk))
    return redirect("assist:pins")


@member_required
def request_list(request: MemberRequest) -> HttpResponse:
    rows = ProcedureRequest.objects.visible_to(request.member)
    rows = rows.select_related("user", "site", "procedure__published")
    rows = rows.order_by(F("closed_at").desc(nulls_first=True), "-created_at")
    return render(request, "assist/requests.html", {"page": paginate(request, rows)})


@member_required
def request_close(request: MemberRequest, pk: UUID) -> HttpResponse:
    wanted = get_visible(ProcedureRequest, request.member, pk=pk)
    data = request.POST if request.method == "POST" else None
    form = ClosingForm(data, Procedure.objects.selectable_by(request.member))
    if form.is_valid():
        requests.close(request.member, wanted, **form.cleaned_data)
        return redirect("assist:requests")
    return render(request, "assist/request.html", {"wanted": wanted, "form": form})
