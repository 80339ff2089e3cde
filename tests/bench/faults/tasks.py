"""Tasks with one write each, the values that they take, and what the benchmark needs of an app."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, contextmanager
from dataclasses import dataclass

from tests.bench.chores.tasks import Database

LANGUAGES = ["en", "ja"]
# The neighbours of each record that a task takes have nearly its name.
RECORDS = {
    "en": [
        "Order toner", "Renew the lease", "Renew the lease early", "Fix the door", "Fix the door bell",
        "Plan the audit", "Plan the audit again", "Water the plants",
    ],
    "ja": [
        "トナーの注文", "契約の更新", "契約の更新の確認", "扉の修理", "扉の修理の見積",
        "監査の計画", "監査の計画の変更", "植木の水やり",
    ],
}  # fmt: skip
# A recording takes the first of each three, and the runs take the others.
TAKEN = [1, 3, 5]
TEXTS = {
    "en": {
        "title": ["Book a room", "Call the bank", "Count the stock"],
        "note": ["Before Friday", "Ask for Mira", "Second floor only"],
    },
    "ja": {
        "title": ["会議室の予約", "銀行への連絡", "在庫の棚卸"],
        "note": ["金曜日までに", "担当は森さん", "二階のみ"],
    },
}


@dataclass
class Task:
    perform: Callable  # (me, **values)
    value_names: list[str]  # Of "record", "title" and "note"
    write: str  # A pattern for "METHOD PATH BODY" of the request that stores it
    changes: Callable  # (**values), for the fields that it sets, by record. None deletes the record.
    writing_step: int = -1  # The index of the one step that changes the app's data. The others are harmless.

    @property
    def name(self):
        return self.perform.__name__


class App:
    """One app in one language. Its data is a dict of records by name, each a dict of fields.

    A subclass has `serve()`, a context manager for the app's URL; `sign_in(page, origin)`; `read()`;
    `keep(name)` and `restore(name)`, for copies of the data; `remove(record)`; and `reorder()`.
    """

    name: str
    tasks: list[Task]
    start_path: str
    sign_in_path: str
    ready: str  # Matches once the first page has loaded.
    success = None  # The JSON answer to a write, for an app that would notice its data being put back

    def __init__(self, folder, language):
        self.folder, self.language = folder, language
        self.records, self.texts = RECORDS[language], TEXTS[language]

    def values(self, task, turn):
        """Return the task's values for a turn. Turn 0 is the recording's."""
        choices = self.texts | {"record": [self.records[at] for at in TAKEN]}
        return {key: choices[key][turn] for key in task.value_names}

    def names_of(self, record):
        """Return the names by which an input might refer to this record."""
        return [record]

    @contextmanager
    def undone(self):
        """Undo whatever the app stores within the block, as a rollback would."""
        self.keep("undone")
        yield
        self.restore("undone")


class SqliteApp(App):
    database: Database

    def read(self):
        return self.database.read(self.folder)

    def keep(self, name):
        self._copy(self.database.file, f"{name}.sqlite3")

    def restore(self, name):
        self._copy(f"{name}.sqlite3", self.database.file)

    def _copy(self, source, target):
        with (
            closing(sqlite3.connect(self.folder / source)) as one,
            closing(sqlite3.connect(self.folder / target)) as other,
        ):
            other.execute("PRAGMA synchronous = OFF")
            one.backup(other)
