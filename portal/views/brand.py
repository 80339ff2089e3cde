"""The page on which an owner sets the team's logo and colour."""

import base64
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from core.errors import Refusal
from core.messages import say
from infra.languages import words
from infra.web.views import form_view
from procedures.services.pictures import read_upload
from recorder.images import open_rgb, to_bytes
from teams import activity
from teams.access import MemberRequest, member_required
from teams.models import Brand

# Sharp in print at the height of a heading.
LOGO_SIZE = (800, 200)


class BrandForm(forms.Form):
    logo = forms.FileField(
        label=_("Logo"),
        required=False,
        help_text=_("A PNG, JPEG or WebP."),
        widget=forms.FileInput({"accept": "image/*"}),
    )
    colour = forms.RegexField(
        r"^#[0-9a-fA-F]{6}\Z",
        label=_("Colour"),
        widget=forms.ColorInput,
        error_messages={"invalid": _("Give a colour such as #0a7d55.")},
        help_text=_("A light colour is darkened as far as text needs."),
    )

    def clean_logo(self) -> str:
        if not (file := self.cleaned_data["logo"]):
            return ""
        try:
            (image := open_rgb(read_upload(file).content)).thumbnail(LOGO_SIZE)
        except Refusal as refusal:
            raise forms.ValidationError(words(refusal.message)) from None
        return f"data:image/png;base64,{base64.b64encode(to_bytes(image, 'PNG')).decode()}"


@form_view
@member_required
def brand_settings(request: MemberRequest) -> HttpResponse:
    request.member.require_owner()
    brand = Brand.of(request.member.team_id)
    form = BrandForm(request.POST or None, request.FILES or None, initial={"colour": brand.colour})
    if form.is_valid():
        logo = "" if "remove" in request.POST else form.cleaned_data["logo"] or brand.logo
        changes: dict[str, Any] = {"colour": form.cleaned_data["colour"].lower(), "logo": logo}
        Brand.objects.update_or_create(team=request.member.team, defaults=changes)
        activity.log(request.member, activity.Kind.EDITED, say("changed the team’s logo or colour."))
        messages.success(request, _("Saved the logo and colour."))
        return redirect("brand")
    return render(request, "portal/brand_settings.html", {"form": form, "brand": brand})
