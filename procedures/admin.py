from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet

from core import limits
from core.errors import Refusal
from core.portal.admin_site import TeamAdmin, TeamInline
from core.portal.forms import refusals_shown_in
from core.screen.conditions import read_conditions
from procedures.models import Procedure, Step, Version
from procedures.services import editing


class VersionInline(TeamInline):
    model = Version
    fields = ["number", "title", "published_at"]


class StepInline(TeamInline):
    model = Step
    fields = ["position", "action", "instruction"]


@admin.register(Procedure)
class ProcedureAdmin(TeamAdmin):
    list_display = ["__str__", "site", "published", "draft", "created_at"]
    list_select_related = ["site", "published", "draft"]
    search_fields = ["published__title", "draft__title"]
    inlines = [VersionInline]
    actions = ["publish"]

    @admin.action(description="Publish the selected procedures’ drafts")
    def publish(self, request: Any, queryset: QuerySet[Procedure]) -> None:
        for procedure in queryset:
            try:
                self.message_user(request, f"Published {editing.publish(request.member, procedure)}.")
            except Refusal as refusal:
                self.message_user(request, f"{procedure}: {refusal}", messages.WARNING)


@admin.register(Version)
class VersionAdmin(TeamAdmin):
    editable = ["title", "description", "phrases"]
    list_display = ["title", "number", "published_at"]
    search_fields = ["title"]
    inlines = [StepInline]

    def has_change_permission(self, request: Any, obj: Version | None = None) -> bool:
        return super().has_change_permission(request) and (obj is None or obj.is_draft)

    def save_model(self, request: Any, obj: Version, form: Any, change: bool) -> None:
        editing.edit_details(request.member, obj.procedure, **form.cleaned_data)


class StepAdminForm(forms.ModelForm):
    instruction = forms.CharField(
        max_length=limits.INSTRUCTION_CHARS, widget=forms.Textarea(attrs={"rows": 2})
    )

    def clean(self) -> dict[str, Any]:
        for field in ("preconditions", "success_conditions"):
            self.cleaned_data[field] = self.cleaned_data.get(field) or []
            with refusals_shown_in(self):
                read_conditions(self.cleaned_data[field], field=field)
        return self.cleaned_data


@admin.register(Step)
class StepAdmin(TeamAdmin):
    form = StepAdminForm
    editable = ["instruction", "example", "preconditions", "success_conditions"]
    list_display = ["instruction", "version", "position"]
    list_select_related = ["version"]
    search_fields = ["instruction"]

    def has_change_permission(self, request: Any, obj: Step | None = None) -> bool:
        return super().has_change_permission(request) and (obj is None or obj.version.is_draft)

    def save_model(self, request: Any, obj: Step, form: Any, change: bool) -> None:
        editing.edit_step(request.member, obj.version.procedure, obj.key, **form.cleaned_data)
