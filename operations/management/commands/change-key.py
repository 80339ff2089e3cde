import os
import secrets
from typing import Any

from django.conf import settings

from core.errors import Invalid
from infra import migrating, server
from infra.commands import DatabaseCommand
from infra.data_folder import keep_secret_key
from operations.services.reencryption import reencrypt_all


class Command(DatabaseCommand):
    help = (
        "Encrypt the stored secrets with STEPMARK_SECRET_KEY, or else with a new key in the data folder. "
        "The old key is STEPMARK_OLD_SECRET_KEY, or else the data folder's. "
        "Stop the servers and workers first."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        kept, coming = settings.DATA_DIR / "secret-key", settings.DATA_DIR / "secret-key.new"
        old_key = os.environ.get("STEPMARK_OLD_SECRET_KEY") or (kept.exists() and kept.read_text().strip())
        if not old_key:
            raise Invalid("Give the key that was in use until now as STEPMARK_OLD_SECRET_KEY.")
        with server.all_stopped():
            # The new key is on the disk before any row needs it, so a command that was cut short can be
            # repeated.
            if not (settings.GIVEN_KEY or coming.exists()):
                keep_secret_key(coming, secrets.token_urlsafe(48))
            count = reencrypt_all(new_key=settings.GIVEN_KEY or coming.read_text(), old_key=old_key)
            if settings.GIVEN_KEY:
                kept.unlink(missing_ok=True)
            else:
                coming.replace(kept)
            migrating.empty_write_ahead_log()
            migrating.delete_safety_copy()
        self.stderr.write(
            f"Encrypted {count} secrets anew. Everyone has to sign in again.", self.style.SUCCESS
        )
