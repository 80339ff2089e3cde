import glob
import hashlib
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from core.errors import Conflict, Invalid
from infra import migrating
from operations.services.backups import archive, tables
from operations.services.backups.archive import FILES, TABLES, Manifest
from teams.models import User


def restore_backup(path: Path, *, overwrite: bool, is_key_fixed: bool) -> str | None:
    """Restore a backup, and return its secret key if that is available. No server may be running."""
    with archive.open_verified(path) as (backup, manifest), migrating.migration_lock():
        migrating.require_known_migrations(manifest.migrations, "this backup")
        key = _find_key(path, backup, manifest)
        if is_key_fixed and key not in (None, settings.SECRET_KEY):
            raise Conflict("STEPMARK_SECRET_KEY is not the backup’s. Unset it, or set it to that key.")
        if not overwrite and _has_data():
            raise Conflict("There is data here already. Add --overwrite to replace all of it.")
        settings.SECRET_KEY = key or settings.SECRET_KEY  # A migration may encrypt.
        _restore_files(backup, manifest)
        with _replace_database():
            _restore_rows(backup, manifest)
            _migrate()
        if overwrite:
            for name in set(_list_files("")) - tables.referenced_files(apps):
                default_storage.delete(name)
    return key


def _migrate() -> None:
    """Migrate within one transaction, where PostgreSQL alters no table that has deferred checks pending."""

    def check_deferred(event: str, *_: object) -> None:
        if event == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, check_deferred)
    executor.migrate(executor.loader.graph.leaf_nodes())
    call_command("migrate", verbosity=0, interactive=False)  # For its post_migrate signal.


def _find_key(path: Path, backup: zipfile.ZipFile, manifest: Manifest) -> str | None:
    if archive.SECRET_KEY in manifest.digests:
        return backup.read(archive.SECRET_KEY).decode()
    beside = archive.key_file_path(path)
    keys = [settings.SECRET_KEY, beside.read_text().strip() if beside.is_file() else ""]
    return next((each for each in keys if archive.key_fingerprint(each) == manifest.key_id), None)


def _has_data() -> bool:
    try:
        return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()
    except DatabaseError as error:
        if _is_corruption(error.__cause__):
            return True
        raise


def _is_corruption(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def _restore_files(backup: zipfile.ZipFile, manifest: Manifest) -> None:
    for name in manifest.names_under(FILES):
        if default_storage.exists(name):
            with default_storage.open(name) as there:
                if hashlib.sha256(there.read()).hexdigest() == manifest.digests[FILES + name]:
                    continue
            default_storage.delete(name)
        with backup.open(FILES + name) as content:
            default_storage.save(name, File(content))


def _list_files(folder: str) -> Iterator[str]:
    """Yield the names of Stepmark's own stored files. The bucket may hold others too."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + each for each in files if folder)
    for each in folders:
        if folder or each in ("imports", "runs", "screenshots", "videos"):
            yield from _list_files(f"{folder}{each}/")


def _restore_rows(backup: zipfile.ZipFile, manifest: Manifest) -> None:
    """Create the tables as they were at the backup's migrations, and load the rows into them."""
    executor = MigrationExecutor(connection)
    graph, applied = executor.loader.graph, set(manifest.migrations)
    nodes = [graph.node_map[each] for each in applied if each in graph.nodes]
    latest = [node.key for node in nodes if applied.isdisjoint(child.key for child in node.children)]
    old = tables.list_tables(executor.migrate(sorted(latest)).apps)
    if odd := sorted(set(manifest.names_under(TABLES)) ^ set(old)):
        raise Invalid(f"The backup is damaged: {odd[0]} does not match its migrations.")
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # A migration may have made them immediate.
        for name, table in old.items():
            with backup.open(TABLES + name) as lines:
                tables.load(table, lines)
        connection.check_constraints()


@contextmanager
def _replace_database() -> Iterator[None]:
    """Switch to an empty database, which replaces the present one if the block succeeds."""
    if connection.vendor == "postgresql":
        ours = {each._meta.db_table for each in tables.list_tables(apps).values()}
        ours |= {"django_migrations", "stepmark_cache"}
        with transaction.atomic(), connection.cursor() as cursor:
            for name in ours & set(connection.introspection.table_names()):
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(name)} CASCADE")
            yield
        return
    real = connection.settings_dict["NAME"]
    with tempfile.TemporaryDirectory(dir=Path(real).parent) as folder:
        connection.close()
        connection.settings_dict["NAME"] = Path(folder, "new.sqlite3")
        try:
            yield
            _overwrite(Path(real))
        finally:
            connection.close()
            connection.settings_dict["NAME"] = real


def _overwrite(database: Path) -> None:
    """Copy the new database over this file. A damaged one is renamed first: SQLite cannot overwrite it."""
    try:
        with closing(sqlite3.connect(database)) as old:
            connection.connection.backup(old)
    except sqlite3.DatabaseError as error:
        if not _is_corruption(error):
            raise
        for part in list(database.parent.glob(f"{glob.escape(database.name)}*")):
            part.replace(part.with_name(f"damaged-{part.name}"))
        with closing(sqlite3.connect(database)) as new:
            connection.connection.backup(new)
