from django.contrib import admin

from core.portal.admin_site import TeamAdmin, TeamInline, service_action
from guidance.models import Confirmation, Execution, LogEntry, Pin, ProcedureRequest, Repair
from guidance.services import repairs


class LogInline(TeamInline):
    model = LogEntry
    fields = ["seq", "step", "observation", "commands"]


@admin.register(Execution)
class ExecutionAdmin(TeamAdmin):
    list_display = ["version", "user", "status", "created_at", "finished_at"]
    list_filter = ["status"]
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
