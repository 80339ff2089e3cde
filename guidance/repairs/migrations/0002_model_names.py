from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("repairs", "0001_initial")]
    operations = [
        migrations.RenameModel("StepTrouble", "StepIssue"),
    ]
