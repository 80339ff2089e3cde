"""The main job in a real Redmine: record, publish untouched, be guided, and run. Its database judges."""

import json

import pytest

from tests.support import redmine
from tests.support.inputs import inputs_like
from tests.support.person import PATIENCE
from tests.support.stage import Actor, Stage
from tests.support.tabs import close_tab

# Each has a neighbour with nearly its name.
JAPANESE = [
    "契約の更新", "契約の更新の確認", "扉の修理", "扉の修理の見積",
    "監査の計画", "監査の計画の変更", "植木の水やり",
]  # fmt: skip
GERMAN = ["Vertrag verlängern", "Tür reparieren", "Prüfung planen", "Toner bestellen", "Blumen gießen"]


class Office:
    """Someone who is signed in to a Redmine, and Stepmark's command with their saved login."""

    def __init__(self, desk, person, site):
        self.desk, self.person, self.site = desk, person, site
        self.stage, self.login = Stage(desk, person, port=None), site.folder / "login.json"
        page = person.context.new_page()
        redmine.sign_in(page, site.url)
        self.login.write_text(json.dumps(person.context.cookies(site.url)))
        close_tab(page)

    def publish(self, task, *values):
        try:
            task(self.stage.begin(self.site.url + redmine.ISSUES), *values)
            self.person.glance()
            self.stage.finish()
        finally:
            self.stage.clear()
        (workflow,) = self.stage.workflows
        return self.desk.api.publish(workflow)

    def guide(self, procedure, task, *values):
        """The outcome of each step. The person waits for the highlight on each control."""
        try:
            self.stage.run = self.desk.guide(self.person, procedure)
            task(Actor(self.person, is_guided=True), *values)
            return self.stage.expect_completion()
        finally:
            self.stage.clear()

    def run(self, procedure, replacements, *options):
        """The exit code, and what it says as JSON."""
        inputs = inputs_like(procedure["published"], replacements)
        options = [f"--timeout={PATIENCE}", *options, *(f"--input={key}={inputs[key]}" for key in inputs)]
        done = self.desk.server.attempt("run", procedure["id"], "--json", f"--login={self.login}", *options)
        print(done.stderr)
        assert done.stdout
        return done.returncode, json.loads(done.stdout)

    def writes_of(self, report):
        return [each["outcome"] for each in self.desk.api.get(f"executions/{report['execution']}/")["writes"]]


def instead(recorded, other):
    """An input may take an issue's subject or its number."""
    return {recorded: other, str(JAPANESE.index(recorded) + 1): str(JAPANESE.index(other) + 1)}


def without(issues, subject):
    assert subject in issues
    return {each: description for each, description in issues.items() if each != subject}


class TestInJapanese:
    @pytest.fixture(scope="class")
    @classmethod
    def office(cls, desk, regular, tmp_path_factory):
        with redmine.serve(tmp_path_factory.mktemp("redmine"), "ja", JAPANESE) as site:
            yield Office(desk, regular, site)

    @pytest.fixture(scope="class")
    @classmethod
    def creating(cls, office):
        return office.publish(redmine.create_issue, "会議室の予約", "金曜日までに")

    @pytest.fixture(scope="class")
    @classmethod
    def deleting(cls, office):
        return office.publish(redmine.delete_issue, "契約の更新")

    def test_a_person_is_guided_through_creating_an_issue(self, office, creating):
        before = office.site.issues()
        outcomes = office.guide(creating, redmine.create_issue, "銀行への連絡", "担当は森さん")
        assert office.site.issues() == before | {"銀行への連絡": "担当は森さん"}
        assert set(outcomes) == {"verified"}

    def test_a_run_creates_another_issue(self, office, creating):
        before = office.site.issues()
        code, report = office.run(
            creating, {"会議室の予約": "在庫の棚卸", "金曜日までに": "二階のみ"}, "--yes"
        )
        assert office.site.issues() == before | {"在庫の棚卸": "二階のみ"}, report
        assert (code, office.writes_of(report)) == (0, ["verified"]), report

    def test_a_person_is_guided_through_deleting_an_issue(self, office, deleting):
        def task(me):
            """Nobody has said which issue it is, so the person picks its row."""
            me.person.sees(progress="1")
            me.person.click(redmine.menu_button_of(me.page, "扉の修理"))
            redmine.delete_by_the_menu(me)

        before = office.site.issues()
        outcomes = office.guide(deleting, task)
        assert office.site.issues() == without(before, "扉の修理")
        assert set(outcomes) == {"verified"}

    def test_a_run_deletes_another_issue(self, office, deleting):
        before = office.site.issues()
        code, report = office.run(deleting, instead("契約の更新", "監査の計画"), "--yes")
        assert office.site.issues() == without(before, "監査の計画"), report
        assert (code, office.writes_of(report)) == (0, ["verified"]), report

    def test_without_yes_nothing_is_deleted(self, office, deleting):
        before = office.site.issues()
        code, report = office.run(deleting, instead("契約の更新", "植木の水やり"))
        assert (code, office.site.issues()) == (1, before), report
        assert "needs approval" in report["reason"]

    def test_with_the_recorded_issue_gone_nothing_is_deleted(self, office, deleting):
        before = office.site.issues()
        assert "契約の更新" not in before
        code, report = office.run(deleting, {}, "--yes")
        assert (code, office.site.issues()) == (1, before), report
        assert report["outcomes"] == []


class TestInGerman:
    @pytest.fixture(scope="class")
    @classmethod
    def office(cls, desk, regular, tmp_path_factory):
        with redmine.serve(tmp_path_factory.mktemp("redmine"), "de", GERMAN) as site:
            yield Office(desk, regular, site)

    def test_a_write_that_worked_is_verified(self, office):
        office.site.speak("de")
        procedure = office.publish(redmine.create_issue, "Raum buchen", "Bis Freitag")
        before = office.site.issues()
        # The page then shows these words, and they are no error of the app's.
        replacements = {"Raum buchen": "Fehler beim Drucken", "Bis Freitag": "Geht leider nicht"}
        code, report = office.run(procedure, replacements, "--yes")
        assert office.site.issues() == before | {"Fehler beim Drucken": "Geht leider nicht"}, report
        assert (code, office.writes_of(report)) == (0, ["verified"]), report

    def test_a_write_that_was_recorded_in_english_is_never_called_refused(self, office):
        office.site.speak("en")
        procedure = office.publish(redmine.create_issue, "Book a room", "Before Friday")
        office.site.speak("de")
        before = office.site.issues()
        code, report = office.run(
            procedure, {"Book a room": "Bank anrufen", "Before Friday": "Heute"}, "--yes"
        )
        assert office.site.issues() == before | {"Bank anrufen": "Heute"}, report
        assert (code, office.writes_of(report)) in [(0, ["verified"]), (4, ["unknown"])], report
