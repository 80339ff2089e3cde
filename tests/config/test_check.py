"""`check` is Django's until it is given something of ours."""

import io
import signal
import sys
import uuid

import pytest
from django.contrib import admin
from django.core.management import CommandError, call_command
from django.core.management.commands import check as djangos

from automation.checks.models import Check
from teams.models import Site
from tests.support.processes import ROOT, run
from tests.support.server import Stepmark
from tests.support.teams import Colleague


@pytest.fixture(autouse=True)
def own_signals():
    handler = signal.getsignal(signal.SIGTERM)
    yield
    signal.signal(signal.SIGTERM, handler)


def answer_of(command, *arguments):
    output = io.StringIO()
    try:
        call_command(command, *arguments, stdout=output, stderr=output)
    except (CommandError, LookupError) as error:
        return getattr(error, "returncode", 1), str(error)
    return 0, output.getvalue()


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["guidance", "teams"],
        ["nonesuch"],
        ["--tag=models", "-t", "admin"],
        ["--tag=nonesuch"],
        ["--list-tags", "--deploy"],
        ["--deploy", "--fail-level=WARNING"],
    ],
)
def test_djangos_own_check_is_as_it_was_and_needs_no_database(arguments, settings):
    settings.SAVED_LOGIN = "login.json"
    assert answer_of("check", *arguments) == answer_of(djangos.Command(), *arguments)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([str(uuid.UUID(int=1))], "There is no published procedure 00000000"),
        (["guidance", "--team=Support"], "“guidance” is not a procedure's id"),
        (["--team=Support", "--deploy"], "--deploy is for Django's own check"),
        (["--team=Sales"], "There is no team Sales"),
        (["--site=nowhere"], "No site is called nowhere"),
        (["--yes"], "Say what it may change data in"),
        (["--origin="], "--origin: Give an address"),
        (["--site=Desk.example", "--input=colour=red"], "Their inputs are: subject."),
        (["--site=https://desk.example/a", "--timeout=nan"], "between 6 and 120"),
        (["--team=support", "--user=nobody@example.com"], "is not in the team"),
        (["--team=Support", "--junit=pyproject.toml/a.xml"], "--junit: Cannot write"),
        ([f"--schedule={uuid.UUID(int=1)}"], "There is no schedule"),
        ([f"--schedule={uuid.UUID(int=1)}", "--yes"], "A schedule has its own settings"),
    ],
)
def test_a_bad_option_is_named_before_anything_is_run(owner, arguments, words):
    owner.publish()
    status, said = answer_of("check", *arguments)
    assert (status, words in said, Check.objects.count()) == (2, True, 0), said


def test_one_origin_does_not_stand_in_for_two_apps_nor_one_check_for_two_teams(owner):
    first, second = owner.publish(), owner.publish(owner.draft(session="second"))
    second.site = Site.objects.create(team=first.team, name="Wiki", origins=["https://wiki.example"])
    second.save()
    assert "Choose with --site: Desk, Wiki" in answer_of("check", "--origin=https://a.invalid")[1]
    Colleague("owner", team="Other").publish()
    assert "several teams" in answer_of("check", "--site=desk.example")[1]


def test_with_no_arguments_stepmark_checks_procedures_and_manage_py_checks_the_project(tmp_path):
    server = Stepmark(tmp_path).migrated()
    ours = server.attempt("check")
    assert (ours.returncode, "There is no published procedure to check" in ours.stderr) == (2, True)
    assert "System check identified no issues" in run(
        sys.executable, ROOT / "manage.py", "check", **server.options
    )


def test_the_admin_pages_pass_djangos_checks():
    admin.autodiscover()
    assert len(admin.site._registry) > 10
    assert admin.site.check(None) == []
