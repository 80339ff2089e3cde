from typing import Any

from django.db import migrations

RENAMED = {
    "allowance": "automationpermission",
    "cue": "indexterm",
    "party": "recordingclient",
    "ruling": "boundaryoverride",
    "steptrouble": "stepissue",
}


def rename(apps: Any, schema_editor: Any) -> None:
    permissions = apps.get_model("auth", "Permission").objects
    for old, new in RENAMED.items():
        for action in ("add", "change", "delete", "view"):
            permissions.filter(codename=f"{action}_{old}").update(codename=f"{action}_{new}")


class Migration(migrations.Migration):
    dependencies = [("auth", "0012_alter_user_first_name_max_length"), ("operations", "0001_initial")]
    operations = [migrations.RunPython(rename, migrations.RunPython.noop)]
