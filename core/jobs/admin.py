from django.contrib import admin

from core.jobs.models import Job
from core.portal.admin_site import TeamAdmin


@admin.register(Job)
class JobAdmin(TeamAdmin):
    list_display = ["kind", "status", "attempts", "created_at", "error"]
    list_filter = ["status", "kind"]
