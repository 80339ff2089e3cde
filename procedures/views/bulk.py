"""One action on many procedures, as after an import."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from core.errors import Refusal
from infra.web.forms import require_valid
from infra.web.views import next_url
from procedures.forms import TeamChoiceForm
from procedures.models import Procedure
from procedures.services import library, publishing
from teams.access import MemberRequest, member_required
from teams.models import Membership


def _move_to_folder(member: Membership, procedure: Procedure, name: str) -> None:
    folder, tags = library.ensure_folder(member, name), list(map(str, procedure.tags.all()))
    library.organise(member, procedure, folder=folder, tags=tags, owner=None)


def _add_tag(member: Membership, procedure: Procedure, name: str) -> None:
    tags = [*map(str, procedure.tags.all()), name]
    library.organise(member, procedure, folder=procedure.folder, tags=tags, owner=None)


ACTIONS: dict[str, tuple[str, Callable[[Membership, Procedure, str], object]]] = {
    "publish": ("Published", lambda member, procedure, _: publishing.publish(member, procedure)),
    "file": ("Moved", _move_to_folder),
    "tag": ("Tagged", _add_tag),
    "archive": ("Archived", lambda member, procedure, _: publishing.archive(member, procedure)),
    "delete": ("Deleted", lambda member, procedure, _: publishing.delete(member, procedure)),
}


class BulkForm(TeamChoiceForm):
    procedures = forms.ModelMultipleChoiceField(Procedure.objects.all())
    action = forms.ChoiceField(choices=[(each, each) for each in ACTIONS])
    name = forms.CharField(required=False, max_length=100)


@require_POST
@member_required
def bulk(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    wanted, refusals = require_valid(BulkForm(request.POST, request.member)), []
    done, action = ACTIONS[wanted["action"]]
    for procedure in wanted["procedures"]:
        try:
            action(request.member, procedure, wanted["name"])
        except Refusal as refusal:
            refusals.append(f"“{procedure}”: {refusal.message}")
    total = len(wanted["procedures"])
    words = " ".join([f"{done} {total - len(refusals)} of {total}.", *refusals[:3]])
    messages.add_message(request, messages.ERROR if refusals else messages.SUCCESS, words)
    return redirect(next_url(request, reverse("library")))
