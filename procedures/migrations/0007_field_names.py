import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("procedures", "0006_model_names"),
    ]

    operations = [
        migrations.AlterField(
            model_name="indexterm",
            name="procedure",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="index_terms",
                to="procedures.procedure",
            ),
        ),
    ]
