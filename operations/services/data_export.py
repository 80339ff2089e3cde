"""Exports all data of a team, or of one person in it, as a zip of JSON lines and files."""

import json
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from operator import or_
from typing import IO

from django.core.files.storage import default_storage
from django.db import models
from django.db.models import Q, QuerySet

from core.messages import say
from infra.cascades import with_dependents
from operations.services.erasure.people import personal_rows
from recorder.models import RecordedEvent, Screenshot
from teams import activity
from teams.models import Activity, Membership, Team, User

MANIFEST = {"format": "data", "version": 1}
# Fields that are not exported, since they grant access here or elsewhere.
SECRETS = {
    "password",
    "digest",
    "encrypted_order",
    "encrypted_secret",
    "encrypted_login",
    "encrypted_secrets",
}
# Unsent mail is not exported, since its links grant access too.
LEFT_OUT = {"outbound_mail"}


def export_team(owner: Membership, output: IO[bytes]) -> None:
    owner.require_owner()
    activity.log(owner, activity.Kind.EXPORTED, say("exported all of the team’s data."))
    people = User.objects.filter(memberships__team=owner.team_id)
    _write(output, [people, *with_dependents(Team.objects.filter(pk=owner.team_id))])


def export_person(owner: Membership, person: User, output: IO[bytes]) -> None:
    owner.require_owner()
    activity.log(owner, activity.Kind.EXPORTED, say("exported the data of {email}.", email=person.email))
    shown = RecordedEvent.objects.filter(recording__team=owner.team_id, recording__author=person)
    rows = [User.objects.filter(pk=person.pk), Screenshot.objects.filter(pk__in=shown.values("screenshot"))]
    rows += [Activity.objects.filter(team=owner.team_id, user=person)]
    rows += [part for each in personal_rows(owner.team, person) for part in with_dependents(each)]
    _write(output, rows)


def _write(output: IO[bytes], querysets: Iterable[QuerySet]) -> None:
    tables, files = defaultdict[type[models.Model], list[QuerySet]](list), set[str]()
    for each in querysets:
        tables[each.model].append(each)
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("stepmark.json", json.dumps(MANIFEST))
        for model, parts in tables.items():
            rows = model._base_manager.filter(reduce(or_, (Q(pk__in=each.values("pk")) for each in parts)))
            if model._meta.db_table in LEFT_OUT or not rows.exists():
                continue
            columns = [each.attname for each in model._meta.fields if each.name not in SECRETS]
            with archive.open(f"{model._meta.db_table}.ndjson", "w", force_zip64=True) as lines:
                for row in rows.values(*columns).iterator():
                    lines.write(json.dumps(row, default=str, ensure_ascii=False).encode() + b"\n")
                    files |= {row["file"]} if row.get("file") else set()
        for name in sorted(files):
            with suppress(FileNotFoundError), default_storage.open(name) as file:
                archive.writestr(f"files/{name}", file.read(), zipfile.ZIP_STORED)
