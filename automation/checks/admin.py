from typing import Any

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from automation.checks.models import Check, CheckResult
from automation.checks.services import checks
from teams.admin_site import TeamAdmin, TeamInline, service_action


class CheckResultInline(TeamInline):
    model = CheckResult
    fields = ["procedure", "verdict", "reason", "seconds"]

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request).select_related("procedure__published")


@admin.register(Check)
class CheckAdmin(TeamAdmin):
    list_display = ["__str__", "status", "goes_through", "created_at", "finished_at"]
    list_filter = ["status"]
    search_fields = ["origin"]
    inlines = [CheckResultInline]
    actions = [service_action(checks.stop, _("Stop the selected checks"), _("Stopped"))]
