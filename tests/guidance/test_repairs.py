"""From a run that got through to a published repair."""

import pytest

from guidance.engine.observations import Pressed, Tick
from guidance.repairs.models import Repair
from procedures.models import Step
from recorder.models import Screenshot
from tests.support.builders import CANCEL, SAVE, control, create_ticket, did, form, page, tickets
from tests.support.runs import DISPATCH, EVERYTHING, Run, form_with
from tests.support.teams import Colleague, work

RENAMED = control("link", "New support ticket", href="/tickets/new")
OTHER = control("button", "Away with it", rect=(10, 170, 60, 20))


@pytest.fixture
def procedure(editor):
    return editor.publish()


@pytest.fixture
def start(member, procedure):
    return lambda person=member, of=procedure: Run(person, of, EVERYTHING)


@pytest.fixture
def repair(start):
    start().saves_with(DISPATCH)
    return Repair.objects.get()


def last_step(procedure, version="published"):
    procedure.refresh_from_db()
    return getattr(procedure, version).steps.last()


def test_a_control_found_by_weaker_evidence_is_proposed_with_a_fresh_screenshot(start, editor, procedure):
    run = start()
    step = run.sees(page("/tickets", "Tickets", RENAMED))
    assert (step.highlight, step.describe) == (RENAMED.ref, RENAMED.ref)
    run.describes(RENAMED)
    run.does(RENAMED.ref)
    assert not Repair.objects.exists()
    run.sees(form())
    (row,) = editor.get(f"repairs/?procedure={procedure.pk}&status=open")["results"]
    assert (row["before"]["dom"]["name"], row["after"]["dom"]["name"]) == ("New ticket", RENAMED.name)
    assert row["changes"] == ["It is now called “New support ticket”."]
    assert [each["way"] for each in row["confirmations"]] == ["found"]
    assert row["screenshot_id"] != str(procedure.published.steps.first().screenshot_id)
    assert editor.api.get(row["screenshot"]).status_code == 200


def test_a_repair_knows_its_lookalikes_and_the_next_run_is_not_asked(start, editor, procedure):
    twins = [
        SAVE.replace(ref=name, nearby=name, rect_px=(40, top, 120, 30))
        for name, top in (("Filter", 10), ("Ticket", 70))
    ]
    run = start()
    run.reaches_save(form_with(*twins))
    run.does("Ticket")
    run.sees(tickets("Laptop"))
    editor.send(f"repairs/{Repair.objects.get().pk}/accept/")
    assert [each.nearby for each in last_step(procedure).parsed_target.lookalikes] == ["Filter"]
    assert start().reaches_save(form_with(*twins)).highlight == "Ticket"


def test_a_healthy_run_proposes_nothing(start):
    start().saves_with(SAVE)
    assert not Repair.objects.exists()


@pytest.mark.parametrize("button", ["skip", "stop"])
def test_nothing_is_proposed_or_kept_unless_the_checks_pass(start, button):
    run, before = start(), Screenshot.objects.count()
    run.reaches_save(form_with(DISPATCH, CANCEL))
    run.points_at(CANCEL)
    run.describes(CANCEL)
    run.does("Cancel")
    run.sees(tickets())
    run.tell(Pressed(button=button))
    assert (Repair.objects.count(), Screenshot.objects.count()) == (0, before)


def test_a_success_that_another_control_brought_is_not_to_the_pointed_ones_credit(start):
    run = start()
    run.reaches_save(form_with(DISPATCH, OTHER))
    run.points_at(OTHER)
    run.does(OTHER.ref)
    run.tell(Tick(step=2))
    run.does(DISPATCH.ref)
    assert run.sees(tickets("Laptop")) is None
    assert not Repair.objects.exists()


def test_accepting_publishes_a_version_that_guides_on_the_new_app_and_the_old(
    repair, editor, procedure, start
):
    old = last_step(procedure)
    shown = editor.portal.get(repair.get_absolute_url()).text
    assert all(words in shown for words in ("Before", "After", "Off it goes", "pointed at it"))
    assert "The whole screenshot" in shown
    assert "Step 3" in editor.portal.get("/repairs/").text
    answer = editor.portal.post(f"/repairs/{repair.pk}/accept/", follow=True)
    assert "Published version 2" in answer.text
    new = last_step(procedure)
    assert (new.key, new.instruction, new.screenshot) == (old.key, "Click “Off it goes”.", repair.screenshot)
    assert [each.label for each in new.parsed_target.alternatives] == ["Save"]
    assert procedure.versions.get(number=1).steps.last().target == old.target
    for button, hint in ((DISPATCH, None), (SAVE, "Here it is called “Save”.")):
        step = start().reaches_save(form_with(button))
        assert (step.highlight, step.describe, step.hint) == (button.ref, None, hint)


def test_accepting_twice_publishes_once(repair, editor, procedure):
    answers = [editor.send(f"repairs/{repair.pk}/accept/").json() for _ in range(2)]
    assert [(each["status"], each["version"]) for each in answers] == [("accepted", 2)] * 2
    assert procedure.versions.count() == 2
    assert editor.send(f"repairs/{repair.pk}/dismiss/").status_code == 409


def test_a_draft_gets_the_repair_and_stays_a_draft(repair, editor, procedure):
    editor.send(f"procedures/{procedure.pk}/", {"title": "Half rewritten"}, "patch")
    editor.send(f"repairs/{repair.pk}/accept/")
    assert last_step(procedure, "draft").parsed_target.label == "Off it goes"
    assert procedure.draft.title == "Half rewritten" != procedure.published.title
    assert editor.publish(procedure).published.number == 3


def test_the_repair_is_offered_to_procedures_with_that_control_and_no_others(repair, editor):
    def recorded(session, screen):
        return editor.publish(editor.draft([screen, did("click", SAVE, screen), tickets("Printer")], session))

    same = editor.publish(editor.draft(create_ticket("Another"), "same"))
    recorded("namesake", page("/settings", "Settings", SAVE))
    Colleague("editor", team="Other").publish()
    answer = editor.portal.post(f"/repairs/{repair.pk}/accept/", follow=True)
    assert "offered for 1 other step." in answer.text
    offer = Repair.objects.get(status="open")
    assert (offer.procedure, offer.source, last_step(same).parsed_target.label) == (same, repair, "Save")
    Run(editor, same, EVERYTHING).saves_with(SAVE)
    editor.send(f"repairs/{offer.pk}/accept/")
    assert last_step(same).parsed_target.label == "Off it goes"
    assert editor.get(f"procedures/{same.pk}/")["health"]["status"] == "unverified"


def test_a_check_that_names_the_control_follows_it(editor, member):
    more = control("button", "More")
    closed, opened = (page("/tickets", "Tickets", more, *extra) for extra in ([], [SAVE]))
    items = [closed, did("click", more, closed), opened, did("click", SAVE, opened), tickets("Printer")]
    procedure = editor.publish(editor.draft(items))

    def opens_the_menu():
        run = Run(member, procedure, EVERYTHING)
        run.sees(closed)
        run.does("More")
        run.sees(page("/tickets", "Tickets", more, DISPATCH))
        return run

    run = opens_the_menu()
    assert run.step.number == 1
    run.says("press", button="skip")
    run.points_at(DISPATCH)
    run.does(DISPATCH.ref)
    run.sees(tickets("Laptop"))
    editor.send(f"repairs/{Repair.objects.get().pk}/accept/")
    assert opens_the_menu().step.highlight == DISPATCH.ref


def test_a_dismissed_repair_loses_its_screenshot_and_is_not_proposed_again(repair, editor, start):
    assert editor.send(f"repairs/{repair.pk}/dismiss/").json()["status"] == "dismissed"
    start().saves_with(DISPATCH)
    assert [each.status for each in Repair.objects.all()] == ["dismissed"]
    assert not Screenshot.objects.filter(pk=repair.screenshot_id).exists()
    assert editor.send(f"repairs/{repair.pk}/accept/").status_code == 409


def test_a_dismissed_repair_is_reopened_and_gets_a_new_screenshot(repair, editor, member, procedure, start):
    editor.send(f"repairs/{repair.pk}/dismiss/")
    assert "Dismissed (1)" in editor.portal.get("/repairs/").text
    for path in ("/repairs/dismissed/", procedure.get_absolute_url()):
        assert repair.get_absolute_url() in editor.portal.get(path).text
        assert repair.get_absolute_url() not in member.portal.get(path).text
    assert "No screenshot yet" in editor.portal.post(f"/repairs/{repair.pk}/reopen/", follow=True).text
    start().saves_with(DISPATCH)
    again = editor.send(f"repairs/{repair.pk}/reopen/").json()
    concerns = [each["kind"] for each in again["concerns"]]
    assert (again["status"], concerns, len(again["confirmations"])) == ("open", ["label"], 2)
    editor.send(f"repairs/{repair.pk}/accept/")
    assert editor.send(f"repairs/{repair.pk}/reopen/").status_code == 409


def test_reopening_after_another_repair_only_lets_it_be_proposed_again(repair, editor, start):
    editor.send(f"repairs/{repair.pk}/dismiss/")
    start().saves_with(control("button", "Store"))
    editor.send(f"repairs/{Repair.objects.last().pk}/accept/")
    assert editor.send(f"repairs/{repair.pk}/reopen/").json()["status"] == "stale"
    start().saves_with(DISPATCH)
    assert [each.status for each in Repair.objects.all()] == ["stale", "accepted", "open"]


def test_an_editor_chooses_between_repairs_that_disagree(repair, editor, procedure, start):
    start().saves_with(OTHER, "blue")
    assert editor.portal.get("/repairs/").text.count(">Conflict<") == 2
    assert editor.send(f"procedures/{procedure.pk}/accept-repairs/").status_code == 409
    editor.send(f"repairs/{repair.pk}/accept/")
    assert [each.status for each in Repair.objects.all()] == ["accepted", "stale"]


def test_the_repair_of_a_deleted_step_is_out_of_date(repair, editor, procedure):
    editor.send(f"procedures/{procedure.pk}/steps/{repair.key}/", method="delete")
    editor.publish(procedure)
    assert editor.get(f"repairs/{repair.pk}/")["status"] == "stale"
    assert "out of date" in editor.send(f"repairs/{repair.pk}/accept/").json()["detail"]


def test_a_run_of_the_older_version_does_not_propose_what_was_accepted(repair, editor, start):
    late = start()
    editor.send(f"repairs/{repair.pk}/accept/")
    late.saves_with(DISPATCH)
    assert Repair.objects.count() == 1


def test_a_repair_applies_by_itself_once_enough_different_people_agree(owner, editor, procedure, start):
    Step.objects.update(access="read")
    assert owner.send("repair-policy/", {"quorum": 2}, "put").json() == {"quorum": 2}
    for _ in range(2):
        start().saves_with(DISPATCH)
        work()
    assert last_step(procedure).parsed_target.label == "Save"
    start(editor).saves_with(DISPATCH)
    work()
    assert last_step(procedure).parsed_target.label == "Off it goes"
    assert "by an automatic repair" in editor.portal.get(procedure.get_absolute_url()).text


def test_a_policy_applies_to_repairs_that_already_have_its_quorum(repair, owner, editor, start):
    Step.objects.update(access="read")
    start(editor).saves_with(DISPATCH)
    for quorum, status in ((3, "open"), (2, "accepted")):
        owner.send("repair-policy/", {"quorum": quorum}, "put")
        work()
        assert Repair.objects.get().status == status


@pytest.mark.parametrize("blocker", ["no policy", "an alternative"])
def test_agreement_is_not_enough_with(blocker, owner, editor, member, procedure, start):
    Step.objects.update(access="read")
    owner.portal.post("/repairs/policy/", {"automatic": blocker != "no policy", "quorum": 2})
    if blocker == "an alternative":
        start().saves_with(OTHER)
    for person in (member, editor):
        start(person).saves_with(DISPATCH)
    work()
    assert Repair.objects.last().confirmations.count() == 2
    assert procedure.versions.count() == 1


@pytest.mark.parametrize("quorum", [1, 101, "2", True])
def test_a_bad_quorum_names_its_field(owner, quorum):
    answer = owner.send("repair-policy/", {"quorum": quorum}, "put")
    assert (answer.status_code, answer.json()["field"]) == (400, "quorum")


def test_members_see_no_repairs_and_only_owners_set_the_policy(repair, member, editor):
    assert member.get("repairs/")["results"] == []
    assert member.send(f"repairs/{repair.pk}/accept/").status_code == 404
    assert member.portal.get("/repairs/").status_code == 403
    assert editor.send("repair-policy/", {"quorum": 2}, "put").status_code == 403


def test_the_admin_accepts_a_repair(repair, editor, procedure):
    editor.portal.post("/admin/repairs/repair/", {"action": "accept", "_selected_action": [repair.pk]})
    assert last_step(procedure).parsed_target.label == "Off it goes"


def test_a_label_stays_text(start, editor):
    start().saves_with(DISPATCH.replace(name="<img src=x>"))
    repair = Repair.objects.get()
    for path in ("/repairs/", repair.get_absolute_url()):
        shown = editor.portal.get(path).text
        assert "&lt;img src=x&gt;" in shown
        assert "<img src=x>" not in shown


def test_redacting_a_repairs_screenshot_erases_its_words_too(repair, editor, procedure):
    answer = editor.send(f"screenshots/{repair.screenshot_id}/redact/", {"region": DISPATCH.rect_px})
    assert answer.status_code < 300
    run = repair.confirmations.get().execution
    kept = [
        editor.get("repairs/"),
        editor.get(f"executions/{run.pk}/log/"),
        list(procedure.issues.values()),
    ]
    assert DISPATCH.name not in str(kept).replace(f"'ref': '{DISPATCH.ref}'", "")


def test_deleting_a_procedure_deletes_its_repairs_screenshots(repair, editor, procedure):
    editor.erase(f"procedures/{procedure.pk}/")
    assert not Screenshot.objects.filter(pk=repair.screenshot_id).exists()
