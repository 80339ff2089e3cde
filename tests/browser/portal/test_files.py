"""A task is recorded in the Django admin, and other programs perform its exports."""

import json
import runpy
import sqlite3
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

from tests.support.apps import PASSWORD, django_admin
from tests.support.person import chromium, snap
from tests.support.processes import on_path, run
from tests.support.stage import Stage


def test_a_flows_test_chooses_in_a_list_that_no_selector_calls_one(desk, person):
    steps = [
        {"type": "change", "selectors": [[f"#{name}"]], "value": value}
        for name, value in (("plan", "plan_2"), ("company", "Acme"))
    ]
    file = ("flow.json", json.dumps({"title": "Plan", "steps": steps}))
    (flow,) = desk.api.request("POST", "procedures/import/", files={"files": file}).json()
    script = {}
    exec(desk.api.request("GET", f"procedures/{flow['id']}/export/playwright/").text, script)
    page = person.context.new_page()
    page.set_content("<select id=plan><option>Free<option value=plan_2>Team</select><input id=company>")
    script["test_plan"](page)
    assert [page.input_value(each) for each in ("#plan", "#company")] == ["plan_2", "Acme"]


def test_puppeteer_and_playwright_perform_the_exports(desk, person, tmp_path, monkeypatch):
    def groups():
        query = (
            "SELECT name, COUNT() FROM auth_group g JOIN auth_group_permissions ON group_id = g.id GROUP BY 1"
        )
        with closing(sqlite3.connect(tmp_path / "admin.sqlite3")) as database:
            return dict(database.execute(query))

    def download(name, to):
        portal.reload()
        portal.get_by_role("button", name="Export").click()
        snap(portal, "export-menu")
        with portal.expect_download() as saved:
            portal.get_by_role("link", name=name).click()
        saved.value.save_as(tmp_path / to)
        return tmp_path / to

    with django_admin(tmp_path) as url:
        stage, portal = Stage(desk, person, None), person.page
        portal.goto(url)
        portal.locator("#id_username").fill("admin")
        portal.locator("#id_password").fill(PASSWORD)
        portal.get_by_role("button", name="Log in").click()
        portal.wait_for_url(url)
        me = stage.begin(url)
        me.click(".model-group .addlink")
        me.type("#id_name", "Auditors")
        me.click(me.page.get_by_role("option", name="Can view log entry"))
        me.click("#id_permissions_add")
        me.click("Save")
        me.see("was added successfully")
        person.glance()
        stage.finish()
        procedure = desk.api.publish(*stage.workflows)
        portal.goto(f"{desk.server.url}/procedures/{procedure['id']}/")
        portal.bring_to_front()

        flow = download("Chrome Recorder flow", "flow.json")
        flow.write_text(flow.read_text().replace("Auditors", "Puppeteers"))
        cookies = [
            {key: each[key] for key in ("name", "value", "domain")} for each in person.context.cookies(url)
        ]
        run(
            on_path("node", "nodejs"),
            Path(__file__).with_name("replay.mjs"),
            chromium(),
            flow,
            json.dumps(cookies),
        )

        monkeypatch.setenv("INPUT_NAME", "Playwrights")
        runpy.run_path(str(download("Playwright test", "script.py")))["test_add_group"](me.page)
        assert groups() == {"Auditors": 1, "Puppeteers": 1, "Playwrights": 1}

    portal.bring_to_front()
    files = [download("Word", "guide.docx"), flow]
    portal.goto(f"{desk.server.url}/procedures/")
    portal.get_by_role("link", name="Import").click()
    portal.get_by_label("Files").set_input_files(files)
    portal.get_by_role("button", name="Import").click()
    portal.get_by_role("button", name="Import these 2 guides").click()
    expect(portal.get_by_role("heading", name="Imported 2 procedures")).to_be_visible()
    snap(portal, "imported")
