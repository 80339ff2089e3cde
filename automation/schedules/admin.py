from django.contrib import admin

from automation.schedules.models import Schedule
from automation.schedules.services import schedules
from teams.admin_site import TeamAdmin, service_action


@admin.register(Schedule)
class ScheduleAdmin(TeamAdmin):
    list_display = ["site", "origin", "every", "next_at", "goes_through"]
    list_select_related = ["site"]
    search_fields = ["origin", "site__name"]
    actions = [service_action(schedules.check_now, "Check the selected sites now", "Checking")]
