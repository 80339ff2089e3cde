from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from guidance.repairs.models import Confirmation, Repair
from guidance.repairs.services import repairs
from teams.admin_site import TeamAdmin, TeamInline, service_action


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
    actions = [
        service_action(repairs.accept, _("Accept the selected repairs"), _("Accepted")),
        service_action(repairs.dismiss, _("Dismiss the selected repairs"), _("Dismissed")),
    ]
