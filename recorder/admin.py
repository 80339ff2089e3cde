from typing import Any, ClassVar

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from core.errors import Refusal
from infra.languages import words
from recorder import models
from recorder.services import corrections, refinement
from teams.admin_site import TeamAdmin, TeamInline, service_action, thumbnail


@admin.display(description=_("Screenshot"))
def picture(row: models.RecordedEvent) -> str:
    return thumbnail(reverse("recorder:screenshot", args=[row.pk])) if row.screenshot_id else ""


class EventInline(TeamInline):
    model = models.RecordedEvent
    fields: ClassVar[Any] = ["occurred_at", "summary", picture]


class RefinedStepInline(TeamInline):
    model = models.RefinedStep
    fields = ["position", "role", "screen", "action"]


@admin.register(models.Recording)
class RecordingAdmin(TeamAdmin):
    list_display = ["__str__", "status", "created_at"]
    list_filter = ["status", "is_shared", "created_at"]
    list_select_related = ["author"]
    search_fields = ["session_id", "author__email"]
    inlines = [EventInline]


@admin.register(models.RecordedEvent)
class EventAdmin(TeamAdmin):
    list_display = ["__str__", picture, "occurred_at"]
    list_filter = ["occurred_at"]
    search_fields = ["summary"]


@admin.register(models.RecordedScreen)
class ScreenAdmin(TeamAdmin):
    list_display = ["__str__", "created_at"]
    search_fields = ["label"]


@admin.register(models.RawWorkflow)
class RawWorkflowAdmin(TeamAdmin):
    fields = ["recording", "workflow", "position", "events"]
    list_display = ["__str__", "recording", "created_at"]
    list_select_related = ["recording__author"]


@admin.register(models.RefinedWorkflow)
class RefinedWorkflowAdmin(TeamAdmin):
    fields = ["name", "description", "count", "people", "worded_by_model"]
    list_display = ["name", "count", "worded_by_model", "created_at"]
    search_fields = ["name", "description"]
    list_filter = ["worded_by_model", "created_at"]
    inlines = [RefinedStepInline]
    actions = [
        "merge",
        service_action(refinement.refine_again, _("Refine the selected workflows again"), _("Will refine")),
    ]

    @admin.action(description=_("Merge the selected workflows into the commonest"))
    def merge(self, request: Any, queryset: QuerySet[models.RefinedWorkflow]) -> None:
        kept, *others = queryset.order_by("-count", "created_at")
        if not others:
            self.message_user(request, _("Select at least two workflows."), messages.WARNING)
        for other in others:
            try:
                corrections.merge_workflows(request.member, kept, other)
                self.message_user(
                    request, _("Merged “{other}” into “{name}”.").format(other=other, name=kept)
                )
            except Refusal as refusal:
                notice = _("{name}: {problem}").format(name=other, problem=words(refusal.message))
                self.message_user(request, notice, messages.WARNING)


@admin.register(models.Redaction)
class RedactionAdmin(TeamAdmin):
    list_display = ["created_at", "author", "region", "phrases"]
    list_select_related = ["author"]
