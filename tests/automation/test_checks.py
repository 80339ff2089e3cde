"""All of a check but its browser. tests/browser/autopilot has that."""

from xml.etree import ElementTree

import pytest

from automation.checks.models import Check, Verdict
from automation.checks.services import checks, reports
from automation.checks.services.examples import inputs_for
from automation.checks.services.procedure_checks import CheckConfig, CheckOutcome
from automation.checks.services.verdicts import Judgement
from automation.runner.headless import Setup
from automation.schedules.services import schedules
from core import limits
from guidance.engine.observations import Pressed, Tick
from guidance.engine.state import Issue
from guidance.repairs.models import Repair
from guidance.repairs.services import repairs
from guidance.runs.models import Execution
from teams.notifications.models import Delivery, Event, Mail, Webhook
from tests.support.runs import DISPATCH, EVERYTHING, Run, form_with
from tests.support.teams import Colleague

BROKEN = Judgement(Verdict.BROKEN, "No “Save”.", Issue(kind="missing"))
PASSED, DOWN = Judgement(Verdict.PASSED), Judgement(Verdict.UNCHECKED, "It is down.")


@pytest.fixture
def procedure(owner, editor):
    return editor.publish()


@pytest.fixture
def conduct(owner, procedure, monkeypatch, settings):
    """A check in which each try of the procedure ends as it is told to."""
    settings.SENDS_MAIL = True

    def conducting(*judgements, **fields):
        ends = iter(judgements)

        def try_out(procedure, terms, on_run):
            if isinstance(judgement := next(ends), Exception):
                raise judgement
            on_run((run := Run(owner, procedure, starter="check", origin=check.origin)).execution)
            run.tell(Pressed(button="stop"))
            return CheckOutcome(judgement, run.execution)

        monkeypatch.setattr(checks, "check_procedure", try_out)
        check = Check.objects.create(team=owner.member.team, **fields)
        list(checks.run_check(check, [procedure] * len(judgements), CheckConfig(Setup(""))))
        return Check.objects.get(pk=check.pk)

    return conducting


def test_the_team_is_told_of_a_break_once_for_each_place(conduct, owner, member):
    Colleague("editor", name="bystander")
    Webhook.objects.create(team=owner.member.team, url="https://hook.invalid", events=Event.values)
    for judgement in (PASSED, BROKEN, BROKEN, DOWN, BROKEN):
        conduct(judgement, origin="https://staging.example")
        conduct(PASSED)
    (delivery,) = Delivery.objects.all()
    assert (delivery.event, delivery.data["origin"]) == ("procedure.broken", "https://staging.example")
    assert sorted(each.to.user.email for each in Mail.objects.all()) == [
        "editor@support.example",
        "owner@support.example",
    ]
    assert Mail.objects.first().subject == "1 procedure has broken at https://staging.example"
    assert "No “Save”." in Mail.objects.first().body
    for judgement in (PASSED, BROKEN):
        conduct(judgement, origin="https://staging.example")
    assert (Delivery.objects.count(), Mail.objects.count()) == (2, 4)


def test_owners_are_told_once_that_a_schedule_can_no_longer_check(conduct, owner, procedure):
    schedule = schedules.save_schedule(owner.member, None, site=procedure.site)
    for judgement in (PASSED, DOWN, DOWN):
        conduct(judgement, schedule=schedule)
    assert [(each.to, each.subject) for each in Mail.objects.all()] == [
        (owner.member, "Some procedures could not be checked")
    ]


def test_a_fault_of_our_own_in_one_procedure_does_not_stop_the_next(conduct):
    check = conduct(ZeroDivisionError(), PASSED)
    assert check.status == "finished"
    assert reports.summary_of(check) == "1 could not check, 1 passed (1 checked only in part)"


def test_junit_tells_failures_from_errors_and_keeps_any_text_as_text(conduct, owner):
    hostile = Judgement(Verdict.UNCHECKED, ']]><a b="c">&amp;\x1b\ufffe')
    check = conduct(BROKEN, hostile, PASSED, Judgement(Verdict.SKIPPED, "Only words."))
    (suite,) = ElementTree.fromstring(owner.send(f"checks/{check.pk}/junit/", method="get").content)
    assert [suite.get(each) for each in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert [each[0].tag for each in suite] == ["failure", "error", "system-out", "skipped"]
    assert suite[1][0].get("message") == ']]><a b="c">&amp;\ufffd\ufffd'


def test_a_check_that_never_began_is_an_error_in_junit(owner):
    check = Check.objects.create(team=owner.member.team, problem="There is no Chromium.")
    assert ElementTree.fromstring(reports.as_junit(check)).get("errors") == "1"


def test_old_checks_go_with_their_runs_but_for_the_one_that_verified(conduct, owner, procedure, monkeypatch):
    monkeypatch.setattr(limits, "CHECKS_KEPT", 2)
    conduct(PASSED)
    Execution.objects.update(is_verified=True)
    verified = Execution.objects.get()
    kept = [conduct(DOWN).results.get().execution for _ in range(4)][-2:]
    assert (Check.objects.count(), set(Execution.objects.all())) == (2, {verified, *kept})


def test_a_checks_run_is_no_readers_and_no_persons_vote(owner, member, procedure):
    repairs.set_quorum(owner.member, 2)
    procedure.published.steps.update(access="read")
    Run(owner, procedure, EVERYTHING, starter="check").saves_with(DISPATCH)
    Run(member, procedure, EVERYTHING).saves_with(DISPATCH)
    repairs.apply_if_agreed((repair := Repair.objects.get()).pk)
    assert (Repair.objects.get().status, repair.people) == ("open", ["A check", "member@support.example"])
    assert owner.get(f"procedures/{procedure.pk}/usage/")["runs"] == 1


def test_where_a_check_gives_up_is_not_held_against_the_step(owner, procedure):
    run = Run(owner, procedure, starter="check")
    run.tell(Tick(step=2, phase=run.reaches_save(form_with(DISPATCH)).phase))
    run.tell(Pressed(button="stop"))
    assert not procedure.issues.exists()


def test_an_input_is_what_is_given_or_else_its_default_or_else_what_was_recorded(procedure):
    steps = list(procedure.published.steps.all())
    assert inputs_for(steps, {"colour": "red"}) == {"subject": steps[1].example}
    steps[1].bound = steps[1].bound.with_slot(steps[1].bound.enters.replace(default="A default"))
    assert inputs_for(steps, {}) == {"subject": "A default"}
    assert inputs_for(steps, {"subject": "Given"}) == {"subject": "Given"}


def test_a_masked_example_is_not_entered(procedure):
    steps = list(procedure.published.steps.all())
    steps[1].example = "Write to •••"
    assert inputs_for(steps, {}) == {}


@pytest.mark.parametrize(
    ("starter", "words"),
    [
        ("check", "A check ·"),
        ("run", "The run command, as"),
        ("batch", "A batch, for"),
        ("agent", "The agent, for"),
    ],
)
def test_the_portal_says_what_started_a_run(owner, procedure, starter, words):
    run = Run(owner, procedure, starter=starter).execution
    for path in ("/runs/", run.get_absolute_url()):
        assert words in " ".join(owner.portal.get(path).text.split())
    assert (str(run.pk) in owner.portal.get("/runs/?checks=hidden").text) == (starter != "check")
    assert owner.get(f"executions/?starter={starter}")["results"][0]["starter"] == starter
