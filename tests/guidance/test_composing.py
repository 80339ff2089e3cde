"""Steps that write text, in drafts and in runs."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from automation.calls.models import ServerRun
from core.screen.text_eraser import Eraser
from guidance.runs.services.run_views import build_run_view
from procedures.models import Procedure
from procedures.services import compose_steps
from teams.notifications.models import Delivery, Event, Webhook
from tests.support import customers
from tests.support.customers import customer, saved
from tests.support.runs import Run
from tests.support.teams import Colleague, work
from tests.support.texts import output, ref, text, translated

NOTE = output("Note", text("For", "bold"), " ", ref("who"), ", by ", ref("user.email"))


class Author:
    """Of "open a customer, fill in Note, fill in Team, save"."""

    def __init__(self, editor):
        self.editor, self.procedure = editor, editor.draft(customers.add_note("Acme", "Call"))
        self.path = f"procedures/{self.procedure.pk}/"
        self.open, self.note, self.team, self.save = (each.key for each in self.procedure.draft.steps.all())

    def do(self, step, action, method="post", status=200, **body):
        response = self.editor.send(f"{self.path}steps/{f'{step}/' if step else ''}{action}", body, method)
        assert response.status_code == status, response.content
        return response.content and response.json()

    def compose(self, after, *outputs, name="Reply"):
        template = self.editor.send("templates/", {"name": name, "outputs": outputs}).json()
        return self.do(None, "", status=201, kind="compose", after=after, template=template["id"])["id"]

    def refusal(self):
        return self.editor.send(f"{self.path}publish/").json().get("detail")

    def run(self, **options):
        return Run(self.editor, self.editor.publish(self.procedure), **options)


@pytest.fixture
def author(editor):
    return Author(editor)


@pytest.fixture
def noting(author):
    """It notes the customer's name, writes a note, and has that entered."""
    step = author.compose(author.open, NOTE)
    author.do(step, "captures/", label="Who", source="heading")
    author.do(author.note, "input/", mode="markdown", value="vars.reply.note")
    return step


def opened(run, name="Globex"):
    run.sees(customers.customers())
    run.does(f"Edit {name}")
    return run.sees(customer(name))


def texts(run):
    return {each.path: each.markdown for each in build_run_view(run.execution).outputs}


@pytest.mark.parametrize(
    "pasted",
    [
        "**For** Globex, by editor@support.example",
        "For Globex, by •••",
        "Hi! For Globex, by editor@support.example",
    ],
)
def test_a_noted_value_is_composed_and_has_to_reach_the_field(author, noting, editor, pasted):
    author.do(author.save, "", "patch", instruction="Save {vars.reply.note}, {not.this}")
    Webhook.objects.create(team=editor.member.team, events=[Event.FINISHED])
    run, note = author.run(), "**For** Globex, by editor@support.example"
    step = opened(run)
    assert (step.number, step.value, step.output, step.highlight) == (3, note, "vars.reply.note", "Note")
    run.does("Note", "input")
    assert run.sees(customer("Globex", "Something else")).number == 3
    run.sees(customer("Globex", pasted))
    run.does("Team", "input")
    step = run.sees(customer("Globex", pasted, "Billing"))
    assert step.instruction == "Save “For Globex, by editor@support.example”, {not.this}"
    run.does("Save")
    assert run.sees(saved("Globex")) is None
    assert run.execution.is_verified
    assert Delivery.objects.get().data["vars"] == {"reply": {"note": note}}
    assert "<strong>For</strong> Globex" in editor.portal.get(run.execution.get_absolute_url()).text
    assert editor.get(f"executions/{run.execution.pk}/outputs/")[0]["text"].startswith("For Globex")
    run.replays()


@pytest.mark.parametrize(
    ("language", "starter", "is_on_server", "written"),
    [
        ("de", "person", False, "Hallo"),
        ("fr", "person", False, "Hello"),
        ("de", "run", False, "Hello"),
        ("de", "batch", True, "Hello"),
    ],
)
def test_a_run_writes_in_its_persons_language(author, editor, language, starter, is_on_server, written):
    author.compose(author.open, translated(output("Note", "Hello"), de=["Hallo"]))
    editor.member.user.language = language
    editor.member.user.save()
    run = author.run(starter=starter)
    if is_on_server:
        ServerRun.objects.create(team=editor.member.team, execution=run.execution)
    opened(run)
    assert texts(run) == {"vars.reply.note": written}
    run.replays()


def test_a_row_on_the_server_is_unwatched_from_its_first_step(author, editor):
    author.compose(author.open, translated(output("Note", "Hello"), de=["Hallo"]))
    author.procedure.draft.steps.filter(position=0).delete()
    for position, each in enumerate(author.procedure.draft.steps.all()):
        author.procedure.draft.steps.filter(pk=each.pk).update(position=position)
    editor.member.user.language = "de"
    editor.member.user.save()
    assert texts(author.run(starter="batch", is_on_server=True)) == {"vars.reply.note": "Hello"}


def test_a_translations_references_are_validated_renamed_and_erased(author):
    first = author.compose(author.open, output("Note", "Hello"))
    second = author.compose(first, translated(output("B", "Bye"), de=[ref("vars.reply.gone")]), name="End")
    assert "“B (de)” refers to vars.reply.gone" in author.refusal()
    outputs = [translated(output("B", "Bye"), de=["Globex ", ref("vars.reply.note")])]
    compose_steps.edit_composition(author.editor.member, author.procedure, second, outputs=outputs)
    compose_steps.edit_composition(author.editor.member, author.procedure, first, name="globex")
    stored = author.procedure.draft.steps.get(key=second).composition
    assert "vars.globex.note" in json.dumps(stored)
    erased = json.dumps(Eraser(["Globex"], new_name="erased").document(stored))
    assert "globex" not in erased.lower()


def test_going_back_passes_over_it_and_writes_it_again(author, noting):
    run = author.run()
    opened(run)
    assert (run.says("press", button="back").number, texts(run)) == (1, {})
    assert "Initech" in opened(run, "Initech").value
    run.replays()


def test_after_typing_it_waits_and_has_all_that_was_typed(author):
    author.compose(author.note, output("A", ref("inputs.note"), " in ", ref("procedure.title")))
    run = author.run()
    opened(run)
    run.does("Note", "input")
    assert run.sees(customer("Globex", "Call b")).kind == "compose"
    run.sees(customer("Globex", "Call back"))
    assert run.says("press", button="confirm").highlight == "Team"
    assert texts(run) == {"vars.reply.a": f"Call back in {author.procedure}"}
    run.replays()


def test_a_missing_value_fails_the_whole_step_and_names_it(author):
    author.compose(None, output("Fine", "Hello"), output("Later", ref("inputs.team")))
    run = author.run()
    assert run.step.hint.startswith("“Later” needs “Team” (inputs.team), which has no value.")
    assert (run.says("press", button="confirm").number, texts(run)) == (1, {})
    assert (run.says("press", button="skip").number, run.execution.state.outcomes) == (2, ["skipped"])
    given = Run(author.editor, author.procedure, inputs={"team": "0"})
    assert (given.step.number, texts(given)["vars.reply.later"]) == (2, "0")
    author.do(author.team, "input/", mode="input", name="Team", value="Sales")
    assert texts(author.run())["vars.reply.later"] == "Sales"


def test_a_text_that_was_not_written_verifies_nothing(author, noting):
    author.do(noting, "composition/", "patch", outputs=[output("Note", ref("inputs.team"))])
    run = author.run()
    opened(run)
    assert run.says("press", button="skip").hint.startswith("“Note” has not been written.")
    run.does("Note", "input")
    assert run.sees(customer("Globex", "Anything")).number == 3
    assert run.says("press", button="back").kind == "compose"


@pytest.mark.parametrize("fills_in_team", [True, False])
def test_someone_who_goes_straight_on_has_it_written_on_the_way(author, fills_in_team):
    author.do(author.team, "", "patch", is_optional=True)
    author.compose(author.team, output("A", ref("inputs.note")))
    run = author.run()
    opened(run)
    run.does("Note", "input")
    run.sees(customer("Globex", "Call"))
    if fills_in_team:
        run.does("Team", "input")
        assert run.sees(customer("Globex", "Call", "Sales")).kind == "compose"
    run.does("Save")
    assert run.sees(saved("Globex")) is None
    assert (run.execution.is_verified, texts(run)) == (True, {"vars.reply.a": "Call"})
    run.replays()


def test_going_forward_again_writes_it_again(author):
    author.compose(author.note, output("A", ref("inputs.note")))
    run = author.run()
    opened(run)
    run.does("Note", "input")
    run.sees(customer("Globex", "Call"))
    for button in ("confirm", "back", "forward", "forward"):
        run.says("press", button=button)
    assert (run.step.highlight, texts(run)) == ("Team", {"vars.reply.a": "Call"})


def test_a_field_that_an_editor_calls_secret_is_not_kept_and_cannot_be_noted(author):
    author.do(author.note, "input/", mode="secret", name="Code")
    step = author.compose(author.note, output("A", ref("copy")))
    author.do(step, "captures/", label="Copy", source="field", which="Note")
    run = author.run()
    opened(run)
    run.does("Note", "input")
    assert "has no value" in run.sees(customer("Globex", "sesame")).hint
    assert "sesame" not in str([list(each.values()) for each in (run.execution.screens, run.execution.log)])


def test_merging_keeps_quotes_and_noted_values(author, noting):
    note = author.do(
        None, "", status=201, kind="note", after=author.team, instruction="Say {vars.reply.note}."
    )
    author.do(author.team, "captures/", label="Where", source="address", which="2")
    author.do(note["id"], "merge/")
    merged = author.do(author.team, "merge/")
    assert "Say {vars.reply.note}." in merged["instruction"]
    assert [len(merged["binding"][each]) for each in ("quotes", "captures")] == [1, 1]
    assert "enters a text" in author.do(author.note, "merge/", status=409)["detail"]


def test_publishing_refuses_what_cannot_exist_by_that_step(author, noting):
    author.do(noting, "move/", to=2)
    assert author.refusal() == "Step 2: Its field refers to vars.reply.note, which cannot exist by this step."
    author.do(noting, "move/", to=1)
    author.do(author.team, "input/", mode="secret", name="PIN")
    for path, words in (
        ("inputs.team", "is a secret"),
        ("vars.reply.note", "cannot"),
        ("run.id.x", "cannot"),
    ):
        author.do(noting, "composition/", "patch", outputs=[output("Note", ref(path))])
        assert f"“Note” refers to {path}, which {words}" in author.refusal()


def test_a_text_of_one_branch_is_not_there_in_another(author):
    question = author.do(None, "", status=201, kind="question", instruction="New?", options=["Yes", "No"])[
        "id"
    ]
    first = author.compose(question, output("A", ref(f"steps.s{question[:8]}.answer")))
    second = author.compose(first, output("B", ref("reply.a")), name="Second")
    for step, answer in ((first, "Yes"), (second, "No")):
        author.do(step, "", "patch", only_if={"question": question, "answer": answer})
    assert "reply.a, which cannot exist" in author.refusal()
    author.do(second, "", "patch", only_if={"question": question, "answer": "Yes"})
    run = author.run()
    run.says("press", button="confirm", option=0)
    assert texts(run) == {"vars.reply.a": "Yes", "vars.second.b": "Yes"}


def test_later_steps_follow_a_new_label_key_and_name(author, noting):
    author.do(author.save, "", "patch", instruction="Save {vars.reply.note}.")
    later = author.compose(noting, output("B", ref("vars.reply.note")), name="Second")
    changed = {"outputs": [NOTE | {"label": "Memo"}], "renamed": {"memo": "note"}, "name": "mail"}
    author.do(noting, "composition/", "patch", **changed)
    for taken in ("mail", "user", "who"):
        assert author.do(later, "composition/", "patch", 400, name=taken)["field"] == "name"
    run = author.run()
    assert opened(run).output == "vars.mail.memo"
    assert texts(run)["vars.second.b"].startswith("\\*\\*For")
    assert "Save <var>Memo</var>" in author.editor.portal.get(author.procedure.get_absolute_url()).text


def test_a_published_version_keeps_the_template_as_it_was(author, editor):
    step = author.compose(None, output("A", "Old"))
    author.do(author.note, "input/", mode="text", value="vars.reply.a")
    run, template = author.run(), editor.get("templates/")["results"][0]["id"]
    editor.send(f"templates/{template}/", {"outputs": [output("A", "New", key="b")]}, "patch")
    assert "Replace them with" in editor.portal.get(f"/{author.path}edit/").text
    editor.portal.post(f"/{author.path}steps/{step}/template/")
    editor.erase(f"templates/{template}/")
    assert texts(run) == texts(Run(editor, author.procedure)) == {"vars.reply.a": "Old"}
    assert texts(author.run()) == {"vars.reply.b": "New"}


def test_the_model_is_sent_a_composed_prompt(author, model, settings):
    step = author.compose(None, output("Prompt", "Greet ", ref("user.email")))
    author.do(None, "", status=201, kind="ask", after=step, prompt="vars.reply.prompt")
    model.behave = lambda _: (400, {}, {})
    run = author.run()
    assert run.step.phase == "checking"
    work()
    run.execution.refresh_from_db()
    assert "no usable answer" in run.step.hint
    model.behave = lambda _: json.dumps({"text": "**Hello**"})
    run.says("press", button="confirm")
    work()
    run.execution.refresh_from_db()
    assert model.requests[-1]["messages"][1]["content"] == "Greet editor@support.example"
    assert (run.step.number, texts(run)["vars.model.answer"]) == (3, "**Hello**")
    run.replays()
    settings.OPENAI_BASE_URL = settings.OPENAI_API_KEY = ""
    assert Run(author.editor, author.procedure).step.hint.startswith("No model is set")
    assert "No model is set" in author.editor.portal.get(f"/{author.path}edit/").text


def test_an_included_procedure_writes_with_its_own_names(author, noting, editor):
    outer = editor.imported("1. Finish.\n")
    editor.send(
        f"procedures/{outer.pk}/steps/",
        {"kind": "procedure", "included": editor.publish(author.procedure).pk},
    )
    step = opened(Run(editor, editor.publish(outer)))
    assert (step.output, step.value[:14]) == ("vars.step1_reply.note", "**For** Globex")


def test_it_survives_a_bundle_learning_again_and_a_redaction(author, noting, editor):
    editor.send(f"{author.path}relearn/")
    run = author.run()
    opened(run)
    other, bundle = (
        Colleague("editor", team="Other"),
        editor.api.get(f"/api/v1/{author.path}export/bundle/").content,
    )
    copy = other.api.post(
        "/api/v1/procedures/import/", {"files": SimpleUploadedFile("a.zip", bundle)}
    ).json()[0]
    assert opened(Run(other, Procedure.objects.get(pk=copy["id"]))).value.endswith("editor@other.example")
    shot = author.procedure.published.steps.first().screenshot_id
    editor.send(f"screenshots/{shot}/redact/", {"region": [0, 0, 9, 9], "phrases": ["Globex", "user"]})
    assert "Globex" not in str(editor.get(f"executions/{run.execution.pk}/outputs/"))
    assert opened(Run(editor, author.procedure), "Initech").value.endswith("editor@support.example")
