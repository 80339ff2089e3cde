"""What an editor has made is not lost to a later command."""

import json

from bs4 import BeautifulSoup

from composer.models import Template
from procedures.exports.pictures import render_picture
from procedures.models import Procedure
from recorder.images import open_rgb
from tests.procedures.test_imports import imported
from tests.support.builders import create_ticket, data_url, image
from tests.support.texts import output


def steps_of(procedure):
    return list(Procedure.objects.get(pk=procedure.pk).latest.steps.all())


def test_a_merged_step_shows_both_pictures_and_nothing_that_was_cropped_away(editor):
    red, blue = (f"![]({data_url(image(colour=each))})" for each in ("red", "blue"))
    procedure = editor.imported(f"1. First. {red}\n2. Second. {blue}")
    first, second = steps_of(procedure)
    path = f"procedures/{procedure.pk}/steps"
    editor.send(
        f"{path}/{second.key}/", {"markup": {"crop": [0, 0, 160, 200], "arrows": [[20, 20, 60, 60]]}}, "patch"
    )
    editor.send(f"{path}/{first.key}/merge/")
    (merged,) = steps_of(procedure)
    shown = open_rgb(render_picture(merged).content)
    assert [
        [round(each / 255) for each in shown.getpixel(at)] for at in ((100, 100), (100, 380), (250, 380))
    ] == [[1, 0, 0], [0, 0, 1], [1, 1, 1]]
    assert merged.markup["arrows"] == [[20, 244, 60, 284]]


def test_the_marker_of_a_merged_step_is_on_its_own_picture(editor):
    procedure = editor.draft()
    _, typing, saving = steps_of(procedure)
    editor.send(f"procedures/{procedure.pk}/steps/{typing.key}/merge/")
    x, y, *size = saving.framing.marker
    assert steps_of(procedure)[1].framing.marker == (x, y + 224, *size)


def test_assigning_again_keeps_who_has_completed_it(editor, member):
    procedure = editor.publish()
    asked = {"procedure": procedure.pk, "member": member.member.pk}
    member.send(f"assignments/{editor.send('assignments/', asked).json()['id']}/complete/")
    assert editor.send("assignments/", asked).json()["completed_version"] == 1
    editor.send("assignments/", asked | {"due_on": "2040-01-01"})
    assert {each["completed_version"] for each in editor.get("assignments/")["results"]} == {1, None}


def test_learning_again_keeps_conditions_targets_deletions_copies_and_order(editor):
    procedure = editor.publish()
    opening, typing, saving = steps_of(procedure)
    path, condition = f"procedures/{procedure.pk}/steps", {"kind": "text_shown", "pattern": "Filed"}
    assert (
        editor.send(f"{path}/{saving.key}/", {"success_conditions": [condition]}, "patch").status_code == 200
    )
    editor.send(f"{path}/{opening.key}/", method="delete")
    copy = editor.send(f"{path}/{saving.key}/duplicate/").json()
    repaired = typing.target | {"dom": typing.target["dom"] | {"name": "Topic"}}
    Procedure.objects.get().draft.steps.filter(key=typing.key).update(target=repaired)
    editor.finalize(editor.record(create_ticket("Laptop"), "again"))
    assert editor.send(f"procedures/{procedure.pk}/relearn/").status_code == 200
    now = steps_of(procedure)
    assert [each.key for each in now[:2]] == [typing.key, saving.key], copy
    assert (len(now), now[0].parsed_target.label, now[1].after[0].pattern) == (3, "Topic", "Filed")


def test_ones_own_change_is_no_conflict_and_a_page_that_is_behind_does_not_undo_it(editor, owner):
    procedure = editor.draft()
    step, whole = steps_of(procedure)[1], procedure.draft.fingerprint
    path, shown = (
        f"/procedures/{procedure.pk}/steps/{step.key}/",
        {"seen": step.fingerprint, "instruction": step.instruction},
    )
    editor.send(path[1:], {"instruction": "From another tab."}, "patch")
    assert editor.portal.post(path, shown | {"example": "Typed here"}).status_code == 200
    assert [(each.instruction, each.example) for each in steps_of(procedure)[1:2]] == [
        ("From another tab.", "Typed here")
    ]
    assert [editor.portal.post(f"{path}duplicate/", {"draft": whole}).status_code for _ in range(2)] == [
        200,
        200,
    ]
    assert len(steps_of(procedure)) == 4
    owner.send(path[1:], {"instruction": "A colleague's."}, "patch")
    assert editor.portal.post(path, shown).status_code == 412


def test_a_template_remembers_whose_data_it_offers(editor):
    procedure = editor.publish()
    fields = {"name": "Reply", "outputs": json.dumps([output("Body", "Hello")]), "procedure": procedure.pk}
    page = BeautifulSoup(editor.portal.post("/templates/new/", fields, follow=True).text, "html.parser")
    assert page.select_one("#procedure [selected]")["value"] == str(procedure.pk)
    editor.send(f"templates/{Template.objects.get().pk}/", {"name": "Answer"}, "patch")
    assert Template.objects.get().offers_data_of == procedure.pk


def test_an_imported_flow_is_offered_on_its_page(editor):
    steps = [
        {"type": "navigate", "url": "https://shop.example/orders"},
        {"type": "click", "selectors": [["aria/Refund"]]},
    ]
    (procedure,) = imported(editor, {"refund.json": json.dumps({"title": "Refund", "steps": steps})})
    editor.publish(procedure)
    (site,) = editor.get("help/")["sites"]
    assert [(each["title"], each["pages"][0]["pattern"]) for each in site["procedures"]] == [
        ("Refund", "/orders")
    ]
