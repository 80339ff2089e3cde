"""The order of steps, undo, and two editors at once."""

import pytest
from bs4 import BeautifulSoup

from core.errors import Forbidden
from procedures.services import step_order
from recorder.models import Screenshot
from tests.support.builders import SAVE, control, create_ticket, did, form
from tests.support.runs import Run
from tests.support.teams import Colleague

OPEN, FILL, PRESS = "Click “New ticket”.", "Fill in “Subject”.", "Click “Save”."


class Draft:
    def __init__(self, editor, procedure):
        self.editor, self.procedure, self.path = editor, procedure, f"procedures/{procedure.pk}/"

    @property
    def version(self):
        shown = self.editor.get(self.path)
        return shown["draft"] or shown["published"]

    @property
    def words(self):
        return [step["instruction"] for step in self.version["steps"]]

    def step(self, at):
        return f"{self.path}steps/{self.version['steps'][at]['id']}/"

    def do(self, action, at=None, method="post", status=200, **body):
        response = self.editor.send((self.path if at is None else self.step(at)) + action, body, method)
        assert response.status_code == status, response.content
        return response.json() if response.content else None


@pytest.fixture
def draft(editor):
    return Draft(editor, editor.publish())


def test_every_change_is_undone_and_redone_exactly(draft):
    changes = [
        lambda: draft.do("move/", 0, to=9),
        lambda: draft.do("duplicate/", 0),
        lambda: draft.do("", 1, "patch", heading="Part two", markup={"crop": [0, 0, 99, 99]}),
        lambda: draft.do("input/", 0, mode="secret", name="Code"),
        lambda: draft.do("merge/", 2),
        lambda: draft.do("", 0, "delete", 204),
        lambda: draft.do("steps/", status=201, kind="warning", instruction="Careful."),
        lambda: draft.do("", method="patch", title="Another"),
    ]
    history = [draft.version["fingerprint"]]
    for change in changes:
        change()
        history.append(draft.version["fingerprint"])
    assert draft.words == ["Careful.", FILL, f"{PRESS} {OPEN}"]
    assert len(set(history)) == len(history)
    assert [draft.do("undo/")["draft"]["fingerprint"] for _ in changes] == history[-2::-1]
    assert "nothing to undo" in draft.do("undo/", status=409)["detail"]
    assert [draft.do("redo/")["draft"]["fingerprint"] for _ in changes] == history[1:]


def test_typing_is_undone_at_once_and_a_new_change_ends_redo(draft):
    for typed in ("Sa", "Save", "Save it."):
        draft.do("", 2, "patch", instruction=typed)
    draft.do("undo/")
    assert draft.words[2] == PRESS
    draft.do("duplicate/", 0)
    draft.do("redo/", status=409)


def test_a_deleted_steps_screenshot_stays_for_as_long_as_undo_needs_it(editor):
    draft = Draft(editor, editor.draft())
    editor.erase(f"recordings/{draft.procedure.source.sources.get().recording_id}/")
    draft.do("", 0, "delete", 204)
    assert Screenshot.objects.count() == 3
    draft.do("publish/")
    assert Screenshot.objects.count() == 2


def test_a_heading_stays_with_its_section(draft):
    draft.do("", 0, "patch", heading="Begin")
    draft.do("", 0, "delete", 204)
    assert [step["heading"] for step in draft.version["steps"]] == ["Begin", ""]


def test_a_tip_merged_into_an_action_leaves_it_highlighted(draft, editor):
    draft.do("steps/", status=201, kind="tip", instruction="Be brief.", after=draft.version["steps"][0]["id"])
    merged = draft.do("merge/", 1)
    assert (merged["kind"], merged["instruction"]) == ("action", f"Tip: Be brief. {FILL}")
    assert Run(editor, editor.publish(draft.procedure)).sees(form()).highlight == "Subject"


def test_a_step_cannot_move_above_its_question(draft):
    question = draft.do("steps/", status=201, kind="question", instruction="New?", options=["Yes", "No"])
    draft.do("", 1, "patch", only_if={"question": question["id"], "answer": "Yes"})
    draft.do("move/", 1, status=409, to=0)
    assert draft.words[:2] == ["New?", OPEN]


def test_a_program_overwrites_nothing_that_it_has_not_seen(draft, editor):
    def retitle(seen):
        options = {"content_type": "application/json", "headers": {"If-Match": f'"{seen}"'}}
        return editor.api.patch(f"/api/v1/{draft.path}", {"title": "Mine"}, **options)

    seen = draft.version["fingerprint"]
    Colleague("editor", name="kim").send(draft.path, {"title": "Theirs"}, "patch")
    assert retitle(seen).status_code == 412
    assert "kim@support.example has changed" in retitle(seen).json()["detail"]
    assert retitle(draft.version["fingerprint"]).json()["draft"]["title"] == "Mine"


def test_two_editors_collide_only_on_the_same_step(draft, editor):
    first, second, _ = draft.procedure.published.steps.all()
    page = {"draft": draft.version["fingerprint"], "instruction": "Mine."}
    Colleague("editor", name="kim").send(draft.step(0), {"instruction": "Theirs."}, "patch")
    refused = editor.portal.post(f"/{draft.step(0)}", page | {"seen": first.fingerprint})
    assert (refused.status_code, "Theirs." in refused.text) == (412, True)
    saved = editor.portal.post(f"/{draft.step(1)}", page | {"seen": second.fingerprint})
    assert "Someone else is editing too" in saved.text
    for path in (
        f"{draft.step(0)}delete/",
        f"{draft.path}undo/",
        f"{draft.path}publish/",
        f"{draft.path}discard/",
    ):
        assert (
            "has changed this procedure meanwhile" in editor.portal.post(f"/{path}", page, follow=True).text
        )
    marks = {"crop": [0, 0, 99, 99], "seen": first.fingerprint}
    assert "has changed this step" in editor.portal.post(f"/{draft.step(0)}markup/", marks).text
    assert (draft.words, draft.version["number"]) == (["Theirs.", "Mine.", PRESS], None)


def test_a_recording_goes_into_the_middle_and_gives_a_step_its_control(draft, editor):
    urgent, send = control("checkbox", "Urgent"), control("button", "Send")
    screen = form("x", urgent, send)
    more = editor.record([screen, did("click", send, screen), screen], "more")
    draft.do("insert/", recording=more.pk, after=draft.version["steps"][1]["id"])
    assert draft.words == [OPEN, FILL, "Click “Send”.", PRESS]
    picked = editor.record([screen, did("click", SAVE, screen), screen], "picked")
    assert draft.do("pick/", 2, recording=picked.pk)["draft"]["steps"][2]["target"]["dom"]["name"] == "Save"


def test_following_a_written_guide_attaches_its_controls(editor):
    written = ["Open a new ticket.", "Keep calm.", "Write the subject, then save."]
    draft = Draft(editor, editor.imported("# Tickets\n" + "".join(f"1. {each}\n" for each in written)))
    draft.do("attach/", recording=editor.record(create_ticket()).pk)
    steps = draft.version["steps"]
    assert draft.words == [*written, FILL, PRESS]
    assert [step["kind"] for step in steps] == ["action", "manual", "note", "action", "action"]
    assert steps[0]["target"]["dom"]["name"] == "New ticket"
    assert steps[0]["success_conditions"]


@pytest.mark.parametrize("second", ["Say what is wrong.", "Give the subject’s words."])
def test_a_written_step_need_not_name_its_control_exactly(editor, second):
    written = ["Open a new ticket.", second, "Save."]
    draft = Draft(editor, editor.imported("".join(f"1. {each}\n" for each in written)))
    draft.do("attach/", recording=editor.record(create_ticket()).pk)
    assert (draft.words, draft.version["steps"][1]["target"]["dom"]["name"]) == (written, "Subject")


def test_a_trial_of_the_draft_keeps_its_steps_and_counts_for_nothing(draft, editor, member):
    draft.do("", 2, "patch", instruction="Save it.")
    run = Run(editor, draft.procedure, draft=True)
    draft.do("", 2, "delete", 204)
    assert run.saves_with(SAVE, colour=None).execution.is_verified
    assert "a trial of the draft" in editor.portal.get(run.execution.get_absolute_url()).text
    assert editor.get(draft.path)["health"]["status"] == "unverified"
    with pytest.raises(Forbidden):
        Run(member, draft.procedure, draft=True)


def test_two_versions_are_compared_and_the_older_is_restored(draft, editor, member):
    first = draft.version
    draft.do("", 2, "patch", instruction="Click “Save” once.")
    draft.do("", 0, "delete", 204)
    step_order.add_step(editor.member, draft.procedure, kind="tip", instruction="New.")
    draft.do("publish/")
    changes = member.get(f"{draft.path}versions/1/compare/2/")["steps"]
    assert [each["status"] for each in changes] == ["removed", "added", "same", "changed"]
    assert "<ins> once</ins>" in member.portal.get(f"/{draft.path}versions/").text
    assert member.portal.get(f"/{draft.path}versions/?new=draft").status_code == 404
    draft.do("versions/1/restore/")
    third = draft.do("publish/")["published"]
    assert (third["number"], third["fingerprint"]) == (3, first["fingerprint"])


def test_a_written_step_changes_its_kind_and_its_addresses_are_links(draft, editor):
    draft.do(
        "steps/",
        status=201,
        kind="manual",
        instruction='See https://a.example/?b=1&c=2, "http://d.example"x=1.',
    )
    assert draft.do("", 0, "patch", kind="warning")["kind"] == "warning"
    assert draft.do("", 1, "patch", 400, kind="note")["field"] == "kind"
    page = BeautifulSoup(
        editor.portal.get(editor.publish(draft.procedure).get_absolute_url()).text, "html.parser"
    )
    assert [each["href"] for each in page.select(".warning p a")] == [
        "https://a.example/?b=1&c=2",
        "http://d.example",
    ]
