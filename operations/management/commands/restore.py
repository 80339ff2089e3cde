from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from infra import server
from infra.data_folder import write_secret_key
from operations.services.backups.archive import key_file_path
from operations.services.backups.restoring import restore_backup


class Command(BaseCommand):
    help = "Restore a backup into the configured database and storage. Stop the servers and workers first."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="Replace the data that is there.")

    def handle(self, *args: Any, path: Path, overwrite: bool, **options: Any) -> None:
        with server.exclusive_access():
            key = restore_backup(path, overwrite=overwrite, is_key_fixed=bool(settings.GIVEN_KEY))
            if key and not settings.GIVEN_KEY:
                write_secret_key(settings.DATA_DIR / "secret-key", key)
        self.stderr.write(f"Restored {path}.", self.style.SUCCESS)
        if not key:
            self.stderr.write(
                f"The backup’s secret key is neither this server’s nor in {key_file_path(path)}. "
                "Two-factor login, webhooks, schedules and the roll-out cannot read their secrets "
                "until you run `STEPMARK_OLD_SECRET_KEY=… stepmark change-key`, or give them again.",
                self.style.WARNING,
            )
