"""An editor sees whether a step writes, overrules that, and has the app's answers forgotten."""

import pytest
from bs4 import BeautifulSoup

from core.screen.effects import Effect, NativeDialog
from procedures.models import Procedure
from procedures.services import drafts, step_order
from procedures.services.version_diff import compare
from tests.procedures.test_admin import act, fields_of
from tests.support.builders import create_ticket

DIALOG = NativeDialog(kind="confirm", message="Create it?", accepted=True)


@pytest.fixture
def procedure(editor):
    items = create_ticket()
    items[5] = items[5].replace(
        effects=[Effect(method="POST", pattern="/api/tickets", status=201)], native_dialog=DIALOG
    )
    return editor.publish(editor.draft(items))


def path_of_save(procedure):
    return f"procedures/{procedure.pk}/steps/{procedure.published.steps.last().key}/"


def shown(editor, procedure):
    page = BeautifulSoup(editor.portal.get(f"/procedures/{procedure.pk}/edit/").text, "html.parser")
    assert "/api/tickets" not in page.text
    return [each.text for each in page.select(".access summary")]


def changes(procedure):
    procedure.refresh_from_db()
    return [note for step in compare(procedure.published, procedure.draft).steps for note in step.notes]


def test_the_editor_shows_the_answer_overrules_it_and_takes_that_back(editor, procedure):
    path = f"/{path_of_save(procedure)}access/"
    assert shown(editor, procedure) == [
        "Only reads It is a plain link.",
        "Only reads It only fills in a field.",
        "Changes data It sent data to the app.",
    ]
    editor.portal.post(path, {"access": "read"})
    assert changes(procedure) == ["An editor has marked it “Only reads”."]
    assert not editor.publish(procedure).published.steps.last().may_write
    editor.portal.post(path, {"access": ""})
    assert shown(editor, procedure)[2] == "Changes data It sent data to the app."
    assert changes(procedure) == ["It is no longer marked “Only reads”, so the evidence decides."]
    assert (
        "Undid saying whether"
        in editor.portal.post(f"/procedures/{procedure.pk}/undo/", HTTP_HX_REQUEST="true").text
    )
    assert shown(editor, procedure)[2] == "Only reads An editor has said so."


def test_only_access_can_be_written_through_the_api(editor, procedure):
    path = path_of_save(procedure)
    step = editor.send(path, {"access": "read"}, "patch").json()
    assert step["classification"] == {"access": "read", "evidence": "An editor has said so."}
    editor.send(path, {"effects": {}, "classification": None}, "patch")
    step = editor.send(path, {"access": ""}, "patch").json()
    assert step["classification"]["access"] == "write"
    assert [each["pattern"] for each in step["effects"]["requests"]] == ["/api/tickets"]
    note = step_order.add_step(editor.member, procedure, kind="note", instruction="Mind.")
    for refused, access in ((path, "unknown"), (f"procedures/{procedure.pk}/steps/{note.key}/", "write")):
        response = editor.send(refused, {"access": access}, "patch")
        assert (response.status_code, response.json()["field"]) == (400, "access")


@pytest.mark.parametrize("way", ["portal", "api", "admin"])
def test_forgetting_keeps_the_dialog_and_can_be_undone(editor, procedure, way):
    path, published = f"{path_of_save(procedure)}forget-requests/", procedure.published.steps.last()
    editor.send(f"procedures/{procedure.pk}/", {"title": "Upgraded"}, "patch")
    assert drafts.ensure_trial(editor.member, procedure).steps.last().recorded.is_observed
    if way == "admin":
        act(editor, "procedures/step", "forget_requests", published)
    elif way == "api":
        editor.send(path)
    else:
        editor.portal.post(f"/{path}")
    assert changes(procedure) == ["The app’s answers to it will be learnt from the next verified run."]
    for version in (procedure.draft, drafts.ensure_trial(editor.member, procedure)):
        step = version.steps.last()
        assert (step.recorded.requests, step.recorded.dialog, step.may_write) == (None, DIALOG, True)
    assert procedure.published.steps.last().effects == published.effects
    assert editor.send(path).status_code == 409
    editor.send(f"procedures/{procedure.pk}/undo/")
    assert procedure.draft.steps.last().effects == published.effects


def test_the_admin_shows_the_answer_and_overrules_it(editor):
    path = f"/admin/procedures/step/{editor.draft().draft.steps.first().pk}/change/"
    assert "Only reads. It is a plain link." in editor.portal.get(path).text
    assert editor.portal.post(path, fields_of(editor, path) | {"access": "write"}).status_code == 302
    assert Procedure.objects.get().draft.steps.first().may_write
