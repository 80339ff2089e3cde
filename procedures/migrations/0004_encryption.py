import hashlib
from typing import Any

from django.db import migrations, models

from infra.encryption import encrypt


def encrypt_links(apps: Any, schema_editor: Any) -> None:
    links = apps.get_model("procedures", "PublicLink").objects
    for pk, secret in list(links.values_list("pk", "digest")):
        digest = hashlib.sha256(secret.encode()).hexdigest()
        links.filter(pk=pk).update(digest=digest, encrypted_secret=encrypt(secret))


class Migration(migrations.Migration):
    dependencies = [("procedures", "0003_effects")]

    operations = [
        migrations.RenameField("publiclink", "secret", "digest"),
        migrations.AlterField(
            "publiclink",
            "digest",
            models.CharField(editable=False, help_text="By which it is found.", max_length=64, unique=True),
        ),
        migrations.AddField(
            "publiclink",
            "encrypted_secret",
            models.TextField(default="", editable=False, help_text="So that it can be copied again."),
            preserve_default=False,
        ),
        migrations.RunPython(encrypt_links),
    ]
