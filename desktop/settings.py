"""The client's saved settings. The file holds tokens, so only its owner may read it."""

import os
from functools import partial
from pathlib import Path
from typing import Self
from uuid import uuid4

from pydantic import Field

from core.documents import Document, read_json
from core.errors import Conflict, Invalid
from core.messages import say

NAME = "settings.json"


class Account(Document):
    token: str
    email: str
    team: str
    language: str | None = None


class Settings(Document):
    version: int = 1
    client: str = Field(default_factory=lambda: f"desktop {uuid4()}")
    server: str | None = None
    accounts: dict[str, Account] = {}
    """By the server's origin."""
    excluded: list[str] = []
    """The apps that are never captured."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (path := folder / NAME).exists():
            return cls()
        try:
            settings = cls.read(read_json(path.read_bytes(), field="file"))
        except Invalid as error:
            raise Invalid(
                say("{path} cannot be read. {problem} Fix or delete it.", path=path, problem=error.detail)
            ) from None
        if settings.version > cls().version:
            raise Conflict(say("A later Stepmark wrote {path}. Upgrade to use it.", path=path))
        return settings

    def save(self, folder: Path) -> None:
        new = folder / f"{NAME}.new"
        with open(new, "w", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
            file.write(self.model_dump_json(indent=2))
        new.replace(folder / NAME)
