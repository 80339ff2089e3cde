"""The page on which an owner invites a list of people."""

import base64
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render

from core.errors import Invalid, TooLarge
from core.messages import say
from infra.languages import words
from infra.spreadsheets import write_csv
from infra.web.forms import refusals_shown_in
from infra.web.views import form_view
from teams.access import MemberRequest, member_required
from teams.forms import InvitationListForm
from teams.models import Role
from teams.services import invitation_lists, invitations

# The session key for the links, which the next page shows once. The session is stored encrypted.
NEW_INVITATIONS = "new_invitations"


@form_view
@member_required
def invite_list(request: MemberRequest) -> HttpResponse:
    request.member.require_owner()
    form = InvitationListForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_shown_in(form):
            request.session[NEW_INVITATIONS] = [
                {
                    "email": each.email,
                    "role": str(Role(each.role).label),
                    "link": request.build_absolute_uri(each.path) if each.path else "",
                    "problem": words(each.problem),
                }
                for each in invitations.invite_all(request.member, _read_list(**form.cleaned_data))
            ]
            return redirect("teams:people-invite")
    results = request.session.pop(NEW_INVITATIONS, [])
    links = [[each["email"], each["link"]] for each in results if each["link"]]
    context = {
        "form": form,
        "invited": [each for each in results if not each["problem"]],
        "refused": [each for each in results if each["problem"]],
        "links": links and base64.b64encode(write_csv([["email", "link"], *links])).decode(),
        "was_mailed": settings.SENDS_MAIL,
    }
    return render(request, "teams/invite.html", context)


def _read_list(text: str, file: Any, role: str) -> list[invitation_lists.Invitee]:
    if file and text.strip():
        raise Invalid(say("Paste a list or choose a file, but not both."))
    try:
        if file:
            return invitation_lists.read_file(file.name, file.read(), role)
        return invitation_lists.read_text(text, role)
    except (Invalid, TooLarge) as refusal:
        raise Invalid(refusal.message, field="file" if file else "text") from None
