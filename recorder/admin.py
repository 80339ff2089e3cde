from django.contrib import admin

from core.portal.admin_site import TeamAdmin, TeamInline
from recorder.models import (
    RawWorkflow,
    RecordedEvent,
    RecordedScreen,
    Recording,
    Redaction,
    RefinedStep,
    RefinedWorkflow,
)


class EventInline(TeamInline):
    model = RecordedEvent
    fields = ["occurred_at", "summary"]


class RefinedStepInline(TeamInline):
    model = RefinedStep
    fields = ["position", "role", "screen", "action"]


@admin.register(Recording)
class RecordingAdmin(TeamAdmin):
    list_display = ["__str__", "status", "created_at"]
    list_filter = ["status"]
    list_select_related = ["author"]
    search_fields = ["session_id", "author__email"]
    inlines = [EventInline]


@admin.register(RecordedEvent)
class EventAdmin(TeamAdmin):
    list_display = ["__str__", "occurred_at"]
    search_fields = ["summary"]


@admin.register(RecordedScreen)
class ScreenAdmin(TeamAdmin):
    list_display = ["__str__", "created_at"]
    search_fields = ["label"]


@admin.register(RawWorkflow)
class RawWorkflowAdmin(TeamAdmin):
    fields = ["recording", "workflow", "position", "events"]
    list_display = ["__str__", "recording", "created_at"]
    list_select_related = ["recording__author"]


@admin.register(RefinedWorkflow)
class RefinedWorkflowAdmin(TeamAdmin):
    fields = ["name", "description", "count", "people", "worded_by_model"]
    list_display = ["name", "count", "worded_by_model", "created_at"]
    search_fields = ["name", "description"]
    inlines = [RefinedStepInline]


@admin.register(Redaction)
class RedactionAdmin(TeamAdmin):
    list_display = ["created_at", "author", "region", "phrases"]
    list_select_related = ["author"]
