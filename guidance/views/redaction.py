"""Redaction in the portal and the API. It is in this app because it reaches into runs as well."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from core import limits
from core.portal.forms import refusals_shown_in
from core.portal.views import form_view, way_back
from core.screen.geometry import Rect
from core.teams.access import MemberRequest, get_visible, member_required
from guidance.services.redaction import phrases_in, redact
from recorder.models import Screenshot


class RegionForm(forms.Form):
    x = forms.IntegerField(label="Left", min_value=0, max_value=limits.COORDINATE)
    y = forms.IntegerField(label="Top", min_value=0, max_value=limits.COORDINATE)
    width = forms.IntegerField(min_value=1, max_value=limits.COORDINATE)
    height = forms.IntegerField(min_value=1, max_value=limits.COORDINATE)
    phrases = forms.CharField(required=False, max_length=limits.VALUE_CHARS)


def _region(data: dict[str, Any]) -> Rect:
    return (data["x"], data["y"], data["width"], data["height"])


@form_view
@member_required
def redact_page(request: MemberRequest, pk: UUID) -> HttpResponse:
    screenshot, form = get_visible(Screenshot, request.member, pk=pk), RegionForm(request.POST or None)
    back = way_back(request, "/")
    if form.is_valid():
        with refusals_shown_in(form):
            phrases = form.cleaned_data["phrases"].splitlines() if "phrases" in request.POST else None
            redact(request.member, screenshot, _region(form.cleaned_data), phrases)
            messages.success(request, "Erased it from every version.")
            return redirect(back)
    return render(request, "guidance/redact.html", {"image": screenshot, "form": form, "back": back})


@member_required
def words_in_region(request: MemberRequest, pk: UUID) -> HttpResponse:
    screenshot = get_visible(Screenshot, request.member, pk=pk)
    form = RegionForm(request.GET)
    phrases = phrases_in(screenshot, _region(form.cleaned_data)) if form.is_valid() else None
    return render(request, "guidance/redact_words.html", {"phrases": phrases})
