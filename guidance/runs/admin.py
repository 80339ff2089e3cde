from django.contrib import admin

from guidance.runs.models import Execution, LogEntry
from teams.admin_site import TeamAdmin, TeamInline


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
