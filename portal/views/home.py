"""The home page: what waits for the person, their favourites and recent procedures."""

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from guidance.assist.models import ProcedureRequest
from guidance.repairs.models import Repair
from portal.views.library import prefetch_rows
from procedures.models import Assignment, Procedure, Review
from procedures.services import collections, comments
from teams.access import MemberRequest, member_required
from teams.notifications.models import Webhook

SHOWN = 6


@member_required
def home(request: MemberRequest) -> HttpResponse:
    member, titled = request.member, ("procedure__published", "procedure__draft")
    in_use = Procedure.objects.visible_to(member).in_use()
    is_open, is_own = Q(status=Review.Status.OPEN), Q(asked_by=member.user)
    is_to_give, is_given = is_open & (Q(reviewer=member) | Q(reviewer=None)) & ~is_own, ~is_open & is_own
    assignments = Assignment.objects.filter(member=member, completed_at=None, procedure__in=in_use)
    reviews = Review.objects.visible_to(member).filter(is_to_give | is_given, version__number=None)
    requests = ProcedureRequest.objects.visible_to(member).filter(closed_at=None)
    needs = {
        "assignments": assignments.select_related(*titled, "assigned_by"),
        "enrolments": collections.list_open(member),
        "webhooks": Webhook.objects.visible_to(member).exclude(failing_since=None),
        "reviews": reviews.select_related("version", "asked_by", "decided_by"),
        "comments": comments.list_unanswered(member).select_related(*titled, "author"),
        "repairs": Repair.objects.visible_to(member).open().select_related(*titled, "step")[:SHOWN],
        "requests": requests.select_related("user")[: SHOWN if member.can_edit else 0],
    }
    context = needs | {
        "has_drafts": Procedure.objects.visible_to(member).filter(published=None).exists,
        "is_needed": any(needs.values()),
        "favourites": prefetch_rows(member, in_use.filter(favoured_by=member).order_by("published__title")),
        "recent": prefetch_rows(member, in_use.order_by("-updated_at"))[:SHOWN],
    }
    return render(request, "portal/home.html", context)
