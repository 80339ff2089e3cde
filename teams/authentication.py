from typing import Any

from django.utils import translation
from django.utils.translation import gettext_lazy as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from teams.languages import language_of
from teams.models import Membership, User
from teams.services.tokens import bearer_token, find_token


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Membership] | None:
        if (secret := bearer_token(request.headers.get("Authorization", ""))) is None:
            return None
        if (token := find_token(secret)) is None:
            raise AuthenticationFailed(_("This token is unknown or has been revoked."))
        request.token = token  # type: ignore[attr-defined]
        if token.membership.user.language:
            translation.activate(language_of(request._request, token.membership.user))
        return token.membership.user, token.membership

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenPermission(BasePermission):
    """Limits read-only tokens to safe methods, and to views that set `only_reads`."""

    message = _("This token may only read.")

    def has_permission(self, request: Any, view: Any) -> bool:
        reads = request.method in SAFE_METHODS or getattr(view, "only_reads", False)
        return request.auth is not None and (reads or not request.token.is_read_only)


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
