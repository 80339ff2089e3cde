from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("schedules", "0001_initial"),
    ]

    operations = [
        migrations.RenameField(
            model_name="schedule",
            old_name="sealed_login",
            new_name="encrypted_login",
        ),
        migrations.RenameField(
            model_name="schedule",
            old_name="sealed_secrets",
            new_name="encrypted_secrets",
        ),
    ]
