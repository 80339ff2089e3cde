"""Migrates the database: one process at a time, never backwards, and after copying an SQLite file."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from core import limits
from core.errors import Conflict
from infra.sqlite.scrubbing import scrub_database

# Any number will do, as long as every process uses the same.
MIGRATION_LOCK = 0x5354_4550
SAFETY_COPY = "before-upgrade.sqlite3"

Migration = tuple[str, str]


def migrate_if_needed(say: Callable[[str], object]) -> None:
    with migration_lock():
        executor = MigrationExecutor(connection)
        require_known_migrations(executor.loader.applied_migrations, "this database")
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        is_upgrade = bool(executor.loader.applied_migrations)
        if is_upgrade and connection.vendor == "sqlite":
            with closing(sqlite3.connect(path := settings.DATA_DIR / SAFETY_COPY)) as copy:
                connection.connection.backup(copy)
            say(f"A copy of the database as it was stays in {path} for {limits.UPGRADE_COPY_DAYS} days.")
        say("Preparing the database…")
        call_command("migrate", verbosity=0, interactive=False)
        if is_upgrade:
            with suppress(Conflict):
                scrub_database()  # A migration may have encrypted what was stored in clear.


def delete_safety_copy(*, older_than: timedelta = timedelta()) -> None:
    path = settings.DATA_DIR / SAFETY_COPY
    with suppress(FileNotFoundError):
        if time.time() - path.stat().st_mtime >= older_than.total_seconds():
            for each in settings.DATA_DIR.glob(f"{SAFETY_COPY}*"):
                each.unlink()


def require_known_migrations(applied: Iterable[Migration], what: str) -> None:
    known = MigrationLoader(None, replace_migrations=False).disk_migrations
    if later := sorted(set(applied) - set(known)):
        raise Conflict(f"A later Stepmark has written {what} ({'.'.join(later[-1])}). Upgrade to read it.")


@contextmanager
def migration_lock() -> Iterator[None]:
    """Hold the migration lock, so that a server and a worker started together do not both migrate."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    # Connect directly: the pool would report a timeout instead of why the database is unreachable.
    with connection.Database.connect(**connection.get_connection_params()) as holder:  # type: ignore[attr-defined]
        holder.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        yield
