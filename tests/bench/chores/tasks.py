"""Tasks that change an app's data, and how that data judges a run.

An app's data is a dict of records by name, each a dict of fields. A field that is empty counts as absent.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

SEEDS = Path(__file__).with_name("seeds")
SECRET = "Amber-otter-41"


@dataclass
class Task:
    perform: Callable  # (me, version)
    changes: dict  # The fields that it sets, by record. None deletes the record.
    withheld: str = SECRET  # What is typed that a recording does not keep: a password or an email address

    @property
    def name(self):
        return self.perform.__name__

    def judge(self, before, after):
        """Return whether the task is finished, and the changes that it did not ask for."""
        wanted = before | {
            name: fields and before.get(name, {}) | fields for name, fields in self.changes.items()
        }
        asked, made = _facts(before) ^ _facts(wanted), _facts(before) ^ _facts(after)
        assert asked, f"{self.name} is done before it begins."
        return asked <= made, sorted(made - asked)


@dataclass
class App:
    name: str
    versions: list[str]  # The oldest first
    serve: Callable  # (folder, version), a context manager that yields the app's URL
    sign_in: Callable  # (page, url)
    ready: str  # Matches once the first page has loaded.
    read: Callable  # (folder, url), for its data
    keep: Callable  # (folder), once it is seeded and someone is signed in
    restore: Callable  # (folder, url)
    tasks: list[Task]


def _facts(data):
    records = {name: fields for name, fields in data.items() if fields is not None}
    return set(records) | {
        f"{name}: {field} = {value}"
        for name, fields in records.items()
        for field, value in fields.items()
        if value
    }


@dataclass
class Database:
    """An app's SQLite file, which it reopens for each request. A query's first column names the record."""

    file: str
    queries: dict

    def read(self, folder, url=None):
        data = {}
        with closing(sqlite3.connect(folder / self.file)) as database:
            database.row_factory = sqlite3.Row
            for kind, query in self.queries.items():
                for row in database.execute(query):
                    name = f"{kind} {row[0]}"
                    while name in data:
                        name += " again"
                    data[name] = dict(list(dict(row).items())[1:])
        return data

    def write(self, folder, statement, *values):
        with closing(sqlite3.connect(folder / self.file, timeout=30)) as database, database:
            database.execute(statement, values)

    def keep(self, folder):
        _copy(folder / self.file, folder / "seeded.sqlite3")

    def restore(self, folder, url):
        _copy(folder / "seeded.sqlite3", folder / self.file)


def _copy(source, target):
    with closing(sqlite3.connect(source)) as one, closing(sqlite3.connect(target)) as other:
        one.backup(other)


ACCOUNTS = {
    "user": "SELECT username, first_name, last_name, email, password, is_active, is_staff, is_superuser "
    "FROM auth_user",
    "group": "SELECT name FROM auth_group",
    "member": "SELECT username || ' of ' || name FROM auth_user_groups "
    "JOIN auth_user u ON u.id = user_id JOIN auth_group g ON g.id = group_id",
    "user's permission": "SELECT user_id || ' ' || permission_id FROM auth_user_user_permissions",
    "group's permission": "SELECT group_id || ' ' || permission_id FROM auth_group_permissions",
}


def link(me, name, within=None):
    place = me.page.locator(within) if within else me.page
    return place.get_by_role("link", name=name, exact=True).first


def type_over(me, what, text):
    me.click(what, force=True)
    me.page.keyboard.press("Control+a")
    me.person.keys(text)
