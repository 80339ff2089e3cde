"""Redmine: forms that redirect, a link with confirm(), and a link that is answered with a script."""

from contextlib import contextmanager

from tests.bench.chores.tasks import Database
from tests.bench.faults.tasks import SqliteApp, Task
from tests.support import redmine

QUERIES = {
    "issue": "SELECT subject, description, status_id, priority_id, assigned_to_id FROM issues",
    "note on": "SELECT subject, notes FROM journals JOIN issues i ON i.id = journalized_id",
    "watcher of": "SELECT subject FROM watchers JOIN issues i ON i.id = watchable_id",
    "project": "SELECT name, status FROM projects",
}


def create_issue(me, title, note):
    redmine.create_issue(me, title, note)


def add_note(me, record, note):
    me.click(redmine.row_of(me.page, record).locator("td.id a"))
    me.click(me.page.locator("#content > .contextual a.icon-edit").first)
    me.type("#issue_notes", note)
    me.click("#issue-form [name=commit]")
    me.page.locator(".journal .wiki").wait_for()


def watch_issue(me, record):
    me.click(redmine.row_of(me.page, record).locator("td.id a"))
    me.click(me.page.locator("#content > .contextual a.icon-fav-off").first)
    me.page.locator("#content > .contextual a.icon-fav").first.wait_for()


def delete_issue(me, record):
    redmine.delete_issue(me, record)


class Redmine(SqliteApp):
    name, start_path, sign_in_path, ready = "redmine", redmine.ISSUES, "/login", "table.issues"
    database = Database(redmine.DATABASE, QUERIES)
    sign_in = staticmethod(redmine.sign_in)
    tasks = [
        Task(
            create_issue,
            ["title", "note"],
            "POST /projects/office/issues ",
            lambda title, note: {f"issue {title}": {"description": note, "status_id": 1, "priority_id": 2}},
        ),
        Task(
            add_note,
            ["record", "note"],
            r"POST /issues/\d+ ",
            lambda record, note: {f"note on {record}": {"notes": note}},
        ),
        Task(watch_issue, ["record"], "POST /watchers/watch", lambda record: {f"watcher of {record}": {}}),
        Task(
            delete_issue,
            ["record"],
            r"POST /issues\S* .*_method=delete",
            lambda record: {f"issue {record}": None},
        ),
    ]

    @contextmanager
    def serve(self):
        with redmine.serve(self.folder, self.language, self.records) as self.site:
            yield self.site.url

    def names_of(self, record):
        return [record, str(self.records.index(record) + 1)]

    def remove(self, record):
        self.site.remove(record)

    def reorder(self):
        self.site.reorder()
