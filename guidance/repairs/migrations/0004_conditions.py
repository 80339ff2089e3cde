from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("repairs", "0003_field_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="repair",
            name="conditions",
            field=models.JSONField(
                blank=True, default=list, help_text="Pairs of an old and a new condition."
            ),
        ),
    ]
