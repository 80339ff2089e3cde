from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("guidance", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="if_empty",
            field=models.JSONField(
                default=dict, help_text="By an input’s key, what the person chose for its empty cells."
            ),
        ),
        migrations.AlterField(
            model_name="batchrow",
            name="status",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("running", "Under way"),
                    ("done", "Done"),
                    ("confirmed", "Done, not verified"),
                    ("unsure", "Check in the app"),
                    ("refused", "Refused by the app"),
                    ("skipped", "Skipped"),
                    ("invalid", "Left out"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
    ]
