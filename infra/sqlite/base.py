import atexit
import sqlite3
import threading
from collections import defaultdict
from contextlib import suppress
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base
from django.db.backends.sqlite3.operations import DatabaseOperations

POOL_SIZE = 16
CASELESS = ("iexact", "icontains", "istartswith", "iendswith")

_idle: dict[str, list[sqlite3.Connection]] = defaultdict(list)
_locks: dict[str, threading.Lock] = {}


def _fold_case(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


class Operations(DatabaseOperations):
    def lookup_cast(self, lookup_type: str, internal_type: str | None = None) -> str:
        return "fold_case(%s)" if lookup_type in CASELESS else "%s"


class DatabaseWrapper(base.DatabaseWrapper):
    """Pools connections, starts a process's transactions one at a time, and folds the case of any letter."""

    _holds_lock = False
    # SQLite's own LIKE folds only ASCII letters, where PostgreSQL folds all.
    operators = base.DatabaseWrapper.operators | dict.fromkeys(CASELESS, "LIKE fold_case(%s) ESCAPE '\\'")
    ops_class = Operations

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Reuse an idle connection. A new one reads the whole schema, which outlasts most requests."""
        name = str(conn_params["database"])
        self._pool, self._lock = _idle[name], _locks.setdefault(name, threading.Lock())
        self._timeout = conn_params["timeout"]
        with suppress(IndexError):
            return self._pool.pop()
        connection = super().get_new_connection(conn_params)
        connection.create_function("fold_case", 1, _fold_case, deterministic=True)
        return connection

    def _set_autocommit(self, autocommit: bool) -> None:
        """Release the lock. Django calls this at the end of each transaction."""
        try:
            super()._set_autocommit(autocommit)  # type: ignore[misc]
        finally:
            self._release_lock()

    def _start_transaction_under_autocommit(self) -> None:
        """Wait on our own lock first. SQLite's waiters sleep ever longer, while newcomers go first."""
        self._holds_lock = self._lock.acquire(timeout=self._timeout)
        if not self._holds_lock:
            raise OperationalError("database is locked")
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._release_lock()
            raise

    def _close(self) -> None:
        if self.connection.in_transaction or len(self._pool) >= POOL_SIZE:
            self.connection.close()
        else:
            self._pool.append(self.connection)
        self._release_lock()

    def _release_lock(self) -> None:
        if self._holds_lock:
            self._holds_lock = False
            self._lock.release()


@atexit.register
def _close_all() -> None:
    """Close the pooled connections. Closing the last moves the write-ahead log into the database file."""
    for pool in _idle.values():
        while pool:
            pool.pop().close()
