"""The Django admin: forms that redirect, and deletions that are confirmed on a page of their own."""

import json
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

from tests.bench.chores.tasks import ACCOUNTS, Database, link
from tests.bench.faults.tasks import SqliteApp, Task
from tests.support import apps

CHANGE = r"POST /admin/auth/user/\d+/change/ "


def submit(me, button="[name=_save]"):
    me.click(me.page.locator(button).first)
    me.page.locator(".messagelist .success").wait_for()


def add_group(me, title):
    me.click("#nav-sidebar a[href='/admin/auth/group/add/']")
    me.type("#id_name", title)
    submit(me)


def name_user(me, record, title, note):
    me.click(link(me, record, "#result_list"))
    me.type("#id_first_name", title)
    me.type("#id_last_name", note)
    submit(me)


def deactivate_user(me, record):
    me.click(link(me, record, "#result_list"))
    me.click("#id_is_active")
    submit(me)


def delete_user(me, record):
    row = me.page.locator("tr", has=me.page.get_by_role("link", name=record, exact=True))
    me.click(row.locator("[name=_selected_action]"))
    actions = me.at(me.page.locator("select[name=action]"))
    actions.focus()
    me.page.keyboard.press("ArrowDown")  # Typing picks an option only in a Latin script.
    me.click(me.page.locator("button[name=index]"))
    me.page.locator("body.delete-confirmation").wait_for()
    submit(me, "#content [type=submit]")


class DjangoAdmin(SqliteApp):
    name, start_path, sign_in_path, ready = "django", "/admin/auth/user/", "/admin/login/", "#result_list"
    database = Database("admin.sqlite3", ACCOUNTS)
    tasks = [
        Task(add_group, ["title"], "POST /admin/auth/group/add/ ", lambda title: {f"group {title}": {}}),
        Task(
            name_user,
            ["record", "title", "note"],
            CHANGE,
            lambda record, title, note: {f"user {record}": {"first_name": title, "last_name": note}},
        ),
        Task(deactivate_user, ["record"], CHANGE, lambda record: {f"user {record}": {"is_active": 0}}),
        Task(
            delete_user,
            ["record"],
            "POST /admin/auth/user/ .*post=yes",
            lambda record: {f"user {record}": None},
        ),
    ]

    @contextmanager
    def serve(self):
        self.records = [each.lower().replace(" ", ".") for each in self.records]
        (self.folder / "users.json").write_text(json.dumps(self.records))
        with apps.django_admin(self.folder, seed=Path(__file__).with_name("django_seed.py")) as url:
            yield url

    def sign_in(self, page, origin):
        page.context.add_cookies([{"name": "django_language", "value": self.language, "url": origin}])
        page.goto(origin + self.start_path)
        page.locator("#id_username").fill("admin")
        page.locator("#id_password").fill(apps.PASSWORD)
        page.locator("[type=submit]").click()
        page.locator(self.ready).wait_for()

    def remove(self, record):
        self._sql("DELETE FROM auth_user WHERE username = ?", record)

    def reorder(self):
        self._sql("UPDATE auth_user SET date_joined = datetime('2020-03-28', -id || ' days')")

    def _sql(self, statement, *values):
        with closing(sqlite3.connect(self.folder / self.database.file)) as database, database:
            database.execute(statement, values)
