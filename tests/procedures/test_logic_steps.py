"""Building decisions and loops, typed inputs, and what readers and bundles get of them."""

import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from core.errors import Invalid
from core.screen.lists import Reading
from guidance.engine.observations import Pressed
from guidance.runs.services.run_views import build_run_view
from procedures.models import Procedure
from teams.notifications.models import Delivery
from teams.notifications.services import webhooks
from tests.support.builders import NEW, REPORTS, control, create_ticket, did, form, page, tickets
from tests.support.runs import Run
from tests.support.texts import output, ref


class Draft:
    def __init__(self, owner, session="session"):
        self.owner, self.procedure = owner, owner.draft(session=session)
        self.path = f"procedures/{self.procedure.pk}/"

    @property
    def steps(self):
        self.procedure.refresh_from_db()
        return list(self.procedure.latest.steps.all())

    def send(self, path, body, method="post"):
        body = {
            name: self.steps[each - 1].key if name in ("after", "until") else each
            for name, each in body.items()
        }
        return self.owner.send(self.path + path, body, method)

    def add(self, kind, **settings):
        assert (response := self.send("logic/", {"kind": kind, **settings})).status_code == 201, (
            response.json()
        )

    def describe(self, **settings):
        (step,) = (each for each in self.steps if each.bound.enters)
        return self.send(f"steps/{step.key}/input/", {"mode": "input", "name": "Subject", **settings})

    def run(self, **inputs):
        self.owner.send(f"{self.path}publish/")
        return Run(self.owner, self.procedure, inputs=inputs)


@pytest.fixture
def draft(owner):
    return Draft(owner)


def quiet(screen, **facts):
    return screen.replace(reading=Reading(step=1, is_quiet=True, **facts))


@pytest.mark.parametrize(
    ("kind", "good", "kept", "bad"),
    [
        ("number", " -12,5 ", "-12,5", "1,250"),
        ("date", "2027/1/5", "2027-01-05", "2027-02-30"),
        ("yes_no", "TRUE", "yes", "perhaps"),
        ("choice", "gold", "Gold", "Tin"),
    ],
)
def test_an_input_is_checked_by_its_kind_before_anything_runs(draft, kind, good, kept, bad):
    assert draft.describe(kind=kind, choices=["Gold", "Silver"], value=bad).json()["field"] == "value"
    assert draft.describe(kind=kind, choices=["Gold", "Silver"]).status_code == 200
    assert draft.run(subject=good).execution.values == {"subject": kept}
    with pytest.raises(Invalid, match=f"“Subject” is “{bad}”") as refusal:
        draft.run(subject=bad)
    assert refusal.value.field == "inputs.subject"


def test_an_optional_input_that_is_left_empty_skips_its_step(draft):
    draft.describe(is_optional=True, value="A default")
    run = draft.run(subject=" ")
    run.sees(tickets())
    run.does("New ticket")
    assert run.sees(form()).number == 3
    assert run.execution.state.outcomes == ["verified", "omitted"]


def test_a_renamed_input_is_renamed_everywhere_and_keeps_its_old_key_for_callers(draft):
    draft.add("decide", test="text", value="subject")
    step = draft.send("steps/", {"kind": "compose", "after": 4}).json()
    draft.send(
        f"steps/{step['id']}/composition/",
        {"outputs": [output("Note", "note", ref("inputs.subject"))]},
        "patch",
    )
    draft.describe(name="Problem")
    stored = json.dumps([[each.instruction, each.composition] for each in draft.steps])
    assert "{problem}" in stored
    assert "inputs.problem" in stored
    assert "inputs.subject" not in stored
    assert draft.run(subject="Laptop").execution.values == {"problem": "Laptop"}


@pytest.mark.parametrize(
    ("test", "value", "text", "answer"),
    [
        ("exceeds", "10", "9.5", 0),
        ("exceeds", "2027-01-05", "2027-02-01", 1),
        ("exceeds", "1.250", "2", None),
        ("exceeds", "many", "2", None),
        ("equals", "ANN  Lee", "ann lee", 0),
        ("equals", "1.10", "1.1", None),
        ("equals", "Ann", "Bo", 1),
    ],
)
def test_values_are_compared_and_a_person_is_asked_if_that_is_not_clear(draft, test, value, text, answer):
    draft.add("decide", test=test, value="subject", text=text)
    run = draft.run(subject=value)
    assert run.execution.state.answers.get(0) == answer
    if answer is None:
        assert run.step.options == ["Yes", "No"]
        run.tell(Pressed(button="confirm", option=1))
        assert run.execution.state.answers == {0: 1}
    run.replays()


@pytest.mark.parametrize(
    ("screen", "answer"),
    [
        (quiet(page("/tickets", "Tickets", control("link", "Laptop"))), 0),
        (quiet(tickets()), 1),
        (tickets(), None),
        (page("/tickets", "Tickets", control("link", "Laptop")), None),
        (quiet(tickets(), has_failed=True), None),
        (quiet(page("/tickets", "No results for Laptop")), None),
        (quiet(page("/tickets", "Tickets", control("alert", "Try again later", invalid=True))), None),
    ],
)
def test_only_a_quiet_and_sound_page_decides(draft, screen, answer):
    draft.add("decide", test="text", value="subject")
    run = draft.run(subject="Laptop")
    run.sees(screen)
    assert run.execution.state.answers.get(0) == answer


def test_a_step_sends_a_webhook_and_another_ends_the_run(draft, owner, settings):
    draft.add("end", instruction="Nothing to do.")
    draft.add("webhook", text="early")
    assert "No webhook" in draft.run(subject="Laptop").step.hint
    settings.WEBHOOK_NETWORKS = ["127.0.0.1"]
    webhooks.add_webhook(owner.member, url="http://127.0.0.1:9/", events=["execution.step"])
    run = draft.run(subject="Laptop")
    (delivery,) = Delivery.objects.all()
    assert (delivery.data["name"], delivery.data["values"]) == ("early", {"subject": "Laptop"})
    assert (run.execution.is_verified, build_run_view(run.execution).result) == (True, "Nothing to do.")


def test_readers_and_bundles_get_branches_and_loops(draft, owner):
    draft.add("decide", test="text", value="subject", until=3, answer="No")
    draft.add("repeat", items_of="subject", name="Subjects", bound=20)
    owner.publish(draft.procedure)
    for path in (f"/{draft.path}", f"/{draft.path}export/html/"):
        text = owner.portal.get(path).text
        for words in ("Do steps 2 to 5 for each, for at most 20.", "If no, do steps 3 to 5."):
            assert words in text
    content = owner.send(f"{draft.path}export/bundle/", method="get").content
    assert json.loads(zipfile.ZipFile(io.BytesIO(content)).read("procedure.json"))["version"] == 2
    (imported,) = owner.api.post(
        "/api/v1/procedures/import/", {"files": SimpleUploadedFile("a.zip", content)}
    ).json()
    copy = Procedure.objects.get(pk=imported["id"]).published
    assert copy.works_like(draft.procedure.published)
    assert [slot.key for slot, _ in copy.inputs] == ["subjects"]


def test_a_loop_stays_whole_while_steps_are_added_moved_and_deleted(draft):
    draft.add("repeat", items_of="subject", until=2)
    draft.send("steps/", {"kind": "note", "instruction": "Look.", "after": 2})
    assert [bool(each.depends_on) for each in draft.steps] == [False, True, True, True, False]
    draft.send(f"steps/{draft.steps[2].key}/move/", {"to": 4})
    assert [bool(each.depends_on) for each in draft.steps] == [False, True, True, False, False]
    draft.send(f"steps/{draft.steps[0].key}/", {}, "delete")
    assert not any(each.depends_on for each in draft.steps)


@pytest.mark.parametrize(
    ("logic", "words"),
    [
        ({"kind": "read"}, "Point at the list"),
        ({"kind": "wait", "test": "control"}, "Point at the control"),
        ({"kind": "repeat", "items_of": "subject", "until": 1}, "only inside the loop"),
    ],
)
def test_unfinished_logic_is_not_published(draft, logic, words):
    draft.add(**logic)
    assert words in draft.send("publish/", {}).json()["detail"]


def test_another_recording_becomes_a_branch_with_what_tells_it_apart(draft, owner):
    closed = page("/tickets/new", "The desk is closed", later := control("button", "Remind me"))
    items = [
        tickets(),
        did("click", NEW, tickets()),
        closed,
        did("click", later, closed),
        page("/tickets", "Tickets", REPORTS),
    ]
    owner.finalize(recording := owner.record(items, "other"))
    proposal = draft.send("alternative/", {"recording": recording.pk}).json()
    assert (proposal["at"], len(proposal["own"]), proposal["other"]) == (1, 2, ["Click “Remind me”."])
    sentences = [each["sentence"] for each in proposal["tests"]]
    assert "Does the page say “The desk is closed”?" in sentences
    draft.send("branch/", {"recording": recording.pk, "test": sentences.index("Is “Remind me” on the page?")})
    assert [each.on_answer for each in draft.steps] == ["", "", "No", "No", "Yes"]
    for screen, number in ((closed, 5), (form(), 3)):
        run = draft.run()
        run.sees(tickets())
        run.does("New ticket")
        assert run.sees(screen.replace(reading=Reading(step=2, is_quiet=True))).number == number
    owner.finalize(same := owner.record(create_ticket("Other"), "same"))
    assert Draft(owner, "third").send("alternative/", {"recording": same.pk}).status_code == 409
