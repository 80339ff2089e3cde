from typing import Any

from django.contrib import admin

from core.portal.admin_site import TeamAdmin, TeamInline, service_action
from guidance.checking import rounds, schedules
from guidance.models import (
    Batch,
    BatchRow,
    Check,
    CheckResult,
    Confirmation,
    Execution,
    LogEntry,
    Pin,
    ProcedureRequest,
    Repair,
    Schedule,
)
from guidance.services import batches, repairs


class LogInline(TeamInline):
    model = LogEntry
    fields = ["seq", "step", "observation", "commands"]


@admin.register(Execution)
class ExecutionAdmin(TeamAdmin):
    list_display = ["version", "user", "starter", "status", "created_at", "finished_at"]
    list_filter = ["status", "starter"]
    list_select_related = ["version", "user"]
    search_fields = ["version__title", "user__email"]
    inlines = [LogInline]


class ConfirmationInline(TeamInline):
    model = Confirmation
    fields = ["execution", "way"]


@admin.register(Repair)
class RepairAdmin(TeamAdmin):
    list_display = ["step", "procedure", "status", "created_at", "decided_by"]
    list_filter = ["status"]
    list_select_related = ["step", "procedure__published", "decided_by"]
    search_fields = ["step__instruction", "changes"]
    inlines = [ConfirmationInline]
    actions = [
        service_action(repairs.accept, "Accept the selected repairs", "Accepted"),
        service_action(repairs.dismiss, "Dismiss the selected repairs", "Dismissed"),
    ]


@admin.register(Schedule)
class ScheduleAdmin(TeamAdmin):
    list_display = ["site", "origin", "every", "next_at", "goes_through"]
    list_select_related = ["site"]
    search_fields = ["origin", "site__name"]
    actions = [service_action(schedules.check_now, "Check the selected sites now", "Checking")]


class CheckResultInline(TeamInline):
    model = CheckResult
    fields = ["procedure", "verdict", "reason", "seconds"]

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request).select_related("procedure__published")


@admin.register(Check)
class CheckAdmin(TeamAdmin):
    list_display = ["__str__", "status", "goes_through", "created_at", "finished_at"]
    list_filter = ["status"]
    search_fields = ["origin"]
    inlines = [CheckResultInline]
    actions = [service_action(rounds.stop, "Stop the selected checks", "Stopped")]


@admin.register(Pin)
class PinAdmin(TeamAdmin):
    list_display = ["__str__", "site", "page", "created_at"]
    list_filter = ["kind"]
    list_select_related = ["site"]
    search_fields = ["text", "page"]


@admin.register(ProcedureRequest)
class ProcedureRequestAdmin(TeamAdmin):
    list_display = ["question", "user", "created_at", "closed_at"]
    list_select_related = ["user"]
    search_fields = ["question"]


@admin.register(Batch)
class BatchAdmin(TeamAdmin):
    list_display = ["name", "procedure", "user", "status", "created_at"]
    list_filter = ["status"]
    list_select_related = ["procedure__published", "user"]
    search_fields = ["name", "user__email"]
    actions = [service_action(batches.stop, "Stop the selected batches", "Stopped")]


@admin.register(BatchRow)
class BatchRowAdmin(TeamAdmin):
    list_display = ["__str__", "batch", "status", "reason", "ended_at"]
    list_filter = ["status"]
    list_select_related = ["batch"]
    search_fields = ["batch__name", "reason"]
