from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from automation.schedules.models import Schedule
from automation.schedules.services import schedules
from teams.admin_site import TeamAdmin, service_action


@admin.register(Schedule)
class ScheduleAdmin(TeamAdmin):
    list_display = ["site", "origin", "every", "next_at", "goes_through"]
    list_select_related = ["site"]
    search_fields = ["origin", "site__name"]
    actions = [service_action(schedules.check_now, _("Check the selected sites now"), _("Checking"))]
