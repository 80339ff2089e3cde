from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("recorder", "0005_scopes_and_merges")]
    operations = [
        migrations.AlterModelTable("Ruling", "recorder_ruling"),
        migrations.RenameModel("Ruling", "BoundaryOverride"),
        migrations.AlterModelTable("Party", "recorder_party"),
        migrations.RenameModel("Party", "RecordingClient"),
    ]
