import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("procedures", "0007_field_names"),
        ("recorder", "0007_result_screenshots"),
    ]

    operations = [
        migrations.AddField(
            model_name="step",
            name="labels",
            field=models.JSONField(
                blank=True, default=dict, editable=False, help_text="Its control's label, by language."
            ),
        ),
        migrations.AddField(
            model_name="step",
            name="result_screenshot",
            field=models.ForeignKey(
                blank=True,
                help_text="The page after it, which a guide shows if this step is its last.",
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="recorder.screenshot",
            ),
        ),
    ]
