"""A run's files, and its rows as a file."""

import uuid
from pathlib import PurePosixPath
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import slugify
from django.utils.translation import gettext as _

from core.documents import storable_text
from core.errors import Invalid, NotFound
from core.messages import say
from guidance.runs.models import Execution, RunFile
from guidance.runs.services import results
from infra.languages import words
from infra.spreadsheets import write_csv, write_xlsx
from recorder.services.screenshots import delete_files

# The name under which a loop's rows are given, which no table's key can have.
LOOP_ROWS = "loop-rows"


def store(execution: Execution, name: str, content: "File[Any]") -> RunFile:
    row = stage(execution.team_id, name, content)
    row.execution = execution
    row.save()
    return row


def stage(team_id: uuid.UUID, name: str, content: "File[Any]", input: str = "") -> RunFile:
    """Write a file, and return its unsaved row."""
    name = PurePosixPath(" ".join(storable_text(name).split()).replace("\\", "/")).name.lstrip(".")[-200:]
    stored = default_storage.save(f"runs/{team_id}/{uuid.uuid4()}", content)
    return RunFile(team_id=team_id, input=input, name=name or "file", size=content.size, file=stored)


@transaction.atomic
def delete(rows: QuerySet[RunFile]) -> None:
    delete_files(*rows.values_list("file", flat=True))
    rows.delete()


def read(row: RunFile) -> bytes:
    try:
        with row.file.open("rb") as content:
            return bytes(content.read())
    except FileNotFoundError:
        raise NotFound(say("This file is no longer stored.")) from None


def export_rows(execution: Execution, key: str, format: str) -> tuple[str, bytes]:
    """Return the name and content of a spreadsheet with the rows that a step has read, or a loop's."""
    if format not in ("csv", "xlsx"):
        raise Invalid(say("The formats are: csv, xlsx."), field="format")
    tables = {each.key: (each.label, [each.header, *each.rows]) for each in results.tables_of(execution)}
    if rows := results.rows_of(execution.state):
        lines = [[each.name, each.summary, words(each.words), words(each.reason)] for each in rows]
        tables[LOOP_ROWS] = _("Rows"), [[_("Name"), _("Row"), _("Result"), _("Reason")], *lines]
    if key not in tables:
        raise NotFound(
            say("This run’s rows are: {keys}.", keys=", ".join(tables))
            if tables
            else say("This run’s rows are: none."),
            field="key",
        )
    label, lines = tables[key]
    name = f"{slugify(label, allow_unicode=True) or 'rows'}-{execution.created_at:%Y-%m-%d}.{format}"
    return name, write_csv(lines) if format == "csv" else write_xlsx(lines, _("Rows"))
