import json
from datetime import UTC, datetime, time, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from automation.checks.models import Check
from automation.runner import processes
from automation.schedules.models import Schedule
from automation.schedules.services import launcher, schedules
from core import limits
from core.errors import Conflict
from infra.jobs.models import Job
from infra.jobs.services import run
from teams.models import Activity

COOKIES = [{"name": "id", "value": "hush-cookie", "domain": "desk.example"}]
FORM = {"every": "day", "at": "06:00", "step_seconds": 15}


@pytest.fixture
def site(owner):
    return owner.publish().site


@pytest.fixture
def schedule(owner, site):
    response = owner.send("schedules/", {"site": site.pk, "login": COOKIES, "secrets": {"pin": " hush-pin"}})
    assert response.status_code == 201, response.content
    return Schedule.objects.get()


def change(owner, schedule, **fields):
    response = owner.send(f"schedules/{schedule.pk}/", fields, "patch")
    schedule.refresh_from_db()
    return response.json()


def test_the_login_and_secrets_reach_the_browser_and_nobody_else(owner, schedule, monkeypatch):
    monkeypatch.setenv("STEPMARK_SECRET_OTHER", "the operator’s")
    setup = schedules.check_config(schedule, "").setup
    assert (setup.secrets, setup.login["cookies"][0]["value"]) == (
        {"STEPMARK_SECRET_PIN": " hush-pin"},
        "hush-cookie",
    )
    pages = [f"/schedules/{schedule.pk}/{each}" for each in ("", "edit/")]
    shown = [
        owner.portal.get(each).text for each in (*pages, f"/admin/schedules/schedule/{schedule.pk}/change/")
    ]
    shown += [
        str(each) for each in (owner.get("schedules/"), Schedule.objects.values(), Activity.objects.all())
    ]
    assert all("desk.example" in each and "hush" not in each for each in shown)
    assert not any(schedule.encrypted_login in each for each in shown[:4])


def test_what_is_not_named_stays_and_null_forgets(owner, schedule):
    answer = change(owner, schedule, secrets={"Code": "1"}, every="hour")
    assert (answer["has_login"], answer["secret_names"]) == (True, ["code", "pin"])
    answer = change(owner, schedule, secrets={"pin": None}, login=None)
    assert (answer["has_login"], answer["secret_names"], answer["every"]) == (False, ["code"], "hour")


def test_secrets_do_not_follow_a_schedule_to_another_address(owner, schedule):
    assert change(owner, schedule, origin="other.example")["field"] == "secrets"
    answer = change(owner, schedule, origin="Other.example/login", secrets={"pin": "2"})
    assert answer["origin"] == "https://other.example"


def test_after_a_change_of_the_servers_key_it_asks_for_them_again(schedule, settings):
    settings.SECRET_KEY = "another"
    with pytest.raises(Conflict, match="given again"):
        schedules.check_config(schedule, "")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"origin": "file:///tmp"}, "origin: Give an address"),
        ({"origin": "https://*.example"}, "origin: Give an address"),
        ({"origin": "http://127.0.0.1:1"}, "STEPMARK_CHECK_NETWORKS"),
        ({"inputs": {"colour": "red"}}, "They take: subject."),
        ({"login": {"cookies": [{}]}}, "login: cookies[0].name"),
        ({"allowed": ["search"]}, "neither a path"),
        ({"step_seconds": 1}, "between 6 and 120"),
        ({"secrets": dict.fromkeys(map(str, range(limits.SCHEDULE_ENTRIES)), "a")}, "at most 200"),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(owner, schedule, fields, words):
    before = list(Schedule.objects.values())
    assert words in change(owner, schedule, **fields)["detail"]
    assert list(Schedule.objects.values()) == before


def test_the_form_takes_a_login_and_lines_as_windows_saves_them(owner, site):
    login = SimpleUploadedFile("login.json", json.dumps(COOKIES).encode("utf-16"))
    fields = {"site": site.pk, "inputs": "\ufeffSubject = a=b\r\n\r\n", "secrets": "PIN=hush 1\r\n"}
    refused = owner.portal.post("/schedules/new/", FORM | fields | {"allowed": "search"}).text
    assert ("give it again" in refused, "hush" in refused, "Subject = a=b" in refused) == (True, False, True)
    assert owner.portal.post("/schedules/new/", FORM | fields | {"login": login}).status_code == 302
    terms = schedules.check_config(schedule := Schedule.objects.get(), "")
    assert (terms.inputs, terms.setup.secrets) == ({"subject": " a=b"}, {"STEPMARK_SECRET_PIN": "hush 1"})
    assert terms.setup.login["cookies"][0]["name"] == "id"
    assert "has a schedule for this address" in owner.portal.post("/schedules/new/", FORM | fields).text
    forgetting = {"site": site.pk, "forgets_login": "on", "forgotten": "pin"}
    owner.portal.post(f"/schedules/{schedule.pk}/edit/", FORM | forgetting)
    assert list(Schedule.objects.values_list("encrypted_login", "encrypted_secrets")) == [("", {})]


@pytest.mark.parametrize(
    ("every", "now", "due"),
    [
        ("hour", "2027-03-01 10:29", "2027-03-01 10:30"),
        ("hour", "2027-03-01 10:30", "2027-03-01 11:30"),
        ("hour", "2027-10-31 00:30", "2027-10-31 01:30"),  # The hour that Berlin has twice.
        ("day", "2027-03-27 05:30", "2027-03-28 04:30"),  # Its summer time begins.
        ("week", "2027-03-01 05:30", "2027-03-08 05:30"),
        ("week", "2027-02-28 23:30", "2027-03-01 05:30"),
    ],
)
def test_when_the_next_is_due(settings, every, now, due):
    settings.TIME_ZONE = "Europe/Berlin"
    now, due = (datetime.fromisoformat(each).replace(tzinfo=UTC) for each in (now, due))
    assert schedules.next_time(Schedule(every=every, at=time(6, 30)), now) == due


def ring():
    run(Job.objects.get(kind=schedules.DUE.name).pk)


def test_one_timer_queues_one_check_when_it_is_due_and_not_before(owner, schedule):
    change(owner, schedule, every="week")
    ring()
    assert not Check.objects.exists()
    for _ in range(2):
        Schedule.objects.update(next_at=timezone.now() - timedelta(days=30))
        ring()
    assert owner.send(f"schedules/{schedule.pk}/check/").json()["id"] == str(Check.objects.get().pk)
    assert sorted(Job.objects.values_list("kind", flat=True)) == [schedules.DUE.name, schedules.LAUNCH.name]
    assert Schedule.objects.get().next_at > timezone.now()
    assert change(owner, schedule, every="never")["next_at"] is None
    assert not Job.objects.filter(kind=schedules.DUE.name).exists()


def test_the_switch_stops_scheduled_checks_and_not_the_operators(owner, schedule):
    scheduled = schedules.check_now(owner.member, schedule)
    Check.objects.create(team=schedule.team, status="running")
    owner.send("automation/", {"is_stopped": True}, "put")
    assert list(Check.objects.values_list("status", flat=True)) == ["running", "stopped"]
    launcher.launch(scheduled.pk)
    Schedule.objects.update(next_at=timezone.now())
    ring()
    assert owner.send(f"schedules/{schedule.pk}/check/").status_code == 409
    assert Check.objects.count() == 2
    owner.send("automation/", {"is_stopped": False}, "put")
    Schedule.objects.update(next_at=timezone.now())
    ring()
    assert Check.objects.first().status == "waiting"


def test_a_command_that_will_soon_end_leaves_a_check_to_the_server(owner, schedule, monkeypatch):
    monkeypatch.setattr(processes.worker, "will_exit_soon", lambda: True)
    schedules.check_now(owner.member, schedule)
    run(Job.objects.get(kind=schedules.LAUNCH.name).pk)
    assert Job.objects.get(kind=schedules.LAUNCH.name).due_at > timezone.now()
    assert Check.objects.get().status == "waiting"


def test_deleting_it_leaves_no_timer_and_no_results(owner, schedule):
    schedules.check_now(owner.member, schedule)
    assert owner.send(f"schedules/{schedule.pk}/", method="delete").status_code == 204
    assert not Check.objects.exists()
    assert not (Job.objects.filter(kind=schedules.DUE.name).exists())
