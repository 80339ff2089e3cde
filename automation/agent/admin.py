from django.contrib import admin

from automation.agent.models import Task, TaskStep
from teams.admin_site import TeamAdmin, TeamInline


class StepInline(TeamInline):
    model = TaskStep
    fields = ["number", "data", "is_a_write"]


@admin.register(Task)
class TaskAdmin(TeamAdmin):
    list_display = ["__str__", "user", "site", "status", "created_at", "finished_at"]
    list_filter = ["status"]
    list_select_related = ["user", "site"]
    search_fields = ["goal", "user__email"]
    inlines = [StepInline]
