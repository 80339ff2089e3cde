"""The admin, for a team's editors and owners. It shows their team and no other."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from core.errors import Refusal


class TeamAdminSite(admin.AdminSite):
    site_header = site_title = "Stepmark admin"
    index_title = "Your team’s data"
    final_catch_all_view = False

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Libraries register their own models, which belong to no team."""
        if admin_class and issubclass(admin_class, TeamScoped):
            super().register(model_or_iterable, admin_class, **options)

    def has_permission(self, request: Any) -> bool:
        return bool(request.member and request.member.can_edit)

    def login(self, request: Any, extra_context: Any = None) -> HttpResponse:
        if self.has_permission(request):
            return redirect("admin:index")
        if request.user.is_authenticated:
            raise PermissionDenied("The admin is for editors and owners.")
        return redirect_to_login(reverse("admin:index"))

    def get_urls(self) -> list[Any]:
        # Its "view on site" redirect finds any object of any team, and passwords belong to the portal.
        unwanted = ("view_on_site", "password_change", "password_change_done", "autocomplete")
        return [url for url in super().get_urls() if getattr(url, "name", None) not in unwanted]


class TeamScoped:
    """Read-only but for the fields named in `editable`, which `save_model` must pass to a service."""

    editable: list[str] = []
    view_on_site: Any = False
    model: Any

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request).visible_to(request.member)  # type: ignore[misc]

    def get_readonly_fields(self, request: Any, obj: Any = None) -> Any:
        shown = getattr(self, "fields", None) or [
            each.name for each in self.model._meta.fields if each.editable
        ]
        return [name for name in shown if name not in self.editable]

    def has_module_permission(self, request: Any) -> bool:
        return admin.site.has_permission(request)

    def has_view_permission(self, request: Any, obj: Any = None) -> bool:
        return admin.site.has_permission(request)

    def has_change_permission(self, request: Any, obj: Any = None) -> bool:
        return bool(self.editable) and admin.site.has_permission(request)

    def has_add_permission(self, request: Any, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: Any, obj: Any = None) -> bool:
        return False


class TeamAdmin(TeamScoped, admin.ModelAdmin):
    def get_urls(self) -> list[Any]:
        """Without the redirect from Django's old addresses, which has no name, and without its log."""
        return [url for url in super().get_urls() if url.name and not url.name.endswith("_history")]

    def log_change(self, request: Any, obj: Any, message: Any) -> Any:
        """Django's own log belongs to no team, so no erasure would reach it."""
        from teams import activity  # The site is made before the models are.

        activity.note(
            request.member, activity.Kind.EDITED, f"changed a {obj._meta.verbose_name} in the admin.", obj
        )

    def get_object(self, request: Any, object_id: str, from_field: str | None = None) -> Any:
        """Django's own answer to a missing object is a redirect."""
        found = super().get_object(request, object_id, from_field)
        if found is None:
            raise Http404
        return found


class TeamInline(TeamScoped, admin.TabularInline):
    show_change_link = True


def service_action(service: Callable[[Any, Any], object], description: str, done: str) -> Any:
    """Calls a service with the member and each selected row, and reports what came of it."""

    @admin.action(description=description)
    def action(model_admin: admin.ModelAdmin, request: Any, rows: QuerySet) -> None:
        for row in rows:
            try:
                service(request.member, row)
                model_admin.message_user(request, f"{done}: {row}")
            except Refusal as refusal:
                model_admin.message_user(request, f"{row}: {refusal.message}", messages.WARNING)

    action.__name__ = service.__name__
    return action


def thumbnail(address: str) -> str:
    return format_html(
        '<a href="{0}"><img src="{0}?small" alt="Screenshot" width="160" loading="lazy"></a>', address
    )
