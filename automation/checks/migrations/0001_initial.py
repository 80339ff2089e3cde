from django.db import migrations

from infra.move_model import move_models


class Migration(migrations.Migration):
    dependencies = [("guidance", "0004_before_the_split")]
    operations = move_models("guidance", "Check", "CheckResult")
