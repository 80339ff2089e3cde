"""Public links, assignments, comments, and what the activity log says of them."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from procedures.models import PublicLink
from teams.models import Activity, Team
from tests.support.builders import SAVE
from tests.support.runs import Run


@pytest.fixture
def procedure(editor):
    return editor.publish()


@pytest.fixture
def link(procedure, editor, owner):
    assert editor.send("links/", {"procedure": procedure.pk}).status_code == 403
    owner.portal.post("/settings/", {"name": "Support", "allows_public_links": "on"})
    return editor.send("links/", {"procedure": procedure.pk}).json()


def test_a_public_link_follows_the_latest_version_and_shows_nothing_else(link, procedure, editor, client):
    step = procedure.published.steps.first().key
    editor.send("comments/", {"procedure": procedure.pk, "step": step, "text": "Between us"})
    editor.send(f"procedures/{procedure.pk}/", {"title": "Second"}, "patch")
    for address in (link["url"], f"{link['url']}slides/"):
        page = client.get(address)
        assert not any(each in page.text for each in ("Second", "Between us", "editor@", str(procedure.pk)))
        assert "frame-ancestors" not in page["Content-Security-Policy"]
        assert "X-Frame-Options" not in page
    editor.publish(procedure)
    assert "Second" in client.get(link["url"]).text


@pytest.mark.parametrize("end", ["revoked", "expired", "turned off", "archived", "deleted"])
def test_a_public_link_and_its_pictures_end(link, procedure, editor, client, end):
    picture = BeautifulSoup(client.get(link["url"]).text, "html.parser").select_one(".step img")["src"]
    tag = client.get(picture)["ETag"]
    {
        "revoked": lambda: editor.send(f"links/{link['id']}/", method="delete"),
        "expired": lambda: PublicLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        "turned off": lambda: Team.objects.update(allows_public_links=False),
        "archived": lambda: editor.send(f"procedures/{procedure.pk}/archive/"),
        "deleted": lambda: editor.send(f"procedures/{procedure.pk}/", method="delete"),
    }[end]()
    for address in (link["url"], f"{link['url']}slides/", picture):
        assert client.get(address, headers={"If-None-Match": tag}).status_code == 404


def test_an_assignment_is_completed_by_a_run_or_by_its_holder(procedure, editor, owner, member):
    editor.portal.post(f"/procedures/{procedure.pk}/assignments/", {"everyone": "", "due_on": "2031-01-05"})
    (own,) = (each for each in member.get("assignments/")["results"])
    assert editor.send(f"assignments/{own['id']}/complete/").status_code == 403
    member.send(f"assignments/{own['id']}/complete/")
    Run(owner, procedure).saves_with(SAVE, colour=None)
    Run(editor, procedure).says("press", button="stop")
    rows = editor.get(f"assignments/?procedure={procedure.pk}")["results"]
    assert {each["email"].split("@")[0]: (each["way"], each["completed_version"]) for each in rows} == {
        "member": ("read", 1),
        "owner": ("run", 1),
        "editor": ("", None),
    }


def test_a_comment_stays_on_its_step_and_outlives_it(procedure, editor, member):
    step = procedure.published.steps.first().key
    member.portal.post(f"/procedures/{procedure.pk}/steps/{step}/comments/", {"text": "It has moved."})
    for change, method, place in (("move/", "post", f"#step-{step}"), ("", "delete", "section.comments")):
        editor.send(f"procedures/{procedure.pk}/steps/{step}/{change}", {"to": 2}, method)
        page = member.portal.get(editor.publish(procedure).get_absolute_url())
        assert "It has moved." in BeautifulSoup(page.text, "html.parser").select_one(place).text


def test_the_log_says_who_published_shared_exported_redacted_and_changed_access(
    link, procedure, editor, owner
):
    editor.api.get(f"/api/v1/procedures/{procedure.pk}/export/html/")
    shot = procedure.published.steps.first().screenshot_id
    editor.send(f"screenshots/{shot}/redact/", {"region": [0, 0, 9, 9], "phrases": []})
    owner.portal.post(f"/people/{editor.member.pk}/role/", {"role": "member"})
    logged = Activity.objects.exclude(user=None).exclude(words__contains="token").order_by("created_at")
    assert [(each.user.email.split("@")[0], each.kind) for each in logged] == [
        ("editor", "published"),
        ("owner", "access"),
        ("editor", "shared"),
        ("editor", "exported"),
        ("editor", "redacted"),
        ("owner", "access"),
    ]
    page = owner.portal.get("/settings/activity/?kind=shared&q=EDITOR").text
    assert ("made a public link to “Create ticket”" in page, "exported “" in page) == (True, False)
