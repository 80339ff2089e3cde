from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet

from core.errors import Refusal
from core.portal.admin_site import TeamAdmin, TeamInline
from core.teams.models import Membership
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
    actions = ["accept", "dismiss"]

    @admin.action(description="Accept the selected repairs")
    def accept(self, request: Any, queryset: QuerySet[Repair]) -> None:
        self._decide(request, queryset, repairs.accept, "Accepted")

    @admin.action(description="Dismiss the selected repairs")
    def dismiss(self, request: Any, queryset: QuerySet[Repair]) -> None:
        self._decide(request, queryset, repairs.dismiss, "Dismissed")

    def _decide(
        self, request: Any, rows: QuerySet[Repair], decide: Callable[[Membership, Repair], object], done: str
    ) -> None:
        for repair in rows:
            try:
                decide(request.member, repair)
                self.message_user(request, f"{done} the repair of: {repair.step}")
            except Refusal as refusal:
                self.message_user(request, f"{repair}: {refusal.message}", messages.WARNING)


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
