"""The base of every command that needs the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core import checks
from django.core.management import BaseCommand, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from core.errors import Conflict

# Any number will do, as long as every process uses the same.
MIGRATION_LOCK = 0x5354_4550


class DatabaseCommand(BaseCommand):
    def execute(self, *args: Any, **options: Any) -> Any:
        self._migrate()
        return super().execute(*args, **options)

    def check(self, *args: Any, **kwargs: Any) -> None:
        """A failed check is a one-line cause like any other."""
        for problem in checks.run_checks():
            if problem.is_serious():
                raise Conflict(f"{problem.msg} {problem.hint or ''}")

    def _migrate(self) -> None:
        with _one_at_a_time():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                self.stderr.write("Preparing the database…", self.style.NOTICE)
                call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """A server and a worker started together must not both migrate."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    # Not from the pool, which would hide why the database cannot be reached behind a timeout.
    with connection.Database.connect(**connection.get_connection_params()) as holder:  # type: ignore[attr-defined]
        holder.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        yield
