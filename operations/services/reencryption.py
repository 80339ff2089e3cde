from typing import Any

from allauth.mfa.models import Authenticator
from allauth.usersessions.models import UserSession
from django.contrib.sessions.models import Session
from django.db import models, transaction

from automation.schedules.models import Schedule
from core.errors import Conflict
from infra.encryption import reencrypt
from operations.models import Erasure
from procedures.models import PublicLink
from teams.models import ServerKey
from teams.notifications.models import Mail, Webhook

# In a JSON field, each string is encrypted.
ENCRYPTED_FIELDS: list[tuple[type[models.Model], str]] = [
    (Authenticator, "data"),
    (Erasure, "encrypted_order"),
    (Mail, "encrypted_link"),
    (PublicLink, "encrypted_secret"),
    (Schedule, "encrypted_login"),
    (Schedule, "encrypted_secrets"),
    (ServerKey, "encrypted"),
    (Webhook, "encrypted_secret"),
]


@transaction.atomic
def reencrypt_all(*, new_key: str, old_key: str) -> int:
    """Re-encrypt the rows and return their number. If neither key opens one of them, nothing changes."""

    def reencrypt_value(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: reencrypt_value(each) for key, each in value.items()}
        if not (value and isinstance(value, str)):
            return value
        if token := reencrypt(value, new_key=new_key, old_key=old_key):
            return token
        raise Conflict(f"The old key does not open a stored {model._meta.verbose_name}. Nothing was changed.")

    count = 0
    for model, field in ENCRYPTED_FIELDS:
        for pk, value in list(model._base_manager.values_list("pk", field)):
            if value:
                count += model._base_manager.filter(pk=pk).update(**{field: reencrypt_value(value)})
    Session.objects.all().delete()
    UserSession.objects.all().delete()
    return count
