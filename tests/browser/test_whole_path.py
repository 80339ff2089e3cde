"""From an empty server to a colleague who has been guided through a task in a stock Django admin."""

import re
import sqlite3
import sys
import zipfile
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support import django_admin
from tests.support.person import Person, launch, snap
from tests.support.processes import Process, answers, free_port
from tests.support.server import deployed

PASSWORD = "a long walk by the sea"
RECORDED_PASSWORD = "Recorded-9f3-secret"


@pytest.fixture
def admin(tmp_path):
    port = free_port()
    command = [sys.executable, "-P", django_admin.__file__, port, tmp_path / "admin.sqlite3"]
    with Process(command, tmp_path / "admin.log") as process:
        process.wait_until(lambda: answers(f"http://127.0.0.1:{port}/admin/"))
        yield f"http://127.0.0.1:{port}/admin/"


@pytest.mark.parametrize("mode", ["embedded", "scaled"])
def test_a_task_is_recorded_published_and_guided(mode, playwright, stack, admin, tmp_path):
    server = stack.enter_context(deployed(tmp_path, mode))
    extension = tmp_path / "extension"
    with launch(playwright, tmp_path / "owner") as context:
        create_the_team(context.pages[0], re.search(r"one-time link: (\S+)", server.process.output)[1])
        invitation = invite(context.pages[0], "colleague@example.com")
        download_the_extension(context.pages[0], extension)

    with launch(playwright, tmp_path / "owner", extension) as context:
        owner = Person(context)
        owner.page.goto(f"{server.url}/extension/")
        owner.page.get_by_role("button", name="Connect the extension").click()
        expect(owner.page.get_by_text("Connected", exact=True)).to_be_visible()
        sign_in_to_admin(owner.page, admin)
        record(owner)
        portal, _ = owner.finalize()
        publish(portal)

    with launch(playwright, tmp_path / "colleague", extension) as context:
        colleague = Person(context)
        sign_in_to_admin(colleague.page, admin)
        be_guided(colleague, invitation)

    with closing(sqlite3.connect(tmp_path / "admin.sqlite3")) as database:
        memberships = database.execute(
            "SELECT username, name FROM auth_user_groups"
            " JOIN auth_user ON auth_user.id = user_id JOIN auth_group ON auth_group.id = group_id"
        ).fetchall()
    assert sorted(memberships) == [("first.hire", "Helpdesk"), ("second.hire", "Billing")]
    for stored in filter(lambda path: path.is_file(), server.data.rglob("*")):
        assert RECORDED_PASSWORD.encode() not in stored.read_bytes()


def create_the_team(page, link):
    page.goto(link)
    page.get_by_label("Team name").fill("Support")
    page.get_by_label("Your name").fill("The Owner")
    page.get_by_label("E-mail address").fill("owner@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    snap(page, "setup")
    page.get_by_role("button", name="Create the team").click()
    expect(page.get_by_role("heading", name="No procedures yet")).to_be_visible()
    snap(page, "empty-library")


def invite(page, email):
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("E-mail address").fill(email)
    page.get_by_role("button", name="Invite").click()
    link = page.locator("input[readonly]").input_value()
    snap(page, "people")
    return link


def download_the_extension(page, folder):
    page.locator(".account summary").click()
    page.get_by_role("link", name="Extension", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the extension").click()
    snap(page, "extension")
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(folder)


def sign_in_to_admin(page, admin):
    page.goto(admin)
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill("admin")
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url(admin)


def record(owner):
    page = owner.page
    owner.start_recording()
    owner.click(page.get_by_role("link", name="Users", exact=True))
    owner.click(page.get_by_role("link", name="Add user"))
    owner.type(page.locator("#id_username"), "first.hire")
    owner.type(page.locator("#id_password1"), RECORDED_PASSWORD)
    owner.type(page.locator("#id_password2"), RECORDED_PASSWORD)
    owner.click(page.get_by_role("button", name="Save", exact=True))
    owner.click(page.locator("#id_groups_from").get_by_role("option", name="Helpdesk"))
    owner.click(page.locator("#id_groups_add"))
    owner.click(page.get_by_role("button", name="Save", exact=True))
    expect(page.get_by_text("was changed successfully")).to_be_visible()
    expect(owner.panel.get_by_role("listitem")).to_have_text(
        [
            "Click Users.",
            "Click Add user.",
            "Type first.hire into Username.",
            "Fill in Password.",
            "Fill in Password confirmation.",
            "Click Save.",
            "Choose Helpdesk in Available groups.",
            "Click Choose selected groups.",
            "Click Save.",
        ]
    )
    snap(owner.panel, "panel-recording")


def publish(portal):
    expect(portal.get_by_role("heading", name="Add user")).to_be_visible()
    snap(portal, "recording")
    portal.get_by_role("button", name="Make a procedure").click()
    portal.get_by_role("button", name="Publish").click()
    expect(portal.get_by_role("button", name="Guide me")).to_be_visible()
    expect(portal.locator(".step")).to_have_count(9)
    expect(portal.locator(".step image")).to_have_count(9)
    snap(portal, "procedure")


def be_guided(colleague, invitation):
    portal = colleague.page
    portal.goto(invitation)
    portal.get_by_label("Your name").fill("The Colleague")
    portal.get_by_label("Password").fill(PASSWORD)
    portal.get_by_label("Password").press("Enter")
    portal.get_by_role("link", name="Add user").click()
    with colleague.context.expect_page() as opened:
        portal.get_by_role("button", name="Guide me").click()
    page = colleague.page = opened.value
    shown, save = colleague.is_shown, page.get_by_role("button", name="Save", exact=True)

    colleague.click(shown(page.get_by_role("link", name="Users", exact=True), progress="Step 1 of 9"))
    add = shown(
        page.get_by_role("link", name="Add user"), progress="Step 2 of 9", instruction="Click Add user."
    )
    colleague.click(page.get_by_role("button", name="Search"))
    shown(add, progress="Step 2 of 9", hint="That was “Search”.")
    expect(portal.get_by_text("That was “Search”.")).to_be_visible()
    snap(page, "wrong-click")
    snap(portal, "run-live")
    colleague.click(add)

    colleague.type(shown(page.locator("#id_username"), progress="Step 3 of 9"), "second.hire")
    colleague.type(shown(page.locator("#id_password1"), progress="Step 4 of 9"), "Another-7c1-secret")
    colleague.type(shown(page.locator("#id_password2"), progress="Step 5 of 9"), "Another-7c1-secret")
    colleague.click(shown(save, progress="Step 6 of 9"))
    groups = shown(page.locator("#id_groups_from"), progress="Step 7 of 9")
    snap(page, "guided")
    colleague.click(groups.get_by_role("option", name="Billing"))
    colleague.click(shown(page.locator("#id_groups_add"), progress="Step 8 of 9"))
    colleague.click(shown(save, progress="Step 9 of 9"))
    colleague.sees(progress="Done", instruction="You finished Add user.")

    expect(portal.get_by_text("Completed", exact=True)).to_be_visible()
    portal.reload()
    expect(portal.get_by_text("Verified", exact=True)).to_have_count(9)
    snap(portal, "run-done")
