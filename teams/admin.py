from typing import Any

from django import forms
from django.contrib import admin

from infra.web.forms import refusals_shown_in
from teams.admin_site import TeamAdmin
from teams.forms import SiteForm
from teams.models import Activity, Group, Membership, Site
from teams.services import sites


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


@admin.register(Group)
class GroupAdmin(TeamAdmin):
    list_display = ["name", "source", "created_at"]
    list_filter = ["source"]
    search_fields = ["name"]


@admin.register(Activity)
class ActivityAdmin(TeamAdmin):
    list_display = ["created_at", "user", "words"]
    list_filter = ["kind"]
    list_select_related = ["user"]
    search_fields = ["words", "user__email"]
