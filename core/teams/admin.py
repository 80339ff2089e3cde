from typing import Any

from django import forms
from django.contrib import admin

from core.portal.admin_site import TeamAdmin
from core.portal.forms import refusals_shown_in
from core.teams import sites
from core.teams.forms import SiteForm
from core.teams.models import Activity, Membership, Site


class SiteAdminForm(forms.ModelForm):
    origins = SiteForm.base_fields["origins"]

    def clean_origins(self) -> list[str] | None:
        with refusals_shown_in(self):
            return sites.clean_origins(self.cleaned_data["origins"])
        return None


@admin.register(Site)
class SiteAdmin(TeamAdmin):
    form = SiteAdminForm
    editable = ["name", "origins"]
    list_display = ["name", "origins"]
    search_fields = ["name"]

    def save_model(self, request: Any, obj: Site, form: Any, change: bool) -> None:
        sites.save_site(request.member, obj, name=obj.name, origins=obj.origins)


@admin.register(Membership)
class MembershipAdmin(TeamAdmin):
    list_display = ["user", "role", "created_at"]
    list_filter = ["role"]
    list_select_related = ["user", "team"]
    search_fields = ["user__email", "user__name"]


@admin.register(Activity)
class ActivityAdmin(TeamAdmin):
    list_display = ["created_at", "user", "words"]
    list_filter = ["kind"]
    list_select_related = ["user"]
    search_fields = ["words", "user__email"]
