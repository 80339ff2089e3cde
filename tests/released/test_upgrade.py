"""A database of release 0.1.0 keeps its jobs, content types and permissions when it is migrated."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest
from django.apps import apps

from infra.jobs import services as jobs
from tests.support.server import DATABASE, Stepmark

BACKUP = Path(__file__).with_name("0.1.0") / "backup.zip"
RELEASED_JOB_KINDS = """
    agent.think outbound.deliver outbound.send_mail
    guidance.advise_recovery guidance.answer_inquiry guidance.apply_if_agreed guidance.ask_model
    guidance.brief guidance.check_if_due guidance.dissolve_team guidance.expire guidance.launch_check
    guidance.rank recorder.anchor_event recorder.compact recorder.describe_event recorder.import
    recorder.label_screen recorder.merge recorder.read recorder.refine recorder.refine_workflow
    recorder.see_event
"""
# Builds the release's tables, with its content types and permissions and a queued job of each kind.
# It prints each model's table.
CREATE = """
import json, uuid, zipfile
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
with zipfile.ZipFile({backup!r}) as backup:
    applied = set(map(tuple, json.loads(backup.read("stepmark.json"))["migrations"]))
    executor = MigrationExecutor(connection)
    parents = set(each.key for key in applied for each in executor.loader.graph.node_map[key].parents)
    old = executor.migrate(sorted(applied - parents)).apps
    assert set(executor.recorder.applied_migrations()) == applied
    for model in map(old.get_model, ["contenttypes.ContentType", "auth.Permission", "teams.Team"]):
        lines = backup.read("tables/" + model._meta.db_table + ".ndjson").splitlines()
        model.objects.bulk_create([model(**json.loads(each)) for each in lines])
team = old.get_model("teams.Team").objects.first()
for kind in {kinds!r}:
    old.get_model("jobs.Job").objects.create(team=team, kind=kind, subject=uuid.uuid4())
print(json.dumps(dict((each._meta.label_lower, each._meta.db_table) for each in old.get_models())))
"""


class Rows(NamedTuple):
    """The rows of one database, by their ids."""

    job_kinds: dict
    content_types: dict
    permissions: dict


def read_rows(server):
    queries = (
        "SELECT id, kind FROM jobs_job WHERE status = 'waiting'",
        "SELECT id, app_label || '.' || model FROM django_content_type",
        "SELECT id, content_type_id FROM auth_permission",
    )
    with closing(sqlite3.connect(server.data / DATABASE)) as database:
        return Rows(*(dict(database.execute(each)) for each in queries))


@pytest.fixture(scope="module")
def upgrade(tmp_path_factory):
    """Return the rows before and after the upgrade, and the table of each of the release's models."""
    server = Stepmark(tmp_path_factory.mktemp("upgrade"))
    script = CREATE.format(backup=str(BACKUP), kinds=RELEASED_JOB_KINDS.split())
    tables = json.loads(server.run("shell", "-v0", "-c", script))
    before = read_rows(server)
    server.run("migrate")
    return before, read_rows(server), tables


def test_every_queued_job_is_kept_under_a_kind_that_has_a_handler(upgrade):
    before, after, _ = upgrade
    kinds = {kind: after.job_kinds[pk] for pk, kind in before.job_kinds.items()}
    assert kinds["guidance.check_if_due"] == "schedules.check_if_due"
    assert len(set(kinds.values())) == len(RELEASED_JOB_KINDS.split())
    # These include the jobs that the migrations have queued.
    assert set(after.job_kinds.values()) - set(jobs.load_handlers()) == set()


def test_a_moved_or_renamed_model_keeps_its_content_type(upgrade):
    before, after, tables = upgrade
    labels = {label: after.content_types[pk] for pk, label in before.content_types.items()}
    assert labels["guidance.schedule"] == "schedules.schedule"
    assert labels["guidance.steptrouble"] == "repairs.stepissue"
    assert labels["guidance.allowance"] == "guidance.automationpermission"
    by_table = {each._meta.db_table: each._meta.label_lower for each in apps.get_models()}
    assert labels == {label: by_table[table] for label, table in tables.items()}


def test_no_content_type_is_stale_or_missing(upgrade):
    _, after, _ = upgrade
    assert sorted(after.content_types.values()) == sorted(
        each._meta.label_lower for each in apps.get_models()
    )


def test_every_permission_stays_with_its_content_type(upgrade):
    before, after, _ = upgrade
    assert before.permissions
    assert {pk: after.permissions.get(pk) for pk in before.permissions} == before.permissions
