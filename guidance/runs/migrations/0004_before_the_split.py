from django.db import migrations


class Migration(migrations.Migration):
    """Every migration that names one of this app's models has run before those move to other apps."""

    dependencies = [
        ("agent", "0001_initial"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("guidance", "0003_erasures"),
    ]
    operations = [
        migrations.AlterModelTable("Allowance", "guidance_allowance"),
        migrations.RenameModel("Allowance", "AutomationPermission"),
    ]
