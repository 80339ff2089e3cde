"""Everyday tasks in conda-forge's Gitea."""

import os
from contextlib import contextmanager

import httpx

from tests.bench.chores.tasks import Database, link, type_over
from tests.bench.faults.tasks import SqliteApp
from tests.bench.first_contact.mediawiki import PASSWORD, PICTURES, draw_pictures
from tests.bench.first_contact.redmine import ISSUE, NOTE, TITLE
from tests.bench.first_contact.request_tracker import SOUGHT
from tests.bench.first_contact.trials import Task
from tests.support.apps import installed, started
from tests.support.processes import free_port, on_path, run

CONFIG = """I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = {folder}
[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\nROOT_URL = {url}/
DISABLE_SSH = true\nOFFLINE_MODE = true
[database]\nDB_TYPE = sqlite3\nPATH = {folder}/gitea.sqlite3\nSQLITE_TIMEOUT = 10000
[security]\nINSTALL_LOCK = true
[indexer]\nISSUE_INDEXER_TYPE = db
[cache]\nITEM_TTL = -1
[cron.update_checker]\nENABLED = false
"""
QUERIES = {
    "issue": "SELECT name, content, is_closed, "
    "(SELECT group_concat(content) FROM comment WHERE issue_id = issue.id AND type = 0) AS comments, "
    "(SELECT group_concat(l.name) FROM issue_label JOIN label l ON l.id = label_id "
    "WHERE issue_id = issue.id) AS labels FROM issue",
    "label": "SELECT name FROM label",
    "milestone": "SELECT name, date(deadline_unix, 'unixepoch') AS due FROM milestone",
    "user": "SELECT name, full_name, use_custom_avatar FROM user",
}
REPOSITORY, ISSUES = "/olga/office", "/olga/office/issues"
LABEL = ("Facilities", "Finance")


def submit(me, button):
    with me.page.expect_navigation():
        me.click(button)


def open_issue(me, issue):
    me.click(link(me, issue, "#issue-list"))


def open_settings(me):
    me.click(me.page.locator(".navbar-right .dropdown", has=me.page.locator(".user-menu")))
    me.click(".user-menu a[href='/user/settings']")


def create_issue(me, title, note):
    me.click(f".overflow-menu-items a[href='{ISSUES}']")
    me.click(".issue-list-new")
    me.type("#issue_title", title)
    me.type("#new-issue textarea[name=content]", note)
    submit(me, "#new-issue button.primary")


def find_and_comment(me, issue, note):
    me.type(".issue-list-search input[name=q]", issue)
    me.press("Enter")
    me.page.wait_for_url("**q=*")
    open_issue(me, issue)
    me.type("#comment-form textarea[name=content]", note)
    submit(me, "#comment-button")


def close_issue(me, issue):
    open_issue(me, issue)
    submit(me, "#status-button")


def label_issues(me, issue, label):
    row = me.page.locator("#issue-list .flex-item", has=me.page.get_by_role("link", name=issue, exact=True))
    me.click(row.locator(".issue-checkbox"))
    menu = me.page.locator("#issue-actions .dropdown", has=me.page.locator("[data-url$='/labels']"))
    me.click(menu)
    submit(me, menu.locator(".item", has=me.page.get_by_text(label, exact=True)))


def create_milestone(me, title, day):
    me.click(f".list-header a[href='{REPOSITORY}/milestones']")
    me.click(me.page.locator("a[href$='/milestones/new']"))
    me.type(".form input[name=title]", title)
    year, month, number = day.split("-")
    me.click(".form [name=deadline]", position={"x": 20, "y": 18})
    me.person.keys(month + number + year)
    submit(me, ".form button.primary")


def delete_label(me, label):
    me.click(f".list-header a[href='{REPOSITORY}/labels']")
    row = me.page.locator(".issue-label-list .item", has=me.page.get_by_text(label, exact=True))
    me.click(row.locator("[data-url*=delete]"))
    submit(me, ".modal.active .actions .ok")


def upload_avatar(me, picture):
    open_settings(me)
    me.upload("#new-avatar, input[name=avatar]", picture)
    submit(me, me.page.locator("form[action$='/avatar'] button.primary"))


def change_own_name(me, name):
    open_settings(me)
    type_over(me, "#full_name", name)
    submit(me, me.page.locator("form[action='/user/settings'] button.primary"))


class Gitea(SqliteApp):
    name, other_language, database = "gitea", "ja-JP", Database("gitea.sqlite3", QUERIES)
    tasks = [
        Task(
            create_issue,
            REPOSITORY,
            lambda title, note: {f"issue {title}": {"content": note}},
            {"title": TITLE, "note": NOTE},
        ),
        Task(
            find_and_comment,
            ISSUES,
            lambda issue, note: {f"issue {issue}": {"comments": note}},
            {"issue": SOUGHT, "note": NOTE},
        ),
        Task(close_issue, ISSUES, lambda issue: {f"issue {issue}": {"is_closed": 1}}, {"issue": ISSUE}),
        Task(
            label_issues,
            ISSUES,
            lambda issue, label: {f"issue {issue}": {"labels": label}},
            {"issue": ISSUE, "label": LABEL},
        ),
        Task(
            create_milestone,
            ISSUES,
            lambda title, day: {f"milestone {title}": {"due": day}},
            {"title": TITLE, "day": ("2031-05-20", "2031-03-17")},
        ),
        Task(delete_label, ISSUES, lambda label: {f"label {label}": None}, {"label": LABEL}),
        Task(
            upload_avatar, "/", lambda picture: {"user olga": {"use_custom_avatar": 1}}, {"picture": PICTURES}
        ),
        Task(
            change_own_name,
            "/",
            lambda name: {"user olga": {"full_name": name}},
            {"name": ("Ann Lee", "Bo Chan")},
        ),
    ]

    @contextmanager
    def serve(self):
        create = [on_path("micromamba", "micromamba"), "create", "--yes", "--channel=conda-forge"]
        home = installed("gitea 1.25", lambda into: run(*create, "--prefix", into, "gitea=1.25"))
        port, config = free_port(), self.folder / "app.ini"
        self.url, gitea = f"http://127.0.0.1:{port}", [home / "bin/gitea", "--config", config]
        config.write_text(CONFIG.format(folder=self.folder, port=port, url=self.url))
        user = ["--username=olga", f"--password={PASSWORD}", "--email=olga@example.com", "--admin"]
        for command in (["migrate"], ["admin", "user", "create", *user]):
            run(*gitea, *command, env=os.environ | {"HOME": str(self.folder)})
        draw_pictures()
        with started([*gitea, "web"], self.folder, self.url, HOME=str(self.folder)):
            self._seed()
            yield self.url

    def _seed(self):
        with httpx.Client(base_url=f"{self.url}/api/v1", auth=("olga", PASSWORD), timeout=60) as api:
            api.post("/user/repos", json={"name": "office", "auto_init": True}).raise_for_status()
            for title in self.records:
                api.post(f"/repos{ISSUES}", json={"title": title}).raise_for_status()
            for name in (*LABEL, "Finance team", "Travel"):
                label = {"name": name, "color": "#336699"}
                api.post(f"/repos{REPOSITORY}/labels", json=label).raise_for_status()

    def sign_in(self, page, origin):
        page.goto(f"{origin}/user/login")
        page.locator("#user_name").fill("olga")
        page.locator("#password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.locator(".dashboard").first.wait_for()

    def speak(self, language, context):
        value = "en-US" if language == "en" else language
        context.add_cookies([{"name": "lang", "value": value, "url": self.url}])
