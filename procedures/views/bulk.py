"""One action on many procedures, as after an import."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from core.errors import Refusal
from core.messages import say, sentences
from infra.languages import words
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


ACTIONS: dict[str, tuple[Any, Callable[[Membership, Procedure, str], object]]] = {
    "publish": (
        _("Published {done} of {total}."),
        lambda member, procedure, name: publishing.publish(member, procedure),
    ),
    "file": (_("Moved {done} of {total}."), _move_to_folder),
    "tag": (_("Tagged {done} of {total}."), _add_tag),
    "archive": (
        _("Archived {done} of {total}."),
        lambda member, procedure, name: publishing.archive(member, procedure),
    ),
    "delete": (
        _("Deleted {done} of {total}."),
        lambda member, procedure, name: publishing.delete(member, procedure),
    ),
}


class BulkForm(TeamChoiceForm):
    procedures = forms.ModelMultipleChoiceField(Procedure.objects.all(), label=_("Procedures"))
    action = forms.ChoiceField(choices=[(each, each) for each in ACTIONS], label=_("Action"))
    name = forms.CharField(required=False, max_length=100, label=_("Name"))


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
            refusals.append(say("“{procedure}”: {message}", procedure=procedure, message=refusal.message))
    total = len(wanted["procedures"])
    notice = words(sentences(done.format(done=total - len(refusals), total=total), *refusals[:3]))
    messages.add_message(request, messages.ERROR if refusals else messages.SUCCESS, notice)
    return redirect(next_url(request, reverse("library")))
