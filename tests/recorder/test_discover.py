"""Workflows across recordings and people, and an editor's corrections to them."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core import limits
from core.screen.elements import Screen
from procedures.models import Procedure
from recorder.models import BoundaryOverride, RawWorkflow, RecordedEvent, RefinedWorkflow
from recorder.services import occurrences
from teams.models import Site
from tests.support.builders import APP, control, create_ticket, did, on, page
from tests.support.customers import add_note, customers
from tests.support.teams import Colleague, work


def by_the_menu(name, items):
    link = control("link", name, href=f"/{name.lower()}").replace(landmark="navigation")
    return [did("click", link, customers()), *items]


NEW_TICKET = by_the_menu("Tickets", create_ticket())


def mined(person, items, session):
    person.finalize(recording := person.record(items, session))
    return recording


def cuts(recording):
    return [(raw.position, raw.places[-1] + 1) for raw in recording.raw_workflows.all()]


def correct(editor, recording, how, at):
    event = recording.events.all()[at]
    return editor.send(f"recordings/{recording.pk}/events/{event.pk}/{how}/")


def test_one_task_is_one_workflow_across_recordings_and_people(editor, member):
    mined(member, add_note("Acme", "Call back") + NEW_TICKET, "monday")
    mined(editor, add_note("Globex", "Paid", is_urgent=True), "tuesday")
    mined(member, add_note("Initech", "Moved"), "wednesday")
    notes, tickets = sorted(editor.get("workflows/")["results"], key=lambda each: -each["count"])
    assert [(each["count"], each["people"]) for each in (notes, tickets)] == [(3, 2), (1, 1)]
    assert [(step["role"], len(step["events"])) for step in notes["steps"]] == [
        *[("usual", 3)] * 3,
        ("optional", 1),
        ("usual", 3),
    ]
    assert [slot["label"] for slot in notes["inputs"]] == ["Customer", "Note"]
    assert [len(each["sources"]) for each in notes["variants"]] == [2, 1]
    assert not any(name in notes["name"] + notes["description"] for name in ("Acme", "Globex", "Initech"))


def test_approving_and_rejecting_are_two_tasks(editor):
    for verb in ("Approve", "Reject"):
        *start, click, end = add_note("Acme", "Seen")
        mined(editor, [*start, click.replace(target=on(control("button", verb))), end], verb)
    assert sorted(each.name for each in RefinedWorkflow.objects.all()) == [
        "Approve customer",
        "Reject customer",
    ]


def test_a_colleagues_choice_is_not_among_the_choices_that_a_member_sees(member):
    for person, owner in [(Colleague("member", name="other"), "Private"), (member, "Mine")]:
        form = page("/assign", "Assign", control("combobox", "Owner"))
        mined(person, [form, did("select", form.elements[1], form, value=owner), form], owner)
    (workflow,) = member.get("workflows/")["results"]
    assert (workflow["count"], "Private" in str(workflow)) == (2, False)


def test_discover_ranks_by_total_time_and_names_nobody(editor, member):
    mined(member, create_ticket() * 3 + add_note("Acme", "Call"), "day")
    RefinedWorkflow.objects.filter(count=1).update(name="Slow and rare", total_seconds=4000)
    editor.portal.post(f"/workflows/{RefinedWorkflow.objects.get(count=3).pk}/procedure/", {"publish": ""})
    text = editor.portal.get("/discover/").text
    order = [
        text.index(each)
        for each in ("Slow and rare", "No procedure yet", "67 min", "Create ticket", "Has a procedure")
    ]
    assert order == sorted(order)
    assert member.member.user.email not in text


def test_a_break_does_not_count_as_work(editor):
    recording = editor.record()
    last = recording.events.last()
    RecordedEvent.objects.filter(pk=last.pk).update(occurred_at=last.occurred_at.replace(year=2030))
    assert round(editor.finalize(recording)[0].total_seconds) == limits.BREAK_SECONDS


def test_a_member_sees_nothing_of_a_colleagues_recording_until_it_is_shared(member):
    colleague = Colleague("member", name="colleague")
    mined(member, add_note("Acme", "Call back"), "mine")
    theirs = mined(colleague, add_note("Globex", "A secret", is_urgent=True) + NEW_TICKET, "theirs")

    def seen():
        pages = ["/discover/", *(f"/workflows/{each['id']}/" for each in member.get("workflows/")["results"])]
        return " ".join([str(member.get("workflows/")), *(member.portal.get(each).text for each in pages)])

    private = ["Globex", "Urgent", "Create ticket", str(theirs.pk), str(theirs.events.first().pk)]
    assert [each for each in private if each in seen()] == []
    assert member.get("workflows/")["results"][0]["count"] == 2
    assert member.send(f"recordings/{theirs.pk}/", {"is_shared": True}, "patch").status_code == 404

    colleague.portal.post(f"/recordings/{theirs.pk}/share/", {"shared": "yes"})
    assert all(each in seen() for each in private[1:])
    for path, method in [("", "delete"), ("", "patch"), ("finalize/", "post")]:
        assert member.send(f"recordings/{theirs.pk}/{path}", method=method).status_code == 403
    colleague.send(f"recordings/{theirs.pk}/", {"is_shared": False}, "patch")
    assert member.portal.get(f"/recordings/{theirs.pk}/timeline/").status_code == 404


def test_a_split_stands_and_the_next_recording_is_cut_the_same_way(editor):
    first = mined(editor, add_note("Acme", "Call"), "first")
    events = list(first.events.values())
    assert correct(editor, first, "split", 2).status_code == 204
    second = mined(editor, add_note("Globex", "Paid"), "second")
    assert cuts(first) == cuts(second) == [(0, 2), (2, 4)]
    assert first.workflows == second.workflows
    assert list(first.events.values()) == events

    correct(editor, second, "join", 2)
    assert (cuts(first), cuts(second)) == ([(0, 2), (2, 4)], [(0, 4)])
    assert cuts(mined(editor, add_note("Initech", "Moved"), "third")) == [(0, 4)]


def test_a_join_stands_and_the_next_recording_is_cut_the_same_way(editor):
    both = (add_note("Acme", "Call") + NEW_TICKET) * 2
    first = mined(editor, both, "first")
    assert cuts(first) == [(0, 4), (4, 8), (8, 12), (12, 16)]
    correct(editor, first, "join", 4)
    second = mined(editor, both, "second")
    assert cuts(second) == [(0, 8), (8, 16)]
    assert second.workflows == first.workflows[:1]


@pytest.mark.parametrize(("how", "at"), [("split", 0), ("join", 0), ("join", 1), ("adopt", 1)])
def test_a_correction_that_makes_no_sense_changes_nothing(editor, how, at):
    recording = mined(editor, create_ticket(), "one")
    assert correct(editor, recording, how, at).status_code == 409
    assert cuts(recording) == [(0, 3)]


def test_what_mining_passed_over_can_be_made_a_task(editor):
    recording = mined(editor, [create_ticket()[1].replace(target=None)] * 2, "idle")
    assert cuts(recording) == []
    correct(editor, recording, "adopt", 0)
    assert (cuts(recording), len(recording.workflows)) == ([(0, 2)], 1)


def test_separated_workflows_stay_apart_and_each_gets_its_own_performances(editor):
    urgent = mined(editor, add_note("Acme", "Call", is_urgent=True), "urgent")
    (plain,) = mined(editor, add_note("Globex", "Paid"), "plain").workflows
    body = {"sources": [urgent.raw_workflows.get().pk]}
    apart = editor.send(f"workflows/{plain.pk}/separate/", body).json()
    editor.send(f"workflows/{apart['id']}/", {"name": "Escalate"}, "patch")
    later = mined(editor, add_note("Initech", "A", is_urgent=True) + add_note("Acme", "B"), "later")
    assert [(each.name, each.count, each.steps.count()) for each in later.workflows] == [
        ("Escalate", 2, 5),
        (plain.name, 2, 4),
    ]


def test_merged_workflows_stay_one_and_keep_their_procedures(editor):
    (notes,) = mined(editor, add_note("Acme", "Call"), "note").workflows
    procedure = editor.publish()
    editor.portal.post(f"/workflows/{notes.pk}/merge/", {"workflow": procedure.source_id})
    assert mined(editor, create_ticket("Laptop"), "later").workflows == [notes]
    assert (RefinedWorkflow.objects.get(merged_into=None).count, Procedure.objects.get().source) == (3, notes)


def test_a_merge_is_undone_with_its_name_performances_and_procedure(editor):
    (notes,) = mined(editor, add_note("Acme", "Call"), "note").workflows
    procedure = editor.publish()
    tickets, keys = procedure.source_id, [each.key for each in procedure.published.steps.all()]
    editor.send(f"workflows/{tickets}/", {"name": "Raise a ticket"}, "patch")
    editor.send(f"workflows/{notes.pk}/merge/", {"workflow": tickets})
    assert [each["count"] for each in editor.get("workflows/")["results"]] == [2]
    assert "Undo the merge" in editor.portal.get(notes.get_absolute_url()).text
    back = editor.send(f"workflows/{notes.pk}/unmerge/", {"workflow": tickets}).json()
    assert (back["id"], back["name"], back["count"]) == (str(tickets), "Raise a ticket", 1)
    assert (editor.get(f"workflows/{notes.pk}/")["count"], Procedure.objects.get().source_id) == (1, tickets)
    editor.send(f"procedures/{procedure.pk}/relearn/")
    assert [each.key for each in Procedure.objects.get().latest.steps.all()] == keys


def test_deleting_a_recording_takes_its_part_out_of_the_workflow(editor):
    kept = mined(editor, add_note("Acme", "Call"), "kept")
    gone = mined(editor, add_note("Globex", "Paid", is_urgent=True), "gone")
    editor.send(f"recordings/{gone.pk}/", method="delete")
    work()
    (workflow,) = editor.get("workflows/")["results"]
    assert (workflow["count"], len(workflow["steps"]), len(workflow["inputs"])) == (1, 4, 3)
    editor.send(f"recordings/{kept.pk}/", method="delete")
    assert not RefinedWorkflow.objects.exists()


def test_a_procedure_learns_from_later_recordings_and_keeps_its_wording(editor):
    procedure = editor.draft(add_note("Acme", "Call"))
    editor.send(
        f"procedures/{procedure.pk}/steps/{procedure.draft.steps.last().key}/",
        {"instruction": "Save it."},
        "patch",
    )
    editor.publish(procedure)
    assert "Learn from them" not in editor.portal.get(procedure.get_absolute_url()).text
    mined(editor, add_note("Globex", "Paid", is_urgent=True), "later")
    assert "Learn from them" in editor.portal.get(procedure.get_absolute_url()).text
    after = editor.send(f"procedures/{procedure.pk}/relearn/").json()
    assert [step["instruction"] for step in after["draft"]["steps"][2:]] == [
        "Type “Billing” into “Team”.",
        "Tick “Urgent”.",
        "Save it.",
    ]
    assert len(after["published"]["steps"]) == 4


def test_mining_reads_no_more_as_the_history_grows(editor, monkeypatch):
    monkeypatch.setattr(limits, "MERGED_OCCURRENCES", 3)
    read, action = [], occurrences.Action
    monkeypatch.setattr(occurrences, "Action", lambda *parts: read.append(1) or action(*parts))

    def cost(session):
        recording = editor.record(add_note("Acme", session), session)
        work()
        read.clear()
        with CaptureQueriesContext(connection) as queries:
            editor.finalize(recording)
        return len(read), len(queries)

    mined(editor, add_note("Globex", "Paid") * 3, "short")
    early = cost("early")
    mined(editor, (add_note("Globex", "Paid") + NEW_TICKET) * 6, "long")
    before = list(RawWorkflow.objects.order_by("pk").values())
    assert cost("late") == early
    assert (
        list(RawWorkflow.objects.filter(pk__in=[each["id"] for each in before]).order_by("pk").values())
        == before
    )


def test_one_task_on_two_origins_of_a_site_is_one_workflow(editor):
    Site.objects.create(team=editor.member.team, name="Desk", origins=[APP, "https://staging.example"])
    items = add_note("Globex", "Paid")
    moved = [
        type(each).read(json.loads(json.dumps(each.as_json()).replace(APP, "https://staging.example")))
        for each in items
    ]
    assert any(isinstance(each, Screen) and "staging" in each.url for each in moved)
    mined(editor, add_note("Acme", "Call back"), "monday")
    mined(editor, moved, "tuesday")
    (workflow,) = editor.get("workflows/")["results"]
    assert [len(step["events"]) for step in workflow["steps"]] == [2] * 4


def test_every_correction_is_undone_from_the_last_to_the_first(editor):
    recording = mined(
        editor, add_note("Acme", "Call") + add_note("Globex", "Paid", is_urgent=True) + NEW_TICKET, "monday"
    )

    def state():
        raws = recording.raw_workflows.select_related("workflow")
        found = [(each.pk, each.places, each.workflow.name, each.workflow.count) for each in raws]
        return found, list(BoundaryOverride.objects.values_list("seam", "is_a_cut"))

    def workflow_at(at):
        return recording.raw_workflows.all()[at].workflow_id

    corrections = [
        lambda: editor.send(f"workflows/{workflow_at(2)}/", {"name": "Open a case"}, method="patch"),
        lambda: editor.send(f"workflows/{workflow_at(0)}/separate/", {"sources": [state()[0][1][0]]}),
        lambda: editor.send(f"workflows/{workflow_at(0)}/merge/", {"workflow": workflow_at(1)}),
        lambda: correct(editor, recording, "split", cuts(recording)[2][0] + 2),
        lambda: correct(editor, recording, "join", cuts(recording)[2][0]),
    ]
    states = []
    for each in corrections:
        states.append(state())
        assert each().status_code < 300
        assert state() != states[-1]
    listed = editor.get("corrections/")["results"]
    assert editor.send(f"corrections/{listed[1]['id']}/undo/").status_code == 409
    for each in listed:
        assert editor.send(f"corrections/{each['id']}/undo/").status_code == 204, each
        assert state() == states.pop(), each
    assert (states, editor.get("corrections/")["results"]) == ([], [])
