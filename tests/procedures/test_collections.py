"""Collections, nested folders and a team's brand."""

import io

import docx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from procedures.services import publishing
from teams.colours import LIGHT_PAGE, readable_on
from teams.models import Team
from tests.support.builders import data_url, form, image, tickets
from tests.support.runs import Run


@pytest.fixture
def guides(editor):
    return [editor.publish(editor.imported(f"# Sign in\n1. Go ![]({data_url()})")), editor.publish()]


@pytest.fixture
def course(editor, guides):
    items = [
        {"text": "Welcome."},
        {"procedure": guides[0].pk},
        {"text": "Then:"},
        {"procedure": guides[1].pk},
    ]
    return editor.send("collections/", {"title": "First week", "items": items}).json()


def test_reading_and_following_count_toward_a_persons_progress(editor, member, course, guides):
    def progress():
        (own,) = editor.get(f"enrolments/?collection={course['id']}")["results"]
        return own["done"], own["total"], "First week" in member.portal.get("/").text

    editor.send("enrolments/", {"collection": course["id"], "member": member.member.pk})
    assert progress() == (0, 2, True)
    member.send(f"collections/{course['id']}/complete/", {"procedure": guides[0].pk})
    assert progress() == (1, 2, True)
    run = Run(member, guides[1])
    for screen, name, action in (
        (tickets(), "New ticket", "click"),
        (form(), "Subject", "input"),
        (form("Laptop"), "Save", "click"),
    ):
        run.sees(screen)
        run.does(name, action)
    run.sees(tickets("Laptop"))
    assert progress() == (2, 2, False)
    more = [*course["items"], {"procedure": editor.publish(editor.imported("1. More")).pk}]
    editor.send(f"collections/{course['id']}/", {"items": more}, "patch")
    assert progress() == (2, 3, True)


def test_a_public_link_shows_its_guides_in_use_and_no_other(editor, course, guides, client):
    Team.objects.update(allows_public_links=True)
    address = editor.send("links/", {"collection": course["id"]}).json()["url"]
    own, other = (
        f"{address}procedures/{each.pk}/" for each in (guides[0], editor.publish(editor.imported("1. No")))
    )
    picture = f"{own}steps/{guides[0].published.steps.get().key}/picture/"
    assert [client.get(each).status_code for each in (address, own, picture, other)] == [200, 200, 200, 404]
    publishing.archive(editor.member, guides[0])
    assert ("Sign in" in client.get(address).text, client.get(picture).status_code) == (False, 404)


def test_it_is_exported_as_a_whole_in_order(member, course):
    files = {
        each: member.api.get(f"/api/v1/collections/{course['id']}/export/{each}/")
        for each in ("docx", "pdf", "html", "markdown", "bundle")
    }
    assert [each.status_code for each in files.values()] == [200, 200, 200, 200, 400]
    expected = ["First week", "Welcome.", "Sign in", "Go", "Then:", "Create ticket"]
    assert [
        each.text
        for each in docx.Document(io.BytesIO(files["docx"].content)).paragraphs
        if each.text in expected
    ] == expected


def test_a_draft_a_repeat_and_an_outdated_edit_are_refused(editor, course, guides):
    path = f"collections/{course['id']}/"
    for procedures, words in (([editor.imported("1. A")], "not published"), (guides[:1] * 2, "twice")):
        items = [{"procedure": each.pk} for each in procedures]
        assert words in editor.send(path, {"items": items}, "patch").json()["detail"]
    editor.send(path, {"title": "Theirs"}, "patch")
    page = editor.portal.post(f"/{path}edit/", {"title": "Mine", "seen": course["fingerprint"]}).text
    assert ("meanwhile" in page, 'value="Mine"' in page, editor.get(path)["title"]) == (True, True, "Theirs")


def test_folders_nest_and_what_is_in_a_deleted_one_moves_up(editor, guides):
    def add(name, parent=None):
        return editor.send("folders/", {"name": name, "parent": parent}).json().get("id")

    inner = add("Leave", middle := add("People", top := add("Leave")))
    assert add("people", top) is None
    editor.send(f"procedures/{guides[0].pk}/organise/", {"folder": inner}, "patch")
    assert len(editor.get(f"procedures/?folder={top}")["results"]) == 1
    assert "into itself" in editor.send(f"folders/{top}/", {"parent": inner}, "patch").json()["detail"]
    editor.send(f"folders/{middle}/", method="delete")
    assert editor.get(f"folders/{inner}/")["parent"] == top
    editor.send(f"folders/{top}/", method="delete")
    assert editor.get(f"folders/{inner}/")["parent"] is None


def test_a_logo_and_a_readable_colour_reach_public_pages_and_exports(owner, guides, client):
    def save(content):
        return owner.portal.post(
            "/settings/brand/", {"colour": "#FFEE00", "logo": SimpleUploadedFile("logo.png", content)}
        )

    assert "logo.png: The image is damaged" in save(b"words").text
    save(image())
    Team.objects.update(allows_public_links=True)
    address, dark = (
        owner.send("links/", {"procedure": guides[0].pk}).json()["url"],
        readable_on("#ffee00", LIGHT_PAGE),
    )
    exported = owner.api.get(f"/api/v1/procedures/{guides[0].pk}/export/html/").text
    assert all('alt="Logo"' in each for each in (client.get(address).text, exported))
    assert all(dark in each for each in (client.get(f"{address}brand.css").text, exported))
    assert (max(bytes.fromhex(dark[1:])) < 128, readable_on("#003366", LIGHT_PAGE)) == (True, "#003366")
