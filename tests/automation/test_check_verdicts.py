"""What a check makes of the screen on which it stops, and how that is put."""

from xml.etree import ElementTree

import pytest

from automation.checks.models import Check
from automation.checks.services import checks, procedure_checks, reports
from automation.checks.services.health import checked_health_of
from automation.checks.services.procedure_checks import CheckConfig
from automation.runner.check_driver import BrowserFacts
from automation.runner.driver import Ending
from automation.runner.headless import Setup
from automation.runner.write_blocker import WriteBlocker
from core.protocol.autopilot import WriteView
from core.screen.elements import Element, Screen
from guidance.runs.models import Execution
from guidance.runs.services.run_views import build_run_view
from procedures.models import Procedure, Step
from tests.support.builders import APP, control, did, page, tickets
from tests.support.runs import Run, form_with

NEW = control("link", "Nowa faktura", href="/faktury/nowa")
KIND = control("checkbox", "Korekta", checked=False)
NUMBER = control("textbox", "Numer faktury korygowanej", value="")
SEND = control("button", "Zapisz", attrs={"form-method": "post"})
LIST = page("/faktury", "Faktury", NEW)


def invoice(*controls):
    return page("/faktury/nowa", "Nowa faktura", *controls)


def correct_an_invoice(number_is_revealed):
    """Ticking the box may be what shows the field."""
    ticked = control("checkbox", "Korekta", checked=True)
    first = invoice(KIND, *([] if number_is_revealed else [NUMBER]), SEND)
    return [
        *(LIST, did("click", NEW, LIST), first, did("check", KIND, first, value="true")),
        *(invoice(ticked, NUMBER, SEND), did("input", NUMBER, first, value="FV 12")),
        invoice(ticked, control("textbox", NUMBER.name, value="FV 12", filled=True), SEND),
        *(
            did("click", SEND, first),
            page("/faktury", "Faktury", NEW, control("status", "Zapisano fakturę.")),
        ),
    ]


@pytest.fixture
def check(owner, monkeypatch):
    """Conducts a check whose browser is replaced by a function of the run, which says how it ended."""

    def conduct(procedure, drive, kind="needs_approval", writes=(), **circumstances):
        def attending(execution, *_, **__):
            run = Run.__new__(Run)
            run.execution = execution
            drive(run)
            return Ending(kind, build_run_view(execution).replace(writes=list(writes))), BrowserFacts(
                **circumstances
            )

        monkeypatch.setattr(procedure_checks, "_drive_run", attending)
        check = Check.objects.create(team=owner.member.team)
        terms = CheckConfig(Setup("", Execution.Starter.CHECK), {"subject": "Laptop"})
        (result,) = checks.run_check(check, [procedure], terms)
        return result

    return conduct


def opening(screen):
    def drive(run):
        run.sees(LIST)
        run.does(NEW.ref)
        run.sees(screen)

    return drive


def saving(run):
    run.sees(tickets())
    run.does("New ticket")
    run.saves_with(control("button", "Save"), colour=None)


@pytest.mark.parametrize(
    ("is_revealed", "has_recording", "controls", "summary", "later"),
    [
        (False, True, [NUMBER, SEND], "Passed up to step 1 of 4", ["found", "found"]),
        (False, True, [NUMBER], "Broken at step 4", ["found", "broken"]),
        (False, True, [SEND], "Broken at step 3", ["broken", "found"]),
        (True, True, [SEND], "Passed up to step 1 of 4", ["unreached", "found"]),
        (True, True, [], "Broken at step 4", ["unreached", "broken"]),
        (True, False, [SEND], "Passed up to step 1 of 4", ["unreached", "found"]),
        (True, False, [], "Broken at step 4", ["unreached", "broken"]),
    ],
)
def test_later_controls_are_missed_only_if_they_belong_there(
    owner, check, is_revealed, has_recording, controls, summary, later
):
    procedure = owner.publish(owner.draft(correct_an_invoice(is_revealed)))
    if not has_recording:
        Procedure.objects.update(source=None)
        Step.objects.update(screenshot=None)
    result = check(procedure, opening(invoice(KIND, *controls)))
    assert [each["outcome"] for each in result.steps] == ["verified", "found", *later]
    assert reports.as_text(result).startswith(f"{summary}: ")
    assert summary in ElementTree.fromstring(reports.as_junit(result.part_of)).findtext(".//system-out")
    assert owner.get(f"checks/{result.part_of_id}/")["results"][0]["summary"] == summary
    assert owner.get(f"procedures/{procedure.pk}/")["health"]["summary"] == summary
    for path in (result.part_of.get_absolute_url(), procedure.get_absolute_url(), "/procedures/"):
        assert f"{summary}</span>" in owner.portal.get(path).text


def test_a_request_that_was_kept_back_may_be_why_a_later_control_is_missing(owner, check):
    procedure = owner.publish(owner.draft(correct_an_invoice(False)))
    result = check(procedure, opening(invoice(KIND)), kept_back_lately=[f"POST {APP}/szukaj"])
    assert (result.summary, procedure.issues.exists()) == ("Could not check beyond step 1 of 4", False)


def test_a_stop_for_a_post_names_the_way_to_allow_it(owner, check):
    procedure = owner.publish(owner.draft(correct_an_invoice(False)))
    result = check(procedure, opening(invoice(KIND, NUMBER, SEND)), not_allowed=["POST /szukaj"])
    assert result.reason.endswith("If POST /szukaj only reads, allow it with --allow.")


@pytest.mark.parametrize(
    ("allowed", "is_covered"),
    [
        ("/lists/*/search", True),
        (f"{APP}/lists/*", True),
        ("/lists/*/search/", True),
        ("/lists/7/search", False),
    ],
)
def test_a_pattern_has_to_cover_a_request_for_any_record(allowed, is_covered):
    assert WriteBlocker("", [allowed]).covers("POST /lists/{id}/search") == is_covered


@pytest.mark.parametrize(
    ("outcome", "verdict"), [("verified", "passed"), ("refused", "unchecked"), ("unknown", "unchecked")]
)
def test_only_a_verified_write_passes(owner, check, outcome, verdict):
    result = check(owner.publish(), saving, "finished", [WriteView(step=3, outcome=outcome)])
    assert result.verdict == verdict


@pytest.mark.parametrize(
    ("path", "elements", "is_a_gate"),
    [
        ("/wejscie", [control("textbox", "E-mail"), control("button", "Dalej")], True),
        ("/wejscie?powrot=/faktury", [Element(role="link", name="Pomoc", landmark="navigation")], True),
        ("/login-history", [control("link", "Ola", row="Ola")], False),
    ],
)
def test_a_sign_in_with_no_password_is_known_by_its_structure(owner, check, path, elements, is_a_gate):
    procedure = owner.publish(owner.draft(correct_an_invoice(False)))
    screen = Screen(url=APP + path, elements=elements)
    result = check(procedure, lambda run: run.sees(screen), "stuck", url=screen.url, status=200)
    assert ("perhaps to sign in" in result.reason) == is_a_gate


def test_a_checks_verdict_gives_way_to_a_verified_run_and_to_a_new_version(owner, check):
    def reaching(run):
        run.sees(tickets())
        run.does("New ticket")
        run.reaches_save(form_with(control("button", "Save")))

    def summary():
        return checked_health_of([Procedure.objects.get()])[procedure.pk].summary

    procedure = owner.publish()
    check(procedure, reaching)
    assert summary() == "Passed up to step 2 of 3"
    saving(Run(owner, procedure))
    assert summary() == "Verified"
    check(procedure, reaching)
    assert summary() == "Passed up to step 2 of 3"
    owner.send(f"procedures/{procedure.pk}/", {"title": "Reworded"}, "patch")
    owner.publish(procedure)
    assert summary() == "Verified"
