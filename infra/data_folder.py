"""The folder that holds all state, and the secret key kept in it."""

import os
import secrets
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def open_data_folder(setting: str) -> Path:
    folder = Path(setting or platformdirs.user_data_dir("stepmark", appauthor=False)).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot create the data folder {folder} ({error.strerror}). Set STEPMARK_DATA_DIR to another."
        ) from None
    return folder


def load_secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        if not path.exists() or not path.read_text().strip():
            write_secret_key(path, secrets.token_urlsafe(48))
        return path.read_text().strip()


def write_secret_key(path: Path, key: str) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(key)
        file.flush()
        os.fsync(file.fileno())
