from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core import limits
from core.screen.geometry import Rect
from infra.web.forms import refusals_shown_in
from infra.web.views import form_view, next_url
from operations.models import Erasure
from operations.services.erasure.preview import Plan, RelatedScreenshot, find_related, plan_redaction
from operations.services.erasure.redaction import queue_redaction
from operations.services.erasure.shared import shown_texts
from recorder.models import Screenshot
from recorder.services.redaction import find_phrases
from teams.access import MemberRequest, get_visible, member_required


class RegionForm(forms.Form):
    x = forms.IntegerField(label=pgettext_lazy("edge", "Left"), min_value=0, max_value=limits.COORDINATE)
    y = forms.IntegerField(label=pgettext_lazy("edge", "Top"), min_value=0, max_value=limits.COORDINATE)
    width = forms.IntegerField(label=_("Width"), min_value=1, max_value=limits.COORDINATE)
    height = forms.IntegerField(label=_("Height"), min_value=1, max_value=limits.COORDINATE)
    phrases = forms.CharField(required=False, max_length=limits.VALUE_CHARS)


def _region(data: dict[str, Any]) -> Rect:
    return (data["x"], data["y"], data["width"], data["height"])


@form_view
@member_required
def redact_page(request: MemberRequest, pk: UUID) -> HttpResponse:
    """Ask for a region, preview what would change, and then queue the changes that are ticked."""
    screenshot, form = get_visible(Screenshot, request.member, pk=pk), RegionForm(request.POST or None)
    context = {"image": screenshot, "form": form, "back": next_url(request, "/")}
    if form.is_valid() and "again" not in request.POST:
        with refusals_shown_in(form):
            phrases = form.cleaned_data["phrases"].splitlines() if "phrases" in request.POST else None
            plan = plan_redaction(request.member, screenshot, _region(form.cleaned_data), phrases)
            others, unread = find_related(plan, use_ocr="erase" not in request.POST)
            if "erase" in request.POST:
                query = urlencode({"next": context["back"]})
                return redirect(f"{_queue_ticked(request, plan, others).get_absolute_url()}?{query}")
            context |= {"plan": plan, "others": others, "unread": unread}
            return render(request, "operations/redact_preview.html", context)
    return render(request, "operations/redact.html", context)


def _queue_ticked(request: MemberRequest, plan: Plan, others: list[RelatedScreenshot]) -> Erasure:
    ticked = set(request.POST.getlist("change"))
    shown_in = plan.shown_in
    return queue_redaction(
        request.member,
        plan,
        kept_sentences=[each.text for each in plan.sentences if each.id not in ticked],
        spared=[each for each in shown_in if len(shown_in) > 1 and str(each.pk) not in ticked],
        others={each.screenshot.pk: each.boxes for each in others if str(each.screenshot.pk) in ticked},
    )


@member_required
def words_in_region(request: MemberRequest, pk: UUID) -> HttpResponse:
    screenshot = get_visible(Screenshot, request.member, pk=pk)
    form = RegionForm(request.GET)
    region = _region(form.cleaned_data) if form.is_valid() else None
    phrases = list(find_phrases(shown_texts(screenshot), region)) if region else None
    return render(request, "operations/redact_words.html", {"phrases": phrases})
