"""One task, done three times in the Django admin, becomes one procedure that works on any user."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import apps
from tests.support.person import snap
from tests.support.stage import Actor, Stage
from tests.training.pages import sign_in


@pytest.fixture
def admin(person, tmp_path):
    with apps.django_admin(tmp_path, seed=Path(__file__).with_name("colleagues.py")) as url:
        person.page.goto(url)
        sign_in(person.page, url)
        yield url


def names_in(folder):
    with closing(sqlite3.connect(folder / "admin.sqlite3")) as database:
        rows = database.execute("SELECT username, first_name, last_name, is_staff FROM auth_user")
        return {username: tuple(rest) for username, *rest in rows}


def link(me, name):
    return me.page.locator("#result_list").get_by_role("link", name=name, exact=True)


def fill_in_names(me, first, last, is_staff=False):
    me.type("#id_first_name", first)
    me.type("#id_last_name", last)
    if is_staff:
        me.click("#id_is_staff")


def save(me):
    me.person.click(me.find("Save"))
    me.see("was changed successfully")
    me.person.glance()


def name_a_user(me, username, *names):
    me.click(me.page.locator("tr.model-user th a"))
    me.click(link(me, username))
    fill_in_names(me, *names)
    save(me)


def test_three_performances_give_one_procedure_for_a_record_never_recorded(desk, person, admin, tmp_path):
    stage = Stage(desk, person, port=None)
    me = stage.begin(admin)
    name_a_user(me, "ada", "Ada", "Okafor")
    person.finalize()[0].close()
    name_a_user(me := stage.begin(admin), "bruno", "Bruno", "Silva", True)
    name_a_user(me, "chloe", "Chloé", "Martin")
    portal, recording = person.finalize()

    (workflow,) = desk.api.workflows_of(recording, alone=False)
    assert (workflow["count"], [len(step["events"]) for step in workflow["steps"]]) == (3, [3, 3, 3, 3, 1, 3])
    assert [slot["label"] for slot in workflow["inputs"]] == ["User", "First name", "Last name"]
    assert [(step["action"], step["role"]) for step in workflow["steps"]] == [
        ("Click “Users”.", "usual"),
        ("Click the row for {user}.", "usual"),
        ("Fill in “First name”.", "usual"),
        ("Fill in “Last name”.", "usual"),
        ("Tick “Staff status”.", "optional"),
        ("Click “Save”.", "usual"),
    ]
    portal.get_by_role("navigation", name="Main").get_by_role("link", name="Recordings").click()
    portal.get_by_role("link", name="Discover").click()
    task = portal.locator(".task", has=portal.locator(f"a[href*='{workflow['id']}']"))
    task.get_by_text("Process map").click()
    expect(task.get_by_text("Optional · 1 of 3 times")).to_be_visible()
    snap(portal, "discover")
    task.get_by_role("link", name=workflow["name"]).click()
    snap(portal, "workflow", full_page=True)
    portal.get_by_role("button", name="Publish as a procedure").click()
    expect(portal.get_by_text("Published version 1.")).to_be_visible()
    snap(portal, "procedure-with-inputs")
    procedure = portal.url

    def guided(**inputs):
        portal.goto(procedure)
        for label, value in inputs.items():
            portal.get_by_role("textbox", name=label).fill(value)
        with person.context.expect_page() as opened:
            portal.get_by_role("button", name="Guide me").click()
        person.page = opened.value
        portal.wait_for_url("**/runs/*/")
        stage.run = portal.url.split("/")[-2]
        me = Actor(person, is_guided=True)
        me.click(me.page.locator("tr.model-user th a"))
        return me

    # With no inputs, the person picks the user, and leaves the optional step out by going on.
    me = guided()
    person.sees(instruction="Click the row for your user.")
    person.wait_for(lambda: person.overlay().ring)
    snap(me.page, "any-row")
    person.click(link(me, "dmitri"))
    fill_in_names(me, "Dmitri", "Ivanov")
    person.is_shown(me.find("#id_is_staff"), progress="Optional")
    snap(me.page, "optional-step")
    save(me)
    assert stage.expect_completion() == [*["verified"] * 4, "omitted", "verified"]

    me = guided(**{"User": "elif", "First name": "Elif"})
    me.click(link(me, "elif"))
    person.is_shown(me.find("#id_first_name"))
    snap(me.page, "given-input")
    fill_in_names(me, "Elif", "Demir", True)
    me.click("Save")
    assert stage.expect_completion() == ["verified"] * 6
    names = names_in(tmp_path)
    assert (names["dmitri"], names["elif"]) == (("Dmitri", "Ivanov", 0), ("Elif", "Demir", 1))
    assert not desk.api.rows(f"repairs/?procedure={procedure.split('/')[-2]}")

    portal.goto(f"{desk.server.url}/recordings/{recording}/timeline/")
    snap(portal, "timeline")
    portal.get_by_role("button", name="Split before: Click “Save”.").last.click()
    expect(portal.locator(".stretch")).to_have_count(3)
    portal.get_by_role("button", name="Join with the task before").last.click()
    expect(portal.locator(".stretch")).to_have_count(2)


def test_a_task_recorded_on_one_record_is_guided_on_whichever_is_open(desk, person, admin, tmp_path):
    stage = Stage(desk, person, port=None)
    me = stage.begin(f"{admin}auth/user/2/change/")
    fill_in_names(me, "Ada", "Okafor")
    save(me)
    stage.finish()
    procedure = desk.api.publish(stage.workflows[0])

    person.page.goto(f"{admin}auth/user/7/change/")
    person.page.bring_to_front()
    asking = "(message) => chrome.runtime.sendMessage({from: 'panel', message})"
    stage.run = person.panel.evaluate(asking, {"kind": "guide", "procedure": procedure["id"]})["value"].split(
        "/"
    )[-2]
    me = Actor(person, is_guided=True)
    fill_in_names(me, "Farid", "Haddad")
    me.click("Save")
    assert stage.expect_completion() == ["verified"] * 3
    names = names_in(tmp_path)
    assert (names["ada"], names["farid"]) == (("Ada", "Okafor", 0), ("Farid", "Haddad", 0))
