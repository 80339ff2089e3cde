"""Logs how long each write transaction holds its locks. Python loads this module at its start.

A transaction counts from its first lock to the end of its commit.
A lone statement counts whole, with any wait for the lock.
"""

import os
import re
import time
from pathlib import Path

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

LOCKS = re.compile(r"\s*(INSERT|UPDATE|DELETE)\b|.* FOR (NO KEY )?UPDATE", re.DOTALL)
NOTEWORTHY_SECONDS = 0.01
execute, commit = CursorWrapper._execute_with_wrappers, BaseDatabaseWrapper.commit
rollback = BaseDatabaseWrapper.rollback


def log(began, words):
    if (seconds := time.perf_counter() - began) > NOTEWORTHY_SECONDS:
        with Path(os.environ["TRANSACTIONS"]).open("a") as file:
            file.write(f"{seconds}\t{' '.join(words.split())[:70]}\n")


def timed_execute(cursor, sql, *arguments, **options):
    database, began = cursor.db, time.perf_counter()
    result = execute(cursor, sql, *arguments, **options)
    if sql.startswith("BEGIN"):  # SQLite has just given it the lock.
        database.locked = [time.perf_counter(), ""]
    elif LOCKS.match(sql) and database.autocommit:
        log(began, f"alone: {sql}")
    elif LOCKS.match(sql):
        held = vars(database).setdefault("locked", [began, ""])
        held[1] = held[1] or sql
    return result


def timed(end):
    def ending(database):
        end(database)
        if held := vars(database).pop("locked", None):
            log(*held)

    return ending


CursorWrapper._execute_with_wrappers = timed_execute
BaseDatabaseWrapper.commit, BaseDatabaseWrapper.rollback = timed(commit), timed(rollback)
