"""The Django admin for a team's editors and owners. It shows only their team."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from django.contrib import admin, messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import translation
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from core.errors import Refusal
from core.messages import Message, say
from infra.languages import MessageField, words

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class TeamAdminSite(admin.AdminSite):
    site_header = site_title = _("Stepmark admin")
    index_title = _("Your team’s data")
    final_catch_all_view = False

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Register only team-scoped admins. Libraries register models that belong to no team."""
        if admin_class and issubclass(admin_class, TeamScoped):
            super().register(model_or_iterable, admin_class, **options)

    def has_permission(self, request: Any) -> bool:
        return bool(request.member and request.member.can_edit)

    def login(self, request: Any, extra_context: Any = None) -> HttpResponse:
        if self.has_permission(request):
            return redirect("admin:index")
        if request.user.is_authenticated:
            raise PermissionDenied(say("The admin is for editors and owners."))
        return redirect_to_login(reverse("admin:index"))

    def get_urls(self) -> list[Any]:
        # Django's "view on site" redirect finds any object of any team, and passwords belong to the portal.
        unwanted = ("view_on_site", "password_change", "password_change_done", "autocomplete")
        return [url for url in super().get_urls() if getattr(url, "name", None) not in unwanted]


class TeamScoped:
    """An admin mixin that is read-only except for `editable`, which `save_model` must pass to a service."""

    editable: list[str] = []
    view_on_site: Any = False
    model: Any

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request).visible_to(request.member)  # type: ignore[misc]

    def get_readonly_fields(self, request: Any, obj: Any = None) -> Any:
        of_model = [each.name for each in self.model._meta.fields if each.editable]
        names = [name for name in getattr(self, "fields", None) or of_model if name not in self.editable]
        return list(dict.fromkeys([*names, *map(self._column, names)]))

    def get_fields(self, request: Any, obj: Any = None) -> Any:
        return list(dict.fromkeys(map(self._column, super().get_fields(request, obj))))  # type: ignore[misc]

    def _column(self, name: Any) -> Any:
        """Return what shows a field, which for a read-only message is a function that puts it into words."""
        return name if name in self.editable else _message_columns(self.model).get(name, name)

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


@cache
def _message_columns(model: Any) -> dict[str, Callable[[Any], str]]:
    def column(field: MessageField) -> Callable[[Any], str]:
        @admin.display(description=field.verbose_name, ordering=field.name)
        def show(row: Any) -> str:
            return words(getattr(row, field.name))

        show.__name__ = field.name
        return show

    return {each.name: column(each) for each in model._meta.fields if isinstance(each, MessageField)}


class TeamAdmin(TeamScoped, admin.ModelAdmin):
    def get_list_display(self, request: Any) -> Any:
        columns: dict[Any, Any] = _message_columns(self.model)
        return [columns.get(each, each) for each in super().get_list_display(request)]

    def get_urls(self) -> list[Any]:
        """Return the URLs without the history page and Django's unnamed redirect from old addresses."""
        return [url for url in super().get_urls() if url.name and not url.name.endswith("_history")]

    def log_change(self, request: Any, obj: Any, message: Any) -> Any:
        """Write to the activity log. Django's own log has no team, so no erasure would reach it."""
        from teams import activity  # The admin site is created before the models load.

        with translation.override(None):
            kind = Message(str(obj._meta.verbose_name), None, {})
        line = say("changed a {kind} in the admin.", kind=kind)
        activity.log(request.member, activity.Kind.EDITED, line, obj)

    def get_object(self, request: Any, object_id: str, from_field: str | None = None) -> Any:
        """Return the object or raise 404, where Django would redirect."""
        if (found := super().get_object(request, object_id, from_field)) is None:
            raise Http404
        return found


class TeamInline(TeamScoped, admin.TabularInline):
    show_change_link = True


def service_action(
    service: Callable[[Any, Any], object], description: "StrOrPromise", done: "StrOrPromise"
) -> Any:
    """Return an admin action that calls a service with the member and each row, and reports the result."""

    @admin.action(description=description)
    def action(model_admin: admin.ModelAdmin, request: Any, rows: QuerySet) -> None:
        for row in rows:
            try:
                service(request.member, row)
                model_admin.message_user(request, _("{outcome}: {name}").format(outcome=done, name=row))
            except Refusal as refusal:
                notice = _("{name}: {problem}").format(name=row, problem=words(refusal.message))
                model_admin.message_user(request, notice, messages.WARNING)

    action.__name__ = service.__name__
    return action


def thumbnail(address: str) -> str:
    html = '<a href="{0}"><img src="{0}?small" alt="{1}" width="160" loading="lazy"></a>'
    return format_html(html, address, _("Screenshot"))
