from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from automation.calls.models import RunSchedule
from automation.calls.services import run_schedules
from teams.admin_site import TeamAdmin, service_action


@admin.register(RunSchedule)
class RunScheduleAdmin(TeamAdmin):
    list_display = ["procedure", "batch", "every", "next_at", "approves"]
    list_select_related = ["procedure__published", "batch"]
    search_fields = ["procedure__published__title"]
    actions = [service_action(run_schedules.run_now, _("Run the selected now"), _("Running"))]
