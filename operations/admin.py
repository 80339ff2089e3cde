from typing import Any

from django.contrib import admin
from django.db.models import Exists
from django.utils.translation import gettext_lazy as _

from infra.jobs.models import Job
from infra.jobs.services import retry
from infra.llm.models import ModelCall
from procedures.models import Procedure
from teams.admin_site import TeamAdmin, service_action
from teams.models import Membership


class InfraAdmin(TeamAdmin):
    """An admin for the models in `infra`, which have no `visible_to`."""

    def get_queryset(self, request: Any) -> Any:
        return admin.ModelAdmin.get_queryset(self, request).filter(team=request.member.team_id)


def retry_job(member: Membership, job: Job) -> None:
    member.require_editor()
    retry(job)


@admin.register(Job)
class JobAdmin(InfraAdmin):
    list_display = ["kind", "status", "attempts", "created_at", "error"]
    list_filter = ["status", "queue", "kind"]
    search_fields = ["kind", "error"]
    actions = [service_action(retry_job, _("Retry the selected jobs"), _("Will retry"))]

    def get_queryset(self, request: Any) -> Any:
        """Show none to an editor from whom a procedure is hidden, since any error may quote it."""
        jobs = super().get_queryset(request)
        return jobs.exclude(Exists(Procedure.objects.hidden_from(request.member)))


@admin.register(ModelCall)
class ModelCallAdmin(InfraAdmin):
    list_display = ["created_at", "purpose", "outcome", "prompt_tokens", "completion_tokens", "milliseconds"]
    list_filter = ["outcome", "purpose"]
    ordering = ["-created_at"]
