from django.contrib import admin

from core.jobs import services
from core.jobs.models import Job
from core.portal.admin_site import TeamAdmin, service_action


@admin.register(Job)
class JobAdmin(TeamAdmin):
    list_display = ["kind", "status", "attempts", "created_at", "error"]
    list_filter = ["status", "queue", "kind"]
    search_fields = ["kind", "error"]
    actions = [service_action(services.retry, "Retry the selected jobs", "Will retry")]
