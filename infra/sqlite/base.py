import atexit
import sqlite3
import threading
from collections import defaultdict
from contextlib import suppress
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

KEPT = 16

_idle: dict[str, list[sqlite3.Connection]] = defaultdict(list)
_turns: dict[str, threading.Lock] = {}


class DatabaseWrapper(base.DatabaseWrapper):
    """Keeps connections for reuse, and lets a process's transactions begin in turn."""

    _has_the_turn = False

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """A new one reads the whole schema, which takes longer than most requests do."""
        name = str(conn_params["database"])
        self._pool, self._turn = _idle[name], _turns.setdefault(name, threading.Lock())
        self._patience = conn_params["timeout"]
        with suppress(IndexError):
            return self._pool.pop()
        return super().get_new_connection(conn_params)

    def _set_autocommit(self, autocommit: bool) -> None:
        """Django calls this at the end of each transaction."""
        try:
            super()._set_autocommit(autocommit)  # type: ignore[misc]
        finally:
            self._pass_the_turn()

    def _start_transaction_under_autocommit(self) -> None:
        """SQLite's own way to wait is to sleep ever longer, while newcomers go first."""
        self._has_the_turn = self._turn.acquire(timeout=self._patience)
        if not self._has_the_turn:
            raise OperationalError("database is locked")
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._pass_the_turn()
            raise

    def _close(self) -> None:
        if self.connection.in_transaction or len(self._pool) >= KEPT:
            self.connection.close()
        else:
            self._pool.append(self.connection)
        self._pass_the_turn()

    def _pass_the_turn(self) -> None:
        if self._has_the_turn:
            self._has_the_turn = False
            self._turn.release()


@atexit.register
def _close_all() -> None:
    """The last one to close moves the write-ahead log into the database's file."""
    for pool in _idle.values():
        while pool:
            pool.pop().close()
