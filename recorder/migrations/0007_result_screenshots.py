import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("recorder", "0006_model_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="recordedevent",
            name="result_screenshot",
            field=models.ForeignKey(
                blank=True,
                help_text="The page when the recording stopped, if this is its last event.",
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="concluded_events",
                to="recorder.screenshot",
            ),
        ),
    ]
