from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from core.errors import Conflict, Invalid
from infra.commands import DatabaseCommand
from infra.data_folder import write_secret_key
from operations.services.backups.archive import key_file_path
from operations.services.backups.saving import save_backup
from teams.models import User


class Command(DatabaseCommand):
    help = "Write one archive with the database and the files. The server may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="The zip to write. It holds all your data.")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if path.is_dir():
            raise Invalid(f"{path} is a folder. Give a file’s name, such as {path / 'stepmark.zip'}.")
        if not User.objects.exists():
            raise Conflict("Nobody has an account here. Check STEPMARK_DATA_DIR and DATABASE_URL.")
        lost = save_backup(path)
        self.stdout.write(str(path))
        # An operator who set the key has a copy of it. A generated key would be lost with the data folder.
        if not settings.GIVEN_KEY:
            write_secret_key(key_file := key_file_path(path), settings.SECRET_KEY)
            self.stderr.write(f"{key_file} opens the backup’s secrets. Store it apart from the backup.")
        if lost:
            self.stderr.write("\n".join(lost), self.style.WARNING)
            raise Conflict("The backup was written without these files, which are not in the storage.")
