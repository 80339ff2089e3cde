from typing import Any

from django.db import migrations

KINDS = {
    "guidance.rank": "advisers.rank",
    "guidance.brief": "advisers.brief",
    "guidance.advise_recovery": "advisers.advise_recovery",
    "guidance.answer_inquiry": "assist.answer_inquiry",
    "guidance.ask_model": "runs.ask_model",
    "guidance.apply_if_agreed": "repairs.apply_if_agreed",
    "guidance.check_if_due": "schedules.check_if_due",
    "guidance.launch_check": "schedules.launch_check",
    "guidance.blur": "operations.blur",
    "guidance.redact": "operations.redact",
    "guidance.erase_text": "operations.erase_text",
    "guidance.dissolve_team": "operations.delete_team",
    "guidance.delete_person": "operations.delete_person",
    "guidance.expire": "operations.expire",
}


def rename(apps: Any, schema_editor: Any) -> None:
    for old, new in KINDS.items():
        apps.get_model("jobs", "Job").objects.filter(kind=old).update(kind=new)


def rename_back(apps: Any, schema_editor: Any) -> None:
    for old, new in KINDS.items():
        apps.get_model("jobs", "Job").objects.filter(kind=new).update(kind=old)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_operating")]
    operations = [migrations.RunPython(rename, rename_back)]
