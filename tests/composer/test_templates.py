import json

from django.test import Client

from composer.models import Template
from teams.services.tokens import create_token
from tests.support.texts import output, ref, translated

NOTE = {"name": "Note", "outputs": [output("Subject", "For ", ref("customer"))]}


def test_a_template_is_saved_and_rendered_through_the_api(editor, member):
    made = editor.send("templates/", NOTE).json()
    path = f"templates/{made['id']}/"
    editor.send(path, {"outputs": [made["outputs"][0] | {"label": "Title"}]}, "patch")
    member.api = Client(
        headers={"Authorization": f"Bearer {create_token(member.member, 'BI', is_read_only=True)}"}
    )
    assert member.send(f"{path}render/", {"context": {"customer": "*Jo*"}}).json() == {
        "subject": "For \\*Jo\\*"
    }
    assert member.send(f"{path}render/").json()["field"] == "outputs.subject"
    stale = {"content_type": "application/json", "headers": {"If-Match": made["fingerprint"]}}
    assert editor.api.patch(f"/api/v1/{path}", {"name": "Late"}, **stale).status_code == 412
    assert editor.send(path, {"outputs": [output("A", ref("a b"))]}, "patch").status_code == 400


def test_a_translation_is_rendered_for_its_language_and_needs_only_its_own_values(editor):
    outputs = [translated(NOTE["outputs"][0], de=["Für ", ref("kunde")]), output("Sign", "Jo")]
    path = f"templates/{editor.send('templates/', NOTE | {'outputs': outputs}).json()['id']}/"

    def rendered(context, **language):
        return editor.send(f"{path}render/", {"context": context, **language}).json()

    assert rendered({"kunde": "A"}, language="de-AT") == {"subject": "Für A", "sign": "Jo"}
    assert rendered({"customer": "B"}, language="fr") == rendered({"customer": "B"})
    assert rendered({"customer": "B"})["subject"] == "For B"
    for faulty in ({"de": [ref("a b")]}, {"German": ["A"]}):
        refusal = editor.send(path, {"outputs": [translated(output("A"), **faulty)]}, "patch").json()
        assert refusal["field"].startswith(f"outputs[0].translations.{next(iter(faulty))}")


def test_an_output_without_translations_is_stored_as_it_always_was(editor):
    plain = editor.send("templates/", NOTE).json()
    empty = editor.send("templates/", NOTE | {"outputs": [translated(NOTE["outputs"][0])]}).json()
    assert (list(empty["outputs"][0]), empty["fingerprint"]) == (
        ["label", "key", "document"],
        plain["fingerprint"],
    )


def test_each_example_is_a_template_that_any_run_can_fill_in(editor):
    examples = editor.get("templates/examples/")
    assert [each["name"] for each in examples] == ["Ticket note", "Customer reply", "Summary prompt"]
    for example in examples:
        assert editor.send("templates/", example).status_code == 201
        shown = editor.portal.post("/templates/preview/", {"outputs": json.dumps(example["outputs"])}).json()
        assert all(each["html"] for each in shown["texts"])


def test_two_editors_do_not_overwrite_each_other_unasked(editor, owner):
    made = editor.send("templates/", NOTE).json()
    form = {"name": "Mine", "outputs": json.dumps(made["outputs"]), "seen": made["fingerprint"]}
    owner.send(f"templates/{made['id']}/", {"name": "Theirs"}, "patch")
    for path in (f"/templates/{made['id']}/", f"/admin/composer/template/{made['id']}/change/"):
        page = editor.portal.post(path, form).text
        assert ("has changed this template" in page, 'value="Mine"' in page) == (True, True)
    editor.portal.post(path, form | {"seen": Template.objects.get().fingerprint})
    assert Template.objects.get().name == "Mine"
