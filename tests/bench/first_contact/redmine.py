"""Everyday tasks in Redmine, which was used in tuning."""

from contextlib import contextmanager

from tests.bench.chores.tasks import Database, link, type_over
from tests.bench.faults import redmine as faults
from tests.bench.first_contact.trials import Task
from tests.support import redmine

ISSUE = ("Renew the lease", "Fix the door")
TITLE, NOTE = ("Book a room", "Call the bank"), ("Before Friday", "Ask for Mira")
PROJECT = ("office", "depot")
QUERIES = faults.QUERIES | {
    "issue": "SELECT subject, i.description, status_id, identifier FROM issues i "
    "JOIN projects p ON p.id = project_id",
    "project": "SELECT identifier, description FROM projects",
    "hours on": "SELECT subject, hours FROM time_entries JOIN issues i ON i.id = issue_id",
    "file of": "SELECT subject, filename FROM attachments JOIN issues i ON i.id = container_id",
    "setting": "SELECT name, value FROM settings WHERE name = 'app_title' AND value != 'Redmine'",
    "note on": "SELECT subject, notes FROM journals JOIN issues i ON i.id = journalized_id WHERE notes > ''",
}


def create_issue(me, project, title, note):
    redmine.create_issue(me, title, note)


def open_issue(me, issue):
    me.click(link(me, issue, "table.issues"))


def edit(me):
    me.click(me.page.locator("#content > .contextual a.icon-edit").first)


def close_issue(me, issue):
    open_issue(me, issue)
    edit(me)
    with me.page.expect_response("**/edit.js"):
        me.choose("#issue_status_id", "C")
    me.click("#issue-form [name=commit]")
    me.see_selector("#flash_notice")


def find_and_comment(me, issue, note):
    me.type("#q", issue)
    me.press("Enter")
    me.click(me.page.locator("#search-results dt a").last)
    edit(me)
    me.type("#issue_notes", note)
    me.click("#issue-form [name=commit]")
    me.see_selector(".journal .wiki")


def log_time(me, issue, hours):
    open_issue(me, issue)
    me.click(me.page.locator("#content > .contextual a.icon-time-add").first)
    me.type("#time_entry_hours", hours)
    me.choose("#time_entry_activity_id", "Design")
    me.click(".new_time_entry [name=commit]")
    me.see_selector("#flash_notice")


def watch_issue(me, issue):
    faults.watch_issue(me, issue)


def delete_issue(me, issue):
    redmine.delete_issue(me, issue)


def describe_project(me, project, note):
    me.click(link(me, project.capitalize(), "#projects-index"))
    me.click("#main-menu a.settings")
    me.type("#project_description", note)
    me.click("#tab-content-info [name=commit]")
    me.see_selector("#flash_notice")


def rename_app(me, title):
    me.click("#top-menu a.administration")
    me.click("#admin-menu a.settings")
    type_over(me, "#settings_app_title", title)
    me.click("#tab-content-general [name=commit]")
    me.see_selector("#flash_notice")


class Redmine(faults.Redmine):
    other_language, database = "de", Database(redmine.DATABASE, QUERIES)
    tasks = [
        Task(
            create_issue,
            "/projects/{project}/issues",
            lambda project, title, note: {
                f"issue {title}": {"description": note, "status_id": 1, "identifier": project}
            },
            {"project": PROJECT, "title": TITLE, "note": NOTE},
        ),
        Task(
            close_issue, redmine.ISSUES, lambda issue: {f"issue {issue}": {"status_id": 5}}, {"issue": ISSUE}
        ),
        Task(
            find_and_comment,
            "/",
            lambda issue, note: {f"note on {issue}": {"notes": note}},
            {"issue": ("Order toner", "Water the plants"), "note": NOTE},
        ),
        Task(
            log_time,
            redmine.ISSUES,
            lambda issue, hours: {f"hours on {issue}": {"hours": float(hours)}},
            {"issue": ISSUE, "hours": ("1.5", "3")},
        ),
        Task(watch_issue, redmine.ISSUES, lambda issue: {f"watcher of {issue}": {}}, {"issue": ISSUE}),
        Task(delete_issue, redmine.ISSUES, lambda issue: {f"issue {issue}": None}, {"issue": ISSUE}),
        Task(
            describe_project,
            "/projects",
            lambda project, note: {f"project {project}": {"description": note}},
            {"project": PROJECT, "note": NOTE},
        ),
        Task(rename_app, "/", lambda title: {"setting app_title": {"value": title}}, {"title": TITLE}),
    ]

    @contextmanager
    def serve(self):
        with redmine.serve(self.folder, "en", self.records) as self.site:
            yield self.site.url

    def speak(self, language, context):
        self.site.speak(language)

    def names_of(self, value):
        if value in PROJECT:
            return [value.capitalize(), value]
        return super().names_of(value) if value in self.records else [value]
