from itertools import groupby
from operator import attrgetter
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from core import limits
from core.messages import say, say_count, sentences
from guidance.repairs.models import Repair
from guidance.repairs.services import repairs
from guidance.repairs.services.review_flags import review_flags_for
from infra.languages import words
from infra.web.forms import require_valid
from infra.web.views import paginate
from procedures.models import Procedure, readable_by
from procedures.services.retargeting import reword
from teams.access import MemberRequest, get_visible, member_required


class PolicyForm(forms.Form):
    automatic = forms.BooleanField(label=gettext_lazy("Automatic"), required=False)
    quorum = forms.IntegerField(label=gettext_lazy("Number of people"))


@member_required
def repair_list(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    rows = Repair.objects.visible_to(request.member).open().select_related("procedure__published", "step")
    rows = rows.order_by("procedure", "step__position", "created_at")
    page = paginate(request, rows.prefetch_related("confirmations__execution__user"))
    of_listed = rows.filter(procedure__in={each.procedure_id for each in page})
    waiting = list(of_listed.prefetch_related("confirmations"))
    Repair.load_current_steps([*page, *waiting])
    groups = [(procedure, list(own)) for procedure, own in groupby(page, attrgetter("procedure"))]
    context = {
        "page": page,
        "groups": [_group_context(procedure, own, waiting) for procedure, own in groups],
        "dismissed": Repair.objects.visible_to(request.member).dismissed().count(),
        "quorum": repairs.quorum_of(request.member),
        "allowed": limits.REPAIR_QUORUM,
    }
    return render(request, "repairs/repairs.html", context)


@member_required
def dismissed_list(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    rows = Repair.objects.visible_to(request.member).dismissed().order_by("-decided_at")
    rows = rows.select_related("procedure__published", "step", "decided_by")
    return render(request, "repairs/dismissed.html", {"page": paginate(request, rows)})


@member_required
def repair_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    repair = get_visible(Repair, request.member, pk=pk)
    context = {
        "repair": repair,
        "instruction": reword(repair.current_step.words, repair.before, repair.after),
        "flags": review_flags_for(repair),
        "confirmations": repair.confirmations.select_related("execution__user"),
        "alternatives": repair.procedure.repairs.open().filter(key=repair.key).exclude(pk=pk),
        "offers": repair.offers.visible_to(request.member).open().select_related("procedure__published"),
        "source": Repair.objects.filter(readable_by(request.member), offers=repair).first(),
    }
    return render(request, "repairs/repair.html", context)


@require_POST
@member_required
def repair_accept(request: MemberRequest, pk: UUID) -> HttpResponse:
    repair = get_visible(Repair, request.member, pk=pk)
    return _accepted_response(request, repairs.accept(request.member, repair))


@require_POST
@member_required
def repairs_accept(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = get_visible(Procedure, request.member, pk=pk)
    return _accepted_response(request, repairs.accept_all(request.member, procedure))


@require_POST
@member_required
def repair_dismiss(request: MemberRequest, pk: UUID) -> HttpResponse:
    repairs.dismiss(request.member, get_visible(Repair, request.member, pk=pk))
    messages.success(request, _("Dismissed the repair. It will not be proposed again unless you reopen it."))
    return redirect("repairs:repairs")


@require_POST
@member_required
def repair_reopen(request: MemberRequest, pk: UUID) -> HttpResponse:
    repair = get_visible(Repair, request.member, pk=pk)
    repairs.reopen(request.member, repair)
    is_open = repair.status == Repair.Status.OPEN
    messages.success(
        request, _("Reopened the repair.") if is_open else _("Runs can propose this control again.")
    )
    return redirect(repair)


@require_POST
@member_required
def policy_save(request: MemberRequest) -> HttpResponse:
    wanted = require_valid(PolicyForm(request.POST))
    repairs.set_quorum(request.member, wanted["quorum"] if wanted["automatic"] else None)
    messages.success(request, _("Saved how repairs are applied."))
    return redirect("repairs:repairs")


def _group_context(procedure: Procedure, shown: list[Repair], waiting: list[Repair]) -> dict[str, Any]:
    """Build one procedure's group. Its button acts on all of its repairs, even those on other pages."""
    everything = [each for each in waiting if each.procedure_id == procedure.pk]
    uncontested = repairs.without_conflicts(everything)
    return {
        "procedure": procedure,
        "rows": [(repair, repair not in uncontested, review_flags_for(repair)) for repair in shown],
        "total": len(everything),
        "ready": len(repairs.safe_to_accept(everything)),
    }


def _accepted_response(request: MemberRequest, acceptance: repairs.Acceptance) -> HttpResponse:
    offers = Repair.objects.visible_to(request.member).filter(pk__in=[each.pk for each in acceptance.offers])
    version, count = acceptance.version, offers.count()
    published = say("Published version {number} of “{title}”.", number=version.number, title=version.title)
    offered = say_count(
        "The same repair is now offered for {count} other step.",
        "The same repair is now offered for {count} other steps.",
        count,
    )
    messages.success(request, words(sentences(published, offered if count else None)))
    return redirect("repairs:repairs")
