"""The client without its window: its settings, and the account that it works with."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from core.errors import Invalid
from core.screen.geometry import Rect
from core.screen.urls import origin_of
from desktop.capture.poller import Poller
from desktop.connection import Connection
from desktop.outbox import Outbox
from desktop.platforms.interface import Platform
from desktop.server import Server, ServerError
from desktop.settings import Account, Settings
from desktop.sign_in import awaiting_a_token, show


def server_at(address: str) -> str:
    origin = origin_of(address if "://" in address else f"https://{address.strip()}")
    if not origin or "*" in origin:
        raise Invalid(f"“{address}” is not an address such as https://stepmark.example.com.")
    return origin


class Client:
    """Its methods are for one thread, which calls `tend` often. Its other threads only set what is shown."""

    def __init__(self, platform: Platform, folder: Path, settings: Settings) -> None:
        self.platform, self.settings, self._folder = platform, settings, folder
        self.covers: Callable[[], Sequence[Rect]] = tuple
        self.lookout = Poller(platform, lambda: self.covers())
        self.connection: Connection | None = None
        self.problem = ""
        self._connecting, self._offered = ExitStack(), list[tuple[str, Account]]()
        self._save()

    def close(self) -> None:
        self._connecting.close()
        if self.connection:
            self.connection.close()
        self.lookout.close()

    def connect(self, address: str) -> str:
        """Opens the portal's page, and gives its address."""
        origin = server_at(address)

        def take(token: str) -> None:
            try:
                me = Server(origin, token).get("me/")
                self._offered.append((origin, Account(token=token, email=me["email"], team=me["team"])))
            except ServerError as error:
                self.problem = error.message

        self._connecting.close()
        show(page := self._connecting.enter_context(awaiting_a_token(origin, take)))
        return page

    def exclude(self, apps: Sequence[str]) -> None:
        self._save(excluded=sorted({each.strip() for each in apps} - {""}, key=str.casefold))

    def tend(self) -> None:
        if self._offered:
            origin, account = self._offered.pop()
            self._save(server=origin, accounts=self.settings.accounts | {origin: account})
            self._connecting.close()
            self.problem = ""
        if self.connection and self.connection.is_revoked:
            self.connection.close()
            kept = {
                name: each for name, each in self.settings.accounts.items() if name != self.settings.server
            }
            self._save(accounts=kept)
            self.connection, self.problem = (
                None,
                "This computer has been signed out. Nothing that you recorded is lost.",
            )
        origin = self.settings.server or ""
        if self.connection:
            self.connection.tend()
        elif known := self.settings.accounts.get(origin):
            path = self._folder / f"outbox-{hashlib.sha256(origin.encode()).hexdigest()[:12]}.sqlite3"
            outbox = Outbox(path, self.settings.client)
            self.connection = Connection(origin, known, outbox, self.lookout, lambda: self.settings.excluded)

    def _save(self, **changes: object) -> None:
        self.settings = self.settings.replace(**changes)
        self.settings.save(self._folder)
