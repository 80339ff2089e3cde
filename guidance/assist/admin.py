from django.contrib import admin

from guidance.assist.models import Pin, ProcedureRequest
from teams.admin_site import TeamAdmin


@admin.register(Pin)
class PinAdmin(TeamAdmin):
    list_display = ["__str__", "site", "page", "created_at"]
    list_filter = ["kind"]
    list_select_related = ["site"]
    search_fields = ["text", "page"]


@admin.register(ProcedureRequest)
class ProcedureRequestAdmin(TeamAdmin):
    list_display = ["question", "user", "created_at", "closed_at"]
    list_select_related = ["user"]
    search_fields = ["question"]
