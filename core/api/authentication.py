from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from core.teams.models import Membership, User
from core.teams.tokens import bearer_token, member_for_token


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Membership] | None:
        secret = bearer_token(request.headers.get("Authorization", ""))
        if secret is None:
            return None
        member = member_for_token(secret)
        if member is None:
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        return member.user, member

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
