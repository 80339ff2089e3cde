"""What the client remembers. The file holds its token, so only its owner may read it."""

import os
from pathlib import Path
from typing import Self
from uuid import uuid4

from pydantic import Field

from core.documents import Document, read_json
from core.errors import Conflict, Invalid

NAME = "settings.json"


class Account(Document):
    token: str
    email: str
    team: str


class Settings(Document):
    version: int = 1
    client: str = Field(default_factory=lambda: f"desktop {uuid4()}")
    server: str | None = None
    accounts: dict[str, Account] = {}
    """By their server."""
    excluded: list[str] = []
    """Apps that are never looked at."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (path := folder / NAME).exists():
            return cls()
        try:
            settings = cls.read(read_json(path.read_bytes(), field="file"))
        except Invalid as error:
            raise Invalid(f"{path} cannot be read. {error} Mend or delete it.") from None
        if settings.version > cls().version:
            raise Conflict(f"A later Stepmark wrote {path}. Upgrade to use it.")
        return settings

    def save(self, folder: Path) -> None:
        new = folder / f"{NAME}.new"
        with os.fdopen(
            os.open(new, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="utf-8"
        ) as file:
            file.write(self.model_dump_json(indent=2))
        new.replace(folder / NAME)
