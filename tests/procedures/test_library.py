"""Folders, tags, reviews, the archive, the trash and the home page."""

import pytest

from core.errors import Refusal
from teams.models import Team
from tests.support.builders import SAVE
from tests.support.runs import Run
from tests.support.teams import Colleague, work


def titles(person, query=""):
    return [each["title"] for each in person.get(f"procedures/?{query}")["results"]]


@pytest.fixture
def procedure(editor):
    return editor.publish()


def test_each_filter_narrows_the_list(procedure, editor, owner, member):
    other = owner.publish(owner.imported("# Refund\n1. Pay.\n"))
    folder = editor.send("folders/", {"name": "Desk"}).json()["id"]
    assert editor.send("folders/", {"name": " desk "}).status_code == 409
    editor.send(
        f"procedures/{procedure.pk}/organise/", {"folder": folder, "tags": ["#Daily; Tier 1"]}, "patch"
    )
    member.send(f"procedures/{procedure.pk}/favourite/", method="put")
    Run(member, procedure).saves_with(SAVE, colour=None)
    queries = [f"folder={folder}", "tag=DAILY", "tag=tier 1", f"site={procedure.site_id}", "health=verified"]
    for query in (*queries, "owner=editor@support.example", "favourite=true", "q=daily"):
        assert titles(member, query) == ["Create ticket"], query
        page = member.portal.get(f"/procedures/?{query}").text
        assert ("Create ticket" in page, other.current.title in page) == (True, False)
    assert (titles(member, "health=unverified"), titles(editor, "favourite=true")) == (["Refund"], [])
    editor.send(f"folders/{folder}/", method="delete")
    assert len(titles(member)) == 2


def test_an_archived_procedure_is_read_by_its_link_but_not_listed_or_run(procedure, editor, member):
    editor.send(f"procedures/{procedure.pk}/archive/")
    assert (titles(member), titles(member, "state=archived")) == ([], ["Create ticket"])
    assert "was archived" in member.portal.get(procedure.get_absolute_url()).text
    with pytest.raises(Refusal, match="archived"):
        Run(member, procedure)
    editor.send(f"procedures/{procedure.pk}/unarchive/")
    assert titles(member, "q=subject") == ["Create ticket"]


def test_what_is_in_the_trash_is_hidden_and_comes_back_whole(procedure, editor):
    recording = procedure.source.sources.get().recording
    for kind, row in (("procedures", procedure), ("recordings", recording)):
        path = f"{kind}/{row.pk}/"
        before = editor.get(path)
        assert editor.send(f"{path}purge/").status_code == 404
        editor.send(path, method="delete")
        work()
        assert editor.portal.get(row.get_absolute_url()).status_code == 404
        assert editor.get(f"{kind}/")["results"] == []
        assert [each["id"] for each in editor.get(f"{kind}/trash/")["results"]] == [before["id"]]
        assert editor.portal.post(f"/trash/{path}restore/").url == row.get_absolute_url()
        work()
        assert editor.get(path) | {"updated_at": None} == before | {"updated_at": None}
    assert len(editor.get("workflows/")["results"]) == 1


def test_a_mandatory_review_is_by_someone_else_and_of_the_draft_as_it_is(editor, owner):
    Team.objects.update(requires_review=True)
    path = f"procedures/{editor.draft().pk}/"
    assert "has to approve" in editor.send(f"{path}publish/").json()["detail"]
    editor.send(f"{path}review/", {"note": "Ready?"})
    assert editor.send(f"{path}verdict/", {"is_approved": True}).status_code == 403
    assert owner.send(f"{path}verdict/", {"is_approved": False}).json()["field"] == "answer"
    assert titles(owner, "state=review") == ["Create ticket"]
    assert owner.send(f"{path}verdict/", {"is_approved": True}).json()["review"]["allows_publishing"]
    editor.send(path, {"title": "Slipped in"}, "patch")
    assert editor.send(f"{path}publish/").status_code == 409
    editor.send(f"{path}undo/")
    assert editor.send(f"{path}publish/").json()["version"] == 1


def test_the_home_page_shows_each_person_what_needs_them(procedure, editor, owner, member):
    step, reviewer = procedure.published.steps.first().key, Colleague("editor", name="kim")
    owner.send("assignments/", {"procedure": procedure.pk, "member": member.member.pk})
    comment = member.send("comments/", {"procedure": procedure.pk, "step": step, "text": "Which button?"})
    member.send("requests/", {"question": "How do I refund?"})
    editor.send(f"procedures/{procedure.pk}/", {"title": "Next title"}, "patch")
    editor.send(f"procedures/{procedure.pk}/review/", {"reviewer": reviewer.member.pk})

    def needs(person):
        page = person.portal.get("/").text
        return [each for each in ("Assigned", "Which button?", "refund", "Next title") if each in page]

    assert needs(member) == ["Assigned"]
    assert needs(editor) == ["Which button?", "refund"]
    assert needs(reviewer) == ["refund", "Next title"]
    editor.send(f"comments/{comment.json()['id']}/resolve/")
    assert needs(editor) == ["refund"]


def test_many_procedures_are_published_moved_and_tagged_at_once(procedure, editor):
    chosen = {"procedures": [procedure.pk, editor.imported("# Refund\n1. Pay.\n").pk]}
    page = editor.portal.post("/procedures/bulk/", chosen | {"action": "publish"}, follow=True).text
    assert "Published 1 of 2. “Create ticket”: There are no changes" in page
    for action, name in (("file", "Änderungen"), ("tag", "daily"), ("file", "änderungen")):
        editor.portal.post("/procedures/bulk/", chosen | {"action": action, "name": name})
    (folder,) = editor.get("folders/")["results"]
    assert len(titles(editor, f"state=published&tag=daily&folder={folder['id']}")) == 2


def test_the_archive_and_the_trash_hide_no_loop_and_no_gap(procedure, editor):
    outer = editor.imported("# Outer\n1. Pay.\n")
    ours, theirs = f"procedures/{outer.pk}/", f"procedures/{procedure.pk}/"
    editor.send(f"{ours}steps/", {"kind": "procedure", "included": procedure.pk})
    for path in (f"{ours}publish/", f"{ours}archive/", f"{theirs}archive/", f"{ours}unarchive/"):
        assert editor.send(path).status_code == 200
    assert (
        "include itself" in editor.send(f"{theirs}steps/", {"kind": "procedure", "included": outer.pk}).text
    )
    assert "no longer in use" in editor.portal.get(f"/{ours}").text
    editor.send(ours, {"title": "Later"}, "patch")
    assert "archived or deleted" in editor.send(f"{ours}publish/").text


def test_nobody_approves_their_own_words(editor, owner):
    Team.objects.update(requires_review=True)
    path, yes = f"procedures/{editor.draft().pk}/", {"is_approved": True}
    editor.send(f"{path}review/")
    owner.send(path, {"title": "Rewritten by the reviewer"}, "patch")
    editor.send(path, {"description": "A later touch"}, "patch")
    assert [each.send(f"{path}verdict/", yes).status_code for each in (owner, editor)] == [403, 403]
    owner.send(f"{path}review/")
    assert editor.send(f"{path}verdict/", yes).status_code == 403
    third = Colleague("editor", name="third")
    editor.send(f"{path}review/")
    assert owner.send(f"{path}verdict/", yes).status_code == 403
    third.member.delete()
    editor.send(f"{path}review/")
    assert owner.send(f"{path}verdict/", yes).json()["review"]["allows_publishing"]
