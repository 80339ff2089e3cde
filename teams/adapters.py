from typing import Any, cast

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.http import HttpRequest

from core.errors import Forbidden
from core.messages import say
from infra import encryption
from teams.models import User
from teams.services import sso


class InvitationOnlyAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """Drop the messages about signing in and out, which people can see for themselves."""
        if "/logged_" not in str([args, kwargs]):
            super().add_message(*args, **kwargs)


class EncryptingMfaAdapter(DefaultMFAAdapter):
    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        return str(encryption.decrypt(encrypted_text))


class SingleSignOnAdapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        # Otherwise a crafted link could connect this identity to whoever is signed in.
        sociallogin.state["process"] = "login"
        data = sociallogin.account.extra_data
        id_token, userinfo = data.get("id_token", {}), data.get("userinfo", {})
        if not sociallogin.is_existing:
            sociallogin.user = sociallogin.account.user = sso.link_user(id_token, userinfo)
            sociallogin.account.save()
        if not (user := cast(User, sociallogin.user)).is_active:
            raise Forbidden(say("This account has been switched off."))
        sso.sync_groups_and_roles(user, id_token | userinfo)

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        raise Forbidden(
            say("The identity provider did not sign you in. Try again, or ask whoever runs Stepmark.")
        )
