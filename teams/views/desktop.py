"""Connects the desktop client. The token is sent only to loopback, so a forwarded link gains nothing."""

from csp.decorators import csp_update
from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from teams.access import MemberRequest, member_required
from teams.services.tokens import create_token


class ClientForm(forms.Form):
    port = forms.IntegerField(min_value=1024, max_value=65535)
    state = forms.SlugField(max_length=100)
    name = forms.CharField(max_length=80)


@csp_update({"form-action": ["http://127.0.0.1:*"]})
@member_required
def page(request: MemberRequest) -> HttpResponse:
    """Create a token and post it to the client. In a URL, it would stay in the browser's history."""
    client = form.cleaned_data if (form := ClientForm(request.GET)).is_valid() else None
    key = f"desktop_token:{request.GET.urlencode()}"
    if client and request.method == "POST":
        name = _("Desktop: {computer}").format(computer=client["name"])
        request.session[key] = create_token(request.member, name[:100])
        return redirect(request.get_full_path())
    token = request.session.pop(key, None)
    return render(request, "teams/desktop.html", {"client": client, "token": token})
