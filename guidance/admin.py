from django.contrib import admin

from core.portal.admin_site import TeamAdmin, TeamInline
from guidance.models import Execution, LogEntry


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
