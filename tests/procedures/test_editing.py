import json

import pytest

from procedures.models import Procedure
from tests.support.builders import control, create_ticket, did, page
from tests.support.customers import SAVE

MARKUP = '<img src=x onerror="alert(1)"> {{ 7 }}'


def instructions(version):
    return [step.instruction for step in version.steps.all()]


def test_a_workflow_becomes_one_procedure_with_plain_instructions(editor):
    procedure = editor.draft()
    assert (
        editor.portal.post(f"/workflows/{procedure.source_id}/procedure/").url == procedure.get_absolute_url()
    )
    assert instructions(Procedure.objects.get().draft) == [
        "Click “New ticket”.",
        "Fill in “Subject”.",
        "Click “Save”.",
    ]
    assert procedure.draft.steps.all()[1].example == "Printer on fire"
    assert procedure.site.origins == ["https://desk.example"]


def test_members_see_a_procedure_once_it_is_published_and_never_its_draft(editor, member):
    procedure = editor.draft()
    assert member.portal.get(procedure.get_absolute_url()).status_code == 404
    editor.publish(procedure)
    editor.send(f"procedures/{procedure.pk}/", {"title": "Not ready"}, "patch")
    assert member.get(f"procedures/{procedure.pk}/")["draft"] is None
    page = member.portal.get(procedure.get_absolute_url()).text
    assert "Create ticket" in page
    assert "Not ready" not in page


def test_editing_makes_a_new_version_and_steps_keep_their_ids(editor):
    procedure = editor.publish()
    first = procedure.published
    keys = [step.key for step in first.steps.all()]
    editor.portal.post(f"/procedures/{procedure.pk}/steps/{keys[2]}/", {"instruction": "Save it."})
    editor.portal.post(f"/procedures/{procedure.pk}/steps/{keys[1]}/delete/")
    second = editor.publish(procedure).published
    assert (second.number, instructions(second)) == (2, ["Click “New ticket”.", "Save it."])
    assert [(step.position, step.key) for step in second.steps.all()] == [(0, keys[0]), (1, keys[2])]
    assert instructions(first) == ["Click “New ticket”.", "Fill in “Subject”.", "Click “Save”."]


def test_the_last_step_cannot_be_deleted(editor):
    procedure = editor.draft()
    deleting = [f"procedures/{procedure.pk}/steps/{step.key}/" for step in procedure.draft.steps.all()]
    assert [editor.send(path, method="delete").status_code for path in deleting] == [204, 204, 409]


def test_checks_are_added_and_removed_in_the_portal(editor):
    procedure = editor.draft()
    step = procedure.draft.steps.first()
    checks = f"/procedures/{procedure.pk}/steps/{step.key}/checks/"
    editor.portal.post(checks, {"when": "success_conditions", "phrase": "text_shown", "text": "Hello *"})
    editor.portal.post(f"{checks}remove/", {"condition": json.dumps(step.success_conditions[0])})
    step.refresh_from_db()
    assert step.success_conditions == [{"kind": "text_shown", "pattern": "Hello *"}]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"instruction": " "}, "instruction"),
        ({"instruction": "x" * 10_001}, "instruction"),
        ({"success_conditions": [{"kind": "luck"}]}, "success_conditions[0]"),
        ({"preconditions": {"kind": "page_changed"}}, "preconditions"),
    ],
)
def test_a_bad_edit_names_its_field_and_leaves_no_draft(editor, change, field):
    procedure = editor.publish()
    response = editor.send(
        f"procedures/{procedure.pk}/steps/{procedure.published.steps.first().key}/", change, "patch"
    )
    assert (response.status_code, response.json()["field"]) == (400, field)
    assert Procedure.objects.get().draft is None


def test_the_admin_edits_a_draft_and_never_a_published_step(editor):
    procedure = editor.draft()
    step = procedure.draft.steps.first()
    path, change = (
        f"/admin/procedures/step/{step.pk}/change/",
        {"instruction": "Begin.", "preconditions": "[]"},
    )
    assert "luck" in editor.portal.post(path, change | {"success_conditions": '[{"kind": "luck"}]'}).text
    assert editor.portal.post(path, change).status_code == 302
    editor.portal.post(
        "/admin/procedures/procedure/", {"action": "publish", "_selected_action": procedure.pk}
    )
    assert editor.portal.post(path, change | {"instruction": "Too late."}).status_code == 403
    assert instructions(Procedure.objects.get().published)[0] == "Begin."


def test_text_from_a_page_stays_text(editor):
    procedure = editor.draft(create_ticket(MARKUP))
    editor.send(f"procedures/{procedure.pk}/", {"title": MARKUP, "description": MARKUP}, "patch")
    pages = ["/procedures/", procedure.get_absolute_url(), f"/procedures/{procedure.pk}/edit/"]
    recording = procedure.source.sources.get().recording.get_absolute_url()
    editor.send(f"workflows/{procedure.source_id}/", {"name": MARKUP}, "patch")
    pages += [
        "/discover/",
        "/recordings/",
        procedure.source.get_absolute_url(),
        recording,
        f"{recording}timeline/",
    ]
    for path in pages:
        page = editor.portal.get(path).text
        assert "&lt;img src=x" in page
        assert "<img src=x" not in page


def test_an_editor_lets_a_rows_step_be_for_any_row_and_takes_that_back(editor):
    switches = [control("switch", "Open", row=name) for name in ("North dock", "South dock")]
    docks, dock = page("/docks", "Docks", *switches), page("/docks/north-dock", "North dock", SAVE)
    procedure = editor.draft([docks, did("click", switches[0], docks), dock, did("click", SAVE, dock), docks])
    first = procedure.draft.steps.first()
    assert "Always the same row or item" in editor.portal.get(f"/procedures/{procedure.pk}/edit/").text

    editor.send(
        path := f"procedures/{procedure.pk}/steps/{first.key}/input/", {"mode": "input", "name": "Dock"}
    )
    choosing, saving = procedure.draft.steps.all()
    assert (choosing.instruction, choosing.example) == ("Click “Open” in the row for {dock}.", "North dock")
    assert [each.pattern for each in (*choosing.after, *saving.before)] == ["/docks/*"] * 2

    editor.send(path, {"mode": "constant"})
    assert instructions(procedure.draft)[0] == "Click “Open” next to “North dock”."
