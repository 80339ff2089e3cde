from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from automation.batches.models import Batch, BatchRow
from automation.batches.services import batches
from teams.admin_site import TeamAdmin, service_action


@admin.register(Batch)
class BatchAdmin(TeamAdmin):
    list_display = ["name", "procedure", "user", "status", "created_at"]
    list_filter = ["status"]
    list_select_related = ["procedure__published", "user"]
    search_fields = ["name", "user__email"]
    actions = [service_action(batches.stop, _("Stop the selected batches"), _("Stopped"))]


@admin.register(BatchRow)
class BatchRowAdmin(TeamAdmin):
    list_display = ["__str__", "batch", "status", "reason", "ended_at"]
    list_filter = ["status"]
    list_select_related = ["batch"]
    search_fields = ["batch__name", "reason"]
