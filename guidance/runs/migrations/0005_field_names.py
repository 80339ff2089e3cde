import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("guidance", "0004_before_the_split"),
        ("teams", "0006_field_names"),
    ]

    operations = [
        migrations.AlterField(
            model_name="automationpermission",
            name="site",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="automation_permissions",
                to="teams.site",
            ),
        ),
    ]
