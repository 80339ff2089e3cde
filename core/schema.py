"""Migrating the database: by one process at a time, never backwards, and with a copy to go back to."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from core.errors import Conflict

# Any number will do, as long as every process uses the same.
MIGRATION_LOCK = 0x5354_4550
SAFETY_COPY = "before-upgrade.sqlite3"

Migration = tuple[str, str]


def bring_up_to_date(say: Callable[[str], object]) -> None:
    with one_at_a_time():
        executor = MigrationExecutor(connection)
        require_known(executor.loader.applied_migrations, "this database")
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if executor.loader.applied_migrations and connection.vendor == "sqlite":
            with closing(sqlite3.connect(settings.DATA_DIR / SAFETY_COPY)) as copy:
                connection.connection.backup(copy)
            say(f"A copy of the database as it was is in {settings.DATA_DIR / SAFETY_COPY}.")
        say("Preparing the database…")
        call_command("migrate", verbosity=0, interactive=False)


def require_known(applied: Iterable[Migration], what: str) -> None:
    known = MigrationLoader(None, replace_migrations=False).disk_migrations
    if later := sorted(set(applied) - set(known)):
        raise Conflict(f"A later Stepmark has written {what} ({'.'.join(later[-1])}). Upgrade to read it.")


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """A server and a worker started together must not both migrate."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    # Not from the pool, which would hide why the database cannot be reached behind a timeout.
    with connection.Database.connect(**connection.get_connection_params()) as holder:  # type: ignore[attr-defined]
        holder.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        yield
