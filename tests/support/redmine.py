"""Debian's Redmine, started from a copy with no data, and what a person does in it."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.apps import PASSWORD, started
from tests.support.processes import free_port, on_path, require, run

PACKAGE = Path("/usr/share/redmine")
ISSUES = "/projects/office/issues"
DATABASE = "redmine.sqlite3"


@dataclass
class Redmine:
    folder: Path
    url: str

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.folder / DATABASE, timeout=30)) as database, database:
            return database.execute(statement, values).fetchall()

    def issues(self):
        """The description of each issue, by its subject. Two with one subject are an error."""
        rows = self.sql("SELECT subject, coalesce(description, '') FROM issues")
        assert len(dict(rows)) == len(rows), rows
        return dict(rows)

    def remove(self, subject):
        self.sql("DELETE FROM issues WHERE subject = ?", subject)

    def reorder(self):
        self.sql("UPDATE queries SET sort_criteria = replace(sort_criteria, 'desc', 'asc')")

    def speak(self, language):
        self.sql("UPDATE users SET language = ? WHERE login = 'admin'", language)


@contextmanager
def serve(folder, language, subjects):
    """Starts Redmine in `language`, with one project that has an issue for each of `subjects`."""
    require(
        PACKAGE.exists(), "Redmine is missing. On Debian: .ci/programs redmine-sqlite redmine ruby-webrick"
    )
    tree, port = folder / "redmine", free_port()
    # These lead to the machine's own instance, which only root may read.
    own = shutil.ignore_patterns("instances", "database.yml", "Gemfile.lock")
    shutil.copytree(PACKAGE, tree, ignore=own)
    for config in (tree / "config", tree / "instances/default/config"):
        config.mkdir(parents=True, exist_ok=True)
        (config / "database.yml").write_text(
            f"production:\n  adapter: sqlite3\n  database: {folder / DATABASE}\n  timeout: 30000\n"
        )
    (tree / "instances/default/config/secret_key.txt").write_text("for a test")
    (tree / "Gemfile").write_text((PACKAGE / "Gemfile").read_text().replace(str(PACKAGE), str(tree)))
    (tree / "Gemfile.local").write_text("gem 'webrick'\n")
    run(on_path("bundle", "ruby-bundler"), "install", "--local", cwd=tree)
    command = ["ruby", "-C", tree, Path(__file__).with_suffix(".rb"), port, language, *subjects]
    environment = {"RAILS_ENV": "production", "RAILS_SERVE_STATIC_FILES": "1", "LC_ALL": "C.UTF-8"}
    with started(command, folder, f"http://127.0.0.1:{port}/login", **environment):
        yield Redmine(folder, f"http://127.0.0.1:{port}")


def sign_in(page, origin):
    page.goto(f"{origin}/login")
    page.locator("#username").fill("admin")
    page.locator("#password").fill(PASSWORD)
    page.locator("#login-submit").click()
    page.locator("#loggedas").wait_for()


def create_issue(me, subject, description):
    me.click("#content a.new-issue")
    me.type("#issue_subject", subject)
    me.type("#issue_description", description)
    me.click("#issue-form [name=commit]")
    me.page.locator("#flash_notice").wait_for()


def close_issue(me, subject):
    me.click(menu_button_of(me.page, subject))
    me.click(me.page.locator("#context-menu").get_by_role("link", name="Status"))
    me.click(me.page.locator("#context-menu").get_by_role("link", name="Closed"))
    me.page.locator("#flash_notice").wait_for()


def create_version(me, name):
    me.click("#tab-content-versions a.icon-add")
    me.type("#version_name", name)
    me.click("#new_version [name=commit]")
    me.page.locator("#flash_notice").wait_for()


def row_of(page, subject):
    return page.locator("tr.issue", has=page.get_by_role("link", name=subject, exact=True))


def menu_button_of(page, subject):
    return row_of(page, subject).locator("a.js-contextmenu")


def delete_issue(me, subject):
    me.click(menu_button_of(me.page, subject))
    delete_by_the_menu(me)


def delete_by_the_menu(me):
    """Redmine asks with the browser's own confirm()."""
    me.page.once("dialog", lambda dialog: dialog.accept())
    me.click("#context-menu a.icon-del")
    me.page.locator("#flash_notice").wait_for()
