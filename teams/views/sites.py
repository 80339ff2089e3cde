from uuid import UUID

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from infra.web.forms import refusals_shown_in
from infra.web.views import form_view
from teams.access import MemberRequest, get_visible, member_required
from teams.forms import PrivacyForm, SiteForm
from teams.models import Site
from teams.services import sites


@member_required
def site_list(request: MemberRequest) -> HttpResponse:
    return render(request, "teams/sites.html", {"sites": Site.objects.visible_to(request.member)})


@form_view
@member_required
def site_edit(request: MemberRequest, pk: UUID | None = None) -> HttpResponse:
    site = get_visible(Site, request.member, pk=pk) if pk else None
    request.member.require_editor()
    form = SiteForm(request.POST or None, initial=model_to_dict(site) if site else {})
    if form.is_valid():
        with refusals_shown_in(form):
            site = sites.save_site(request.member, site, **form.cleaned_data)
            messages.success(request, _("Saved “{name}”.").format(name=site))
            return redirect("teams:sites")
    return render(request, "teams/site_form.html", {"form": form, "site": site})


@form_view
@member_required
def site_privacy(request: MemberRequest, pk: UUID) -> HttpResponse:
    site = get_visible(Site, request.member, pk=pk)
    request.member.require_owner()
    form = PrivacyForm(request.POST or None, initial=model_to_dict(site))
    if form.is_valid():
        with refusals_shown_in(form):
            sites.set_privacy(request.member, site, **form.cleaned_data)
            messages.success(request, _("Saved the privacy rules of “{name}”.").format(name=site))
            return redirect("teams:sites")
    return render(request, "teams/site_privacy.html", {"form": form, "site": site})


@require_POST
@member_required
def site_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    sites.delete_site(request.member, get_visible(Site, request.member, pk=pk))
    return redirect("teams:sites")
