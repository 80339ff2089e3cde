from django.contrib import admin

from core.llm.models import ModelCall
from core.portal.admin_site import TeamAdmin


@admin.register(ModelCall)
class ModelCallAdmin(TeamAdmin):
    list_display = ["created_at", "purpose", "outcome", "prompt_tokens", "completion_tokens", "milliseconds"]
    list_filter = ["outcome", "purpose"]
    ordering = ["-created_at"]
