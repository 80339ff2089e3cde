"""The autopilot's rules that the server keeps, whatever a client does."""

import uuid

import pytest
from django.utils import timezone

from core import limits
from core.errors import Conflict, Forbidden, Invalid
from guidance.runs.models import BrowserLock
from guidance.runs.services import browser_locks, permissions, starting
from guidance.runs.services.replay import first_difference
from guidance.runs.services.run_views import build_run_view
from teams.models import Membership, Site
from tests.support.builders import NEW, control, form, page, tickets
from tests.support.clerk import BROWSER, Clerk
from tests.support.teams import Colleague

INPUTS = {"subject": "Laptop"}


@pytest.fixture
def procedure(owner):
    published = owner.publish()
    permissions.allow(owner.member, published.site, {"autopilot": "member"})
    return published


def ready(person, procedure, browser=BROWSER, screen=None):
    clerk = Clerk(person, browser)
    clerk.takes_up(starting.start(person.member, procedure.pk, request_id=str(uuid.uuid4())), screen)
    return clerk


def at_work(person, procedure, **options):
    clerk = ready(person, procedure, **options)
    clerk.presses("auto", inputs=INPUTS)
    return clerk


def saving(person, procedure):
    clerk = at_work(person, procedure)
    clerk.works()
    clerk.approves()
    return clerk


def test_nothing_is_saved_without_the_approval_of_what_was_shown(member, procedure):
    clerk = at_work(member, procedure)
    assert (clerk.works().status, clerk.pilot.act) == ("asking", None)
    assert clerk.presses("approve", approval="another").status == "asking"
    clerk.approves()
    clerk.works()
    assert (clerk.created, clerk.execution.is_verified) == (["Laptop"], True)
    assert first_difference(clerk.execution) is None


def test_a_field_that_has_lost_its_value_is_not_saved(member, procedure):
    clerk = at_work(member, procedure)
    clerk.works()
    assert clerk.sees(form("Something else")).approval is None
    assert "not what was entered" in clerk.waits().handover.words


def test_one_run_at_a_time_has_a_browser(member, procedure):
    first, second = at_work(member, procedure), ready(member, procedure)
    with pytest.raises(Conflict, match="Another run is working"):
        second.presses("auto", inputs=INPUTS)
    assert at_work(member, procedure, browser="desktop").pilot.act
    first.presses("hold")
    assert second.presses("auto", inputs=INPUTS).act


def test_an_idle_run_loses_the_lock_and_a_run_never_moves_to_another_browser(member, procedure):
    first = at_work(member, procedure)
    BrowserLock.objects.update(busy_until=timezone.now())
    second = at_work(member, procedure)
    assert [browser_locks.is_held(BROWSER, each.id) for each in (first, second)] == [False, True]
    first.browser = "desktop"
    with pytest.raises(Conflict, match="another browser"):
        first.presses("auto", inputs=INPUTS)


def test_it_neither_reads_another_site_nor_follows_a_link_there(member, procedure):
    away = NEW.replace(attrs={"href": "https://other.example/tickets/new"})
    clerk = at_work(member, procedure, screen=page("/tickets", "Tickets", away))
    assert (clerk.pilot.act, clerk.pilot.handover.kind) == (None, "person")
    with pytest.raises(Invalid, match="not on one of the procedure’s sites"):
        clerk.sees(tickets().replace(url="https://other.example/tickets"))


def test_a_sign_in_page_is_the_persons_and_the_run_goes_on_after_it(member, procedure):
    fields = (
        control("textbox", "User"),
        control("textbox", "Password", attrs={"type": "password"}, secret=True),
    )
    clerk = at_work(
        member, procedure, screen=page("/login", "Sign in", *fields, control("button", "Sign in"))
    )
    assert (clerk.pilot.act, clerk.pilot.handover.kind) == (None, "login")
    assert clerk.sees(tickets()).act.control.name == "New ticket"


def test_a_save_of_unknown_outcome_is_checked_against_the_apps_confirmation(member, procedure):
    clerk = saving(member, procedure)
    screen = clerk.performs()
    clerk.reports("unknown")
    clerk.sees(screen)
    assert (clerk.created, clerk.execution.is_verified) == (["Laptop"], True)


@pytest.mark.parametrize("buttons", [[], ["hold"], ["pause", "resume"], ["back", "forward"]])
def test_a_save_of_unknown_outcome_is_never_repeated_whatever_is_pressed(member, procedure, buttons):
    clerk = saving(member, procedure)
    clerk.reports("unknown")
    clerk.waits()
    for button in buttons:
        clerk.presses(button)
    clerk.presses("auto", inputs={})
    pilot = clerk.sees(form("Laptop"))
    assert (pilot.act, pilot.approval, pilot.handover.kind) == (None, None, "unknown")


def test_a_save_is_still_judged_as_one_after_a_pause(member, procedure):
    clerk = saving(member, procedure)
    clerk.reports("done")
    clerk.presses("hold")
    clerk.presses("auto", inputs={})
    assert "I won’t do it again" in clerk.waits().handover.words
    assert build_run_view(clerk.execution).step.advice is None


def test_an_act_keeps_its_id_until_its_result_and_a_result_counts_once(member, procedure):
    clerk = at_work(member, procedure)
    first = clerk.pilot.act
    assert clerk.sees(tickets()).act.id == first.id
    clerk.reports("withheld")
    second = clerk.sees(tickets()).act
    assert clerk.reports("done", first).act.id == second.id != first.id


def test_a_control_that_is_never_ready_is_handed_over(member, procedure):
    clerk = at_work(member, procedure)
    for _ in range(limits.WITHHELD_A_STEP):
        clerk.reports("withheld")
        clerk.sees(tickets())
    assert (clerk.pilot.act, clerk.pilot.handover.kind) == (None, "failed")


def test_a_new_team_has_nothing_done_for_anyone(owner):
    clerk = ready(owner, procedure := owner.publish())
    assert set(owner.get(f"sites/{procedure.site_id}/automation/").values()) == {None}
    assert not build_run_view(clerk.execution).can_pilot
    with pytest.raises(Forbidden, match="An owner has to allow you autopilot"):
        clerk.presses("auto", inputs=INPUTS)


def test_leave_is_by_role_site_and_feature(owner, editor, member, procedure):
    def admitted(feature="autopilot", sites=(procedure.site,)):
        return [not permissions.refusal(each.member, feature, sites) for each in (member, editor, owner)]

    for role, expected in [
        ("member", [1, 1, 1]),
        ("owner", [0, 0, 1]),
        (None, [0, 0, 0]),
        ("editor", [0, 1, 1]),
    ]:
        owner.send(f"sites/{procedure.site_id}/automation/", {"autopilot": role}, "patch")
        assert admitted() == expected
    other = Site.objects.create(team=owner.member.team, name="Other", origins=["https://other.example"])
    assert admitted("batches") == admitted("agent") == admitted(sites=[procedure.site, other]) == [0, 0, 0]
    assert permissions.refusal(Colleague("owner", team="Other").member, "autopilot", [procedure.site])


@pytest.mark.parametrize("loss", ["switch", "site", "role"])
def test_a_run_that_loses_its_leave_is_held_before_its_next_act(owner, editor, procedure, loss):
    permissions.allow(owner.member, procedure.site, {"autopilot": "editor"})
    clerk = at_work(editor, procedure)
    clerk.works()
    asked = clerk.pilot.approval.id
    if loss == "switch":
        owner.send("automation/", {"is_stopped": True}, "put")
    elif loss == "site":
        owner.send(f"sites/{procedure.site_id}/automation/", {"autopilot": None}, "patch")
    else:
        Membership.objects.filter(pk=editor.member.pk).update(role="member")
    pilot = clerk.presses("approve", approval=asked)
    assert (pilot.status, pilot.act, "An owner has" in pilot.reason) == ("held", None, True)
    assert not BrowserLock.objects.exists()


def test_the_operators_own_command_needs_no_leave(owner):
    procedure, clerk = owner.publish(), Clerk(owner)
    permissions.set_stopped(owner.member, True)
    clerk.takes_up(starting.start(owner.member, procedure.pk, request_id="one", starter="run"))
    assert clerk.presses("auto", inputs=INPUTS).act
