from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("teams", "0005_admin_log"),
    ]

    operations = [
        migrations.RenameField(
            model_name="serverkey",
            old_name="sealed",
            new_name="encrypted",
        ),
    ]
