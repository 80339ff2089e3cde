import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, models

from infra.languages import MessageField

BATCH = 500

Table = type[models.Model]


def list_tables(apps: Apps) -> dict[str, Table]:
    own = (each for each in apps.get_models(include_auto_created=True) if not each._meta.proxy)
    return {f"{each._meta.db_table}.ndjson": each for each in own}


def referenced_files(apps: Apps) -> set[str]:
    return {
        name
        for table in list_tables(apps).values()
        for field in table._meta.fields
        if isinstance(field, models.FileField)
        for name in table._base_manager.values_list(field.name, flat=True).iterator()
        if name
    }


def dump(table: Table) -> Iterator[bytes]:
    """Yield each row as a JSON line. Django's encoder would drop the microseconds that order the rows."""
    message_fields = [each for each in table._meta.fields if isinstance(each, MessageField)]
    for row in table._base_manager.order_by("pk").values().iterator(BATCH):
        row |= {each.name: each.get_prep_value(row[each.name]) for each in message_fields}
        yield json.dumps(row, default=str).encode() + b"\n"


def load(table: Table, lines: Iterable[bytes]) -> None:
    """Insert the rows. `table` must be a migration's copy of a model, as its `auto_now` is turned off."""
    fields: dict[str, Any] = {each.attname: each for each in table._meta.fields}
    for field in fields.values():
        field.auto_now = field.auto_now_add = False
    rows = (
        table(**{name: fields[name].to_python(value) for name, value in json.loads(line).items()})
        for line in lines
    )
    while batch := list(islice(rows, BATCH)):
        table._base_manager.bulk_create(batch)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [table]):
            cursor.execute(statement)
