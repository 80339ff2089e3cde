import os
import secrets
from typing import Any

from django.conf import settings

from core.errors import Invalid
from infra import migrating, server
from infra.commands import DatabaseCommand
from infra.data_folder import write_secret_key
from infra.sqlite.scrubbing import scrub_database
from operations.services.reencryption import reencrypt_all


class Command(DatabaseCommand):
    help = (
        "Encrypt the stored secrets with STEPMARK_SECRET_KEY, or else with a new key in the data folder. "
        "The old key is STEPMARK_OLD_SECRET_KEY, or else the data folder's. "
        "Stop the servers and workers first."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        key_file, new_file = settings.DATA_DIR / "secret-key", settings.DATA_DIR / "secret-key.new"
        old_key = os.getenv("STEPMARK_OLD_SECRET_KEY") or (key_file.exists() and key_file.read_text().strip())
        if not old_key:
            raise Invalid("Give the key that was in use until now as STEPMARK_OLD_SECRET_KEY.")
        with server.exclusive_access():
            # Write the new key before any row needs it, so that an interrupted command can be repeated.
            if not (settings.GIVEN_KEY or new_file.exists()):
                write_secret_key(new_file, secrets.token_urlsafe(48))
            count = reencrypt_all(new_key=settings.GIVEN_KEY or new_file.read_text(), old_key=old_key)
            if settings.GIVEN_KEY:
                key_file.unlink(missing_ok=True)
            else:
                new_file.replace(key_file)
            scrub_database()
            migrating.delete_safety_copy()
        self.stderr.write(f"Re-encrypted {count} secrets. Everyone has to sign in again.", self.style.SUCCESS)
