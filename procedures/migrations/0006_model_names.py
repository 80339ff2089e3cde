from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("procedures", "0005_imports_and_authors")]
    operations = [
        migrations.AlterModelTable("Cue", "procedures_cue"),
        migrations.RenameModel("Cue", "IndexTerm"),
    ]
