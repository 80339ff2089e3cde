"""Access control for portal views: requires a member, and fetches only what that member may see."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.db.models import Model
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, resolve_url
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from core.errors import Refusal
from teams.models import Membership

_Arguments = ParamSpec("_Arguments")
_Model = TypeVar("_Model", bound=Model)


class MemberRequest(HttpRequest):
    member: Membership
    memberships: list[Membership]
    refusal: Refusal | None
    htmx: HtmxDetails


def member_required(
    view: Callable[Concatenate[MemberRequest, _Arguments], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    @wraps(view)
    def guarded(request: MemberRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            if request.htmx:
                return HttpResponseClientRedirect(resolve_url("account_login"))
            return redirect_to_login(request.get_full_path())
        if request.refusal:
            raise request.refusal
        return view(request, *args, **kwargs)

    return guarded


def get_visible(model: type[_Model], member: Membership, **lookup: Any) -> _Model:
    manager: Any = model._default_manager
    found: _Model = get_object_or_404(manager.visible_to(member), **lookup)
    return found


def get_trashed(model: type[_Model], member: Membership, **lookup: Any) -> _Model:
    manager: Any = model._default_manager
    found: _Model = get_object_or_404(manager.in_trash_of(member), **lookup)
    return found
