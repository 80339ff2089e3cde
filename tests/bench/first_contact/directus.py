"""Everyday tasks in Directus, a single-page app."""

import os
from contextlib import contextmanager

import httpx

from tests.bench.chores.tasks import Database, type_over
from tests.bench.faults.tasks import SqliteApp
from tests.bench.first_contact.mediawiki import PASSWORD, PICTURES, draw_pictures
from tests.bench.first_contact.redmine import ISSUE as JOB
from tests.bench.first_contact.redmine import NOTE, TITLE
from tests.bench.first_contact.request_tracker import SOUGHT
from tests.bench.first_contact.trials import Task
from tests.support.apps import installed, started
from tests.support.processes import free_port, on_path, run

PACKAGE, EMAIL, JOBS = "directus@11.3.5", "owner@example.com", "/admin/content/jobs"
QUERIES = {
    "job": "SELECT title, note, stage FROM jobs",
    "file": "SELECT filename_download FROM directus_files",
    "folder": "SELECT name FROM directus_folders",
    "user": "SELECT first_name, last_name FROM directus_users",
    "project": "SELECT id, project_name FROM directus_settings",
}
STAGES = {"choices": [{"text": each, "value": each} for each in ("Planned", "Started", "Finished")]}
FIELDS = [
    {"field": "id", "type": "integer", "meta": {"hidden": True}}
    | {"schema": {"is_primary_key": True, "has_auto_increment": True}},
    {"field": "title", "type": "string", "meta": {"interface": "input"}},
    {"field": "note", "type": "text", "meta": {"interface": "input-multiline"}},
    {"field": "stage", "type": "string", "meta": {"interface": "select-dropdown", "options": STAGES}},
]


def action(me, icon):
    return me.page.locator(".header-bar .actions .button", has=me.page.locator(f"[data-icon={icon}]"))


def field(me, name):
    return me.page.locator(f".v-form [data-field={name}], .v-form [field={name}]").locator(
        "xpath=descendant-or-self::*[self::input or self::textarea]"
    )


def row_of(me, job):
    return me.page.locator("tbody tr", has=me.page.get_by_text(job, exact=True))


def store(me, button):
    with me.page.expect_response(lambda each: each.request.method != "GET" and "presets" not in each.url):
        me.click(button)


def create_job(me, title, note):
    me.click(action(me, "add"))
    me.type(field(me, "title"), title)
    me.type(field(me, "note"), note)
    store(me, action(me, "check"))


def find_and_edit(me, job, note):
    me.click(".search-input .icon-search")
    me.see_selector(".search-input > input")
    me.type(".search-input > input", job)
    row_of(me, "Renew the lease early").wait_for(state="hidden")
    me.click(row_of(me, job).locator("td", has_text=job))
    me.type(field(me, "note"), note)
    store(me, action(me, "check"))


def set_stage(me, job, stage):
    me.click(row_of(me, job).locator("td", has_text=job))
    me.click(".v-form .v-select .v-input")
    me.click(me.page.locator(".v-menu-content .v-list-item", has_text=stage))
    store(me, action(me, "check"))


def delete_job(me, job):
    me.click(row_of(me, job).locator(".v-checkbox"))
    me.click(action(me, "delete"))
    store(me, me.page.locator(".v-card-actions .button").last)


def upload_file(me, picture):
    me.click(".module-bar a[href='/admin/files']")
    me.click(action(me, "add"))
    with me.page.expect_response(lambda each: each.request.method == "POST" and "/files" in each.url):
        me.upload(me.page.locator(".v-upload .actions .button").first, picture)


def create_folder(me, title):
    me.click(".module-bar a[href='/admin/files']")
    me.click(action(me, "create_new_folder"))
    me.type(".v-card input", title)
    store(me, me.page.locator(".v-card-actions .button").last)


def create_user(me, first, last):
    me.click(".module-bar .modules a[href='/admin/users']")
    me.click(action(me, "add"))
    me.type(field(me, "first_name"), first)
    me.type(field(me, "last_name"), last)
    store(me, action(me, "check"))


def rename_project(me, title):
    me.click(".module-bar a[href='/admin/settings']")
    me.click(me.page.locator("a[href='/admin/settings/project']"))
    type_over(me, field(me, "project_name"), title)
    store(me, action(me, "check"))


class Directus(SqliteApp):
    name, other_language, database = "directus", "it-IT", Database("data.sqlite3", QUERIES)
    tasks = [
        Task(
            create_job,
            JOBS,
            lambda title, note: {f"job {title}": {"note": note}},
            {"title": TITLE, "note": NOTE},
        ),
        Task(
            find_and_edit,
            JOBS,
            lambda job, note: {f"job {job}": {"note": note}},
            {"job": SOUGHT, "note": NOTE},
        ),
        Task(
            set_stage,
            JOBS,
            lambda job, stage: {f"job {job}": {"stage": stage}},
            {"job": JOB, "stage": ("Started", "Finished")},
        ),
        Task(delete_job, JOBS, lambda job: {f"job {job}": None}, {"job": JOB}),
        Task(upload_file, JOBS, lambda picture: {f"file {picture.name}": {}}, {"picture": PICTURES}),
        Task(create_folder, JOBS, lambda title: {f"folder {title}": {}}, {"title": TITLE}),
        Task(
            create_user,
            JOBS,
            lambda first, last: {f"user {first}": {"last_name": last}},
            {"first": ("Dina", "Edda"), "last": ("Evans", "Frost")},
        ),
        Task(rename_project, JOBS, lambda title: {"project 1": {"project_name": title}}, {"title": TITLE}),
    ]

    @contextmanager
    def serve(self):
        home = installed(
            PACKAGE,
            lambda into: run(on_path("npm", "npm"), "install", "--prefix", into, PACKAGE, timeout=1800),
        )
        # The package's own command asks a registry for updates first.
        directus, port = ["node", home / "node_modules/@directus/api/dist/cli/run.js"], free_port()
        url, own = f"http://127.0.0.1:{port}", {"HOST": "127.0.0.1", "PORT": str(port), "TELEMETRY": "false"}
        own |= {"DB_CLIENT": "sqlite3", "DB_FILENAME": str(self.folder / self.database.file)}
        own |= {"SECRET": PASSWORD, "ADMIN_EMAIL": EMAIL, "ADMIN_PASSWORD": PASSWORD}
        own |= {"PRESSURE_LIMITER_ENABLED": "false"}
        for name in ("uploads", "extensions"):
            (self.folder / name).mkdir()
        (self.folder / "package.json").write_text("{}")
        run(*directus, "bootstrap", cwd=self.folder, env=os.environ | own)
        draw_pictures()
        with started([*directus, "start"], self.folder, f"{url}/server/ping", **own):
            self._seed(url)
            yield url

    def _seed(self, url):
        with httpx.Client(base_url=url, timeout=60) as api:
            login = api.post("/auth/login", json={"email": EMAIL, "password": PASSWORD}).json()["data"]
            api.headers["Authorization"] = f"Bearer {login['access_token']}"
            collection = {"collection": "jobs", "meta": {}, "schema": {}, "fields": FIELDS}
            api.post("/collections", json=collection).raise_for_status()
            api.post("/items/jobs", json=[{"title": each} for each in self.records]).raise_for_status()
            api.patch("/settings", json={"project_name": "Office"}).raise_for_status()

    def sign_in(self, page, origin):
        page.goto(f"{origin}/admin/login")
        page.locator("[type=email]").fill(EMAIL)
        page.locator("[type=password]").fill(PASSWORD)
        page.locator("[type=submit]").click()
        page.locator("tbody tr").first.wait_for()

    def speak(self, language, context):
        value = "en-US" if language == "en" else language
        self.database.write(self.folder, "UPDATE directus_users SET language = ?", value)
