import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from core.errors import Invalid
from operations.services.backups import archive, tables
from operations.services.backups.archive import FILES, TABLES, Manifest, Writer


def save_backup(path: Path) -> list[str]:
    """Gives the names of the files that rows name and the storage lacks. It has its name once it is whole."""
    try:
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.") as file:
            with (writer := Writer(file)).zip:
                lost = _write(writer)
            file.flush()
            os.fsync(file.fileno())
            os.link(file.name, whole := f"{file.name}.whole")
            Path(whole).replace(path)
    except OSError as error:
        raise Invalid(f"Cannot write {path}: {error.strerror}.") from None
    return lost


def _write(writer: Writer) -> list[str]:
    """
    Files never change, so most are copied before the snapshot, which then need not last long.

    A file may be deleted before it is copied. Then its row has gone too, and the next snapshot lacks it.
    """
    lost = _copy(writer, tables.file_names_in(apps))
    while True:
        with _snapshot():
            names = tables.file_names_in(apps)
            if not (missing := _copy(writer, names)) <= lost:
                lost |= missing
                continue
            for name, table in tables.tables_in(apps).items():
                writer.add(TABLES + name, tables.dump(table))
            migrations = sorted(MigrationRecorder(connection).applied_migrations())
        kept = {
            name: digest
            for name, digest in writer.digests.items()
            if not name.startswith(FILES) or name.removeprefix(FILES) in names
        }
        manifest = Manifest(
            format="backup",
            version=archive.VERSION,
            release=settings.VERSION,
            migrations=migrations,
            digests=kept,
            key_id=archive.id_of_key(settings.SECRET_KEY),
        )
        writer.add(archive.MANIFEST, [manifest.model_dump_json().encode()])
        return sorted(missing)


def _copy(writer: Writer, names: set[str]) -> set[str]:
    """Gives those that are not there."""
    missing = set()
    for name in sorted(each for each in names if FILES + each not in writer.digests):
        try:
            file = default_storage.open(name)
        except FileNotFoundError:
            missing.add(name)
            continue
        with file:
            writer.add(FILES + name, file.chunks())
    return missing


@contextmanager
def _snapshot() -> Iterator[None]:
    """It holds up no writer."""
    database: Any = connection
    if database.vendor == "sqlite":
        database.ensure_connection()
        database.transaction_mode = "DEFERRED"
    with transaction.atomic(), database.cursor() as cursor:
        if database.vendor == "postgresql":
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield
