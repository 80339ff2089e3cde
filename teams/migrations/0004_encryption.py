from typing import Any

from django.core import signing
from django.db import migrations

from infra.encryption import SessionSerializer, encrypt

SESSION_SALT = "django.contrib.sessions.SessionStore"


def encrypt_two_factor_keys(apps: Any, schema_editor: Any) -> None:
    for row in list(apps.get_model("mfa", "Authenticator").objects.all()):
        row.data |= {key: encrypt(row.data[key]) for key in ("secret", "seed") if key in row.data}
        row.save(update_fields=["data"])


def encrypt_sessions(apps: Any, schema_editor: Any) -> None:
    for row in list(apps.get_model("sessions", "Session").objects.all()):
        try:
            data = signing.loads(row.session_data, salt=SESSION_SALT)
        except signing.BadSignature:
            data = {}
        row.session_data = signing.dumps(data, salt=SESSION_SALT, serializer=SessionSerializer, compress=True)
        row.save(update_fields=["session_data"])


def revoke_tokens_from_before_sso(apps: Any, schema_editor: Any) -> None:
    switched = apps.get_model("teams", "Activity").objects.filter(
        team__requires_sso=True, words="turned mandatory single sign-on on."
    )
    for team, moment in switched.values_list("team", "created_at"):
        apps.get_model("teams", "Token").objects.filter(team=team, created_at__lt=moment).delete()


class Migration(migrations.Migration):
    dependencies = [("teams", "0003_operating"), ("mfa", "0001_initial"), ("sessions", "0001_initial")]

    operations = [
        migrations.RunPython(encrypt_two_factor_keys),
        migrations.RunPython(encrypt_sessions),
        migrations.RunPython(revoke_tokens_from_before_sso),
    ]
