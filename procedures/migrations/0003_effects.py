from typing import Any

from django.db import migrations, models


def keep_dialogs(apps: Any, schema_editor: Any) -> None:
    """Give each step the dialog of its recorded event, so that a run answers it as the recording did."""
    recorded = apps.get_model("recorder", "RefinedStep").objects.filter(
        example__data__has_key="native_dialog"
    )
    steps = apps.get_model("procedures", "Step").objects
    for key, event in recorded.values_list("pk", "example__data").iterator():
        steps.filter(key=key).update(effects={"dialog": event["native_dialog"]})


class Migration(migrations.Migration):
    dependencies = [
        ("recorder", "0004_replaced_events"),
        ("procedures", "0002_search"),
    ]

    operations = [
        migrations.AddField(
            model_name="step",
            name="access",
            field=models.CharField(
                blank=True,
                choices=[("read", "It only reads"), ("write", "It changes data")],
                help_text="An editor's word, which overrules the evidence.",
                max_length=5,
            ),
        ),
        migrations.AddField(
            model_name="step",
            name="effects",
            field=models.JSONField(
                blank=True, editable=False, help_text="What the app did in answer to it.", null=True
            ),
        ),
        migrations.RunPython(keep_dialogs, migrations.RunPython.noop),
    ]
