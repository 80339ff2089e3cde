import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("procedures", "0007_field_names"),
        ("repairs", "0002_model_names"),
    ]

    operations = [
        migrations.AlterField(
            model_name="stepissue",
            name="procedure",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="issues", to="procedures.procedure"
            ),
        ),
    ]
