"""The client's state apart from its window: its settings and its connection."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from core.errors import Invalid
from core.messages import say
from core.screen.geometry import Rect
from core.screen.urls import origin_of
from desktop.capture.poller import Poller
from desktop.connection import Connection
from desktop.language import set_language
from desktop.outbox import Outbox
from desktop.platforms.interface import Platform
from desktop.server import Server, ServerError
from desktop.settings import Account, Settings
from desktop.sign_in import open_in_browser, token_listener


def parse_origin(address: str) -> str:
    origin = origin_of(address if "://" in address else f"https://{address.strip()}")
    if not origin or "*" in origin:
        raise Invalid(
            say("“{address}” is not an address such as https://stepmark.example.com.", address=address)
        )
    return origin


class Client:
    """The client. One thread calls its methods, and `tick` often. Other threads only set status fields."""

    def __init__(self, platform: Platform, folder: Path, settings: Settings) -> None:
        self.platform, self.settings, self._folder = platform, settings, folder
        self.own_boxes: Callable[[], Sequence[Rect]] = tuple
        self.poller = Poller(platform, lambda: self.own_boxes())
        self.connection: Connection | None = None
        self.problem = ""
        self._connecting, self._new_accounts = ExitStack(), list[tuple[str, Account]]()
        self._save()

    def close(self) -> None:
        self._connecting.close()
        if self.connection:
            self.connection.close()
        self.poller.close()

    def connect(self, address: str) -> str:
        """Open the portal's sign-in page in a browser, and return its URL."""
        origin = parse_origin(address)

        def on_token(token: str) -> None:
            try:
                me = Server(origin, token).get("me/")
                account = Account(
                    token=token, email=me["email"], team=me["team"], language=me.get("language")
                )
                self._new_accounts.append((origin, account))
            except ServerError as error:
                self.problem = error.message

        self._connecting.close()
        open_in_browser(page := self._connecting.enter_context(token_listener(origin, on_token)))
        return page

    def exclude(self, apps: Sequence[str]) -> None:
        self._save(excluded=sorted({each.strip() for each in apps} - {""}, key=str.casefold))

    def tick(self) -> None:
        if self._new_accounts:
            origin, account = self._new_accounts.pop()
            self._save(server=origin, accounts=self.settings.accounts | {origin: account})
            self._connecting.close()
            self.problem = ""
        if self.connection and self.connection.is_revoked:
            self.connection.close()
            accounts = self.settings.accounts
            self._save(accounts={name: accounts[name] for name in accounts if name != self.settings.server})
            self.connection = None
            self.problem = say("This computer has been signed out. Nothing that you recorded is lost.")
        origin = self.settings.server or ""
        if self.connection:
            self.connection.tick()
            if (account := self.connection.account) != self.settings.accounts.get(origin):
                self._save(accounts=self.settings.accounts | {origin: account})
        elif known := self.settings.accounts.get(origin):
            path = self._folder / f"outbox-{hashlib.sha256(origin.encode()).hexdigest()[:12]}.sqlite3"
            outbox = Outbox(path, self.settings.client)
            self.connection = Connection(origin, known, outbox, self.poller, lambda: self.settings.excluded)

    def _save(self, **changes: object) -> None:
        self.settings = self.settings.replace(**changes)
        self.settings.save(self._folder)
        account = self.settings.accounts.get(self.settings.server or "")
        set_language(account.language if account else None)
