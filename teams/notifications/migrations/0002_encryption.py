import re
from typing import Any

from django.db import migrations, models

from infra.encryption import encrypt


def encrypt_secrets(apps: Any, schema_editor: Any) -> None:
    webhooks, mails = (apps.get_model("outbound", each).objects for each in ("Webhook", "Mail"))
    for pk, secret in list(webhooks.values_list("pk", "encrypted_secret")):
        webhooks.filter(pk=pk).update(encrypted_secret=encrypt(secret))
    for pk, body in list(mails.values_list("pk", "body")):
        link = found[0] if (found := re.search(r"\S+/welcome/\S+", body)) else ""
        marked = body.replace(link, "\N{OBJECT REPLACEMENT CHARACTER}") if link else body
        mails.filter(pk=pk).update(body=marked, encrypted_link=encrypt(link))


class Migration(migrations.Migration):
    dependencies = [("outbound", "0001_initial")]

    operations = [
        migrations.RenameField("webhook", "secret", "encrypted_secret"),
        migrations.AlterField("webhook", "encrypted_secret", models.TextField(editable=False)),
        migrations.AlterField(
            "mail", "body", models.TextField(help_text="With a mark in the place of its link.")
        ),
        migrations.AddField(
            "mail",
            "encrypted_link",
            models.TextField(default="", help_text="It may be one that lets its holder in."),
            preserve_default=False,
        ),
        migrations.RunPython(encrypt_secrets),
    ]
