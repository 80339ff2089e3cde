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
    """Write a backup atomically, and return the files that rows refer to but the storage lacks."""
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
    """Write the files, the tables and the manifest, and return the names of missing files.

    Files never change, so most are copied first, which keeps the snapshot short. If one is deleted before
    it is copied, its row has gone too, and a new snapshot is taken.
    """
    lost = _copy_files(writer, tables.referenced_files(apps))
    while True:
        with _snapshot():
            names = tables.referenced_files(apps)
            if not (missing := _copy_files(writer, names)) <= lost:
                lost |= missing
                continue
            for name, table in tables.list_tables(apps).items():
                writer.add(TABLES + name, tables.dump(table))
            migrations = sorted(MigrationRecorder(connection).applied_migrations())
        in_use = {FILES + each for each in names}
        unused = {each for each in writer.digests if each.startswith(FILES)} - in_use
        manifest = Manifest(
            format="backup",
            version=archive.VERSION,
            release=settings.VERSION,
            migrations=migrations,
            digests={name: digest for name, digest in writer.digests.items() if name not in unused},
            key_id=archive.key_fingerprint(settings.SECRET_KEY),
        )
        writer.add(archive.MANIFEST, [manifest.model_dump_json().encode()])
        return sorted(missing)


def _copy_files(writer: Writer, names: set[str]) -> set[str]:
    """Add the files that the archive lacks, and return the names of those missing from the storage."""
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
    """Open a read transaction that sees one state of the database and blocks no writer."""
    database: Any = connection
    if database.vendor == "sqlite":
        database.ensure_connection()
        database.transaction_mode = "DEFERRED"
    with transaction.atomic(), database.cursor() as cursor:
        if database.vendor == "postgresql":
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield
