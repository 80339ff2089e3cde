"""A task is recorded in each app, and then done again under guidance with other values."""

import pytest
import requests
from playwright.sync_api import expect

from tests.support.apps import PASSWORD, sign_in_to_wagtail
from tests.support.person import snap
from tests.support.stage import Stage


@pytest.fixture
def stage(desk, person):
    return Stage(desk, person, port=None)


def record(stage, url, ready, task):
    me = stage.begin(url)
    me.page.locator(ready).first.wait_for()
    task(me)
    me.person.glance()
    stage.finish()
    print(
        "",
        *(f"{row['summary']} {'' if row['screenshot'] else '(no screenshot)'}" for row in stage.rows),
        sep="\n",
    )


def guide(stage, task, name):
    try:
        print(stage.guide(task))
    finally:
        snap(stage.person.page, name)


def test_publishing_a_page_in_wagtail(stage, wagtail):
    def task(me, title):
        page = me.page
        me.click(page.get_by_role("button", name="Pages", exact=True))
        me.click(page.get_by_role("dialog").get_by_role("link", name="Home", exact=True))
        me.click(page.get_by_role("link", name="Add child page").first)
        me.type("#id_title", title)
        me.click(page.get_by_role("button", name="More actions"))
        me.click(page.get_by_role("button", name="Publish", exact=True))
        page.locator(".messages .success").wait_for()

    sign_in_to_wagtail(stage.person.page, wagtail)
    record(stage, wagtail, "h1", lambda me: task(me, "Opening hours"))
    guide(stage, lambda me: task(me, "Contact"), "wagtail")
    assert "Contact" in requests.get(wagtail.replace("admin/", "contact/")).text


def test_running_a_cell_in_jupyter_notebook(stage, notebook):
    def task(me, code, result):
        me.click(me.page.get_by_role("menuitem", name="New", exact=True))
        with me.page.expect_popup() as opened:
            me.click(me.page.get_by_role("menuitem", name="Python 3"))
        page = me.person.page = opened.value
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(
            state="attached", timeout=90_000
        )
        me.type(page.locator(".jp-Cell .cm-content").first, code)
        me.press("Shift+Enter")
        expect(page.locator(".jp-OutputArea-output")).to_have_text(result)

    stage.person.page.goto(f"{notebook}?token={PASSWORD}")
    record(stage, notebook, ".jp-DirListing", lambda me: task(me, "6 * 7", "42"))
    guide(stage, lambda me: task(me, "2 + 3", "5"), "notebook")


def test_adding_a_node_in_node_red(stage, node_red):
    def task(me, name):
        page = me.page
        me.drag(page.locator(".red-ui-palette-node[data-palette-type=inject]"), "#red-ui-workspace-chart")
        node = page.locator(".red-ui-flow-node-group").last
        me.click(node, click_count=2)
        me.type("#node-input-name", name)
        me.click("Done")
        me.click("#red-ui-header-button-deploy")
        me.see("Successfully deployed")

    def names():
        return [node["name"] for node in requests.get(f"{node_red}flows").json() if node["type"] == "inject"]

    record(stage, node_red, ".red-ui-palette-node", lambda me: task(me, "Morning"))
    assert names() == ["Morning"]
    requests.post(f"{node_red}flows", json=[]).raise_for_status()
    guide(stage, lambda me: task(me, "Evening"), "node-red")
    assert names() == ["Evening"]
