"""One set of steps, with wording, labels and screenshots for each language."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import translation
from lxml import etree, html

from core.messages import Message, say
from core.screen.bindings import Slot
from core.screen.typed_values import clean_value
from guidance.runs.services import permissions, starting
from infra.languages import words
from procedures.localising import localise
from procedures.models import Answer, Procedure, Step, Translation
from procedures.services import drafts, editing, sharing, step_order
from teams.models import Team, User
from tests.support.clerk import Clerk
from tests.support.model import data_in
from tests.support.teams import Colleague, work

GUIDE = """# Refund an order

1. Open **Orders** and read [the rules](https://wiki.example/rules).
2. Type the reason.

   - Keep it short & clear.
"""
GERMAN = {"Accept-Language": "de"}


@pytest.fixture
def guide(editor):
    return editor.publish(editor.imported(GUIDE))


def passages(person, procedure, language="de"):
    return {each["place"]: each for each in person.get(f"procedures/{procedure.pk}/translations/{language}/")}


def translate(person, procedure, texts, **more):
    keys = {passages(person, procedure)[place]["key"]: text for place, text in texts.items()}
    return person.send(f"procedures/{procedure.pk}/translations/de/", {"texts": keys, **more}, "patch")


def read(person, procedure):
    return person.portal.get(procedure.get_absolute_url(), headers=GERMAN).text


def xliff_of(person, procedure):
    return person.send(f"procedures/{procedure.pk}/translations/de/xliff/", method="get").content


def with_targets(content, change):
    def both(found):
        return f"{found[0]}<target>{change(found[1])}</target>"

    return re.sub(r"<source>(.*?)</source>", both, content.decode()).encode()


def upload(person, procedure, content):
    address = f"/api/v1/procedures/{procedure.pk}/translations/de/xliff/"
    return person.api.put(address, content, content_type="application/octet-stream")


def test_readers_get_their_language_everywhere(editor, member, guide, tmp_path):
    translate(editor, guide, {"The title": "Bestellung erstatten", "Step 2": "Grund <eingeben>."})
    Team.objects.update(allows_public_links=True)
    editor.member.team.refresh_from_db()
    link = sharing.create_link(editor.member, guide)
    call_command("export", guide.pk, format="markdown", output=tmp_path / "a.md", language="de")
    for text in (
        read(member, guide),
        member.portal.get(f"{guide.get_absolute_url()}slides/", headers=GERMAN).text,
        member.portal.get(f"{guide.get_absolute_url()}export/html/?language=de").text,
        member.api.get(f"/api/v1/procedures/{guide.pk}/export/html/?language=de").text,
        member.api.get(f"/shared/{link.secret}/", headers=GERMAN).text,
        (tmp_path / "a.md").read_text().replace("\\<", "&lt;").replace("\\>", ">"),
    ):
        assert ("Bestellung erstatten" in text, "Grund &lt;eingeben" in text, "the reason" in text) == (
            True,
            True,
            False,
        )
    assert "Bestellung erstatten" in member.portal.get("/procedures/?q=grund", headers=GERMAN).text
    assert "Grund" not in member.portal.get(guide.get_absolute_url()).text
    assert member.get(f"procedures/{guide.pk}/")["published"]["title"] == "Refund an order"


def test_a_generated_step_needs_no_translation_and_names_the_apps_own_label(editor, member):
    procedure = editor.publish()
    save = procedure.published.steps.last()
    assert isinstance(save.instruction, Message)
    Step.objects.filter(pk=save.pk).update(labels={"de-de": "Sichern"})
    assert passages(editor, procedure)["Step 3"]["status"] == "automatic"
    sentence = re.findall(r'<div class="sentence">(.*?)</div>', read(member, procedure))[-1]
    assert ("Sichern" in sentence, "Save" in sentence, "Click" in sentence) == (True, False, False)
    translate(editor, procedure, {"The name of a value in step 2": "Betreff"})
    assert '<label for="input-subject">Betreff' in read(member, procedure)


def test_a_generated_step_stays_one_until_an_editor_changes_its_words(editor):
    procedure = editor.publish()
    key = procedure.published.steps.last().key
    editing.edit_step(editor.member, procedure, key, instruction="Click “Save”.", heading="Finish")
    assert isinstance(procedure.draft.steps.last().instruction, Message)
    editing.edit_step(editor.member, procedure, key, instruction="Press “Save”.")
    Step.objects.filter(key=key).update(labels={"de": "Sichern"})
    assert "Press <b><bdi>Save" in editor.portal.get(
        f"{procedure.get_absolute_url()}draft/", headers=GERMAN
    ).text.replace("<strong>", "<b><bdi>").replace("<bdi><bdi>", "<bdi>")
    drafts.undo(editor.member, procedure)
    assert isinstance(procedure.draft.steps.last().instruction, Message)
    for text in ("Click “Save”.x", "Click “Save”."):
        editing.edit_step(editor.member, procedure, key, instruction=text)
    assert isinstance(procedure.draft.steps.last().instruction, Message)


def test_a_change_of_the_source_outdates_its_translation_once_it_is_published(editor, member, guide):
    translate(editor, guide, {"Step 2": "Grund eingeben."})
    editing.edit_step(
        editor.member, guide, guide.published.steps.last().key, instruction="Leave the reason empty."
    )
    assert ("?language=en" in read(member, guide), "Leave the" in read(member, guide)) == (False, False)
    editor.publish(guide)
    assert passages(editor, guide)["Step 2"]["status"] == "outdated"
    assert all(each in read(member, guide) for each in ("?language=en", "Grund eingeben", "Leave the reason"))
    translate(editor, guide, {"Step 2": "Grund leer lassen."})
    assert "Leave the" not in read(member, guide)


def test_xliff_keeps_formatting_and_structure(editor, member, guide):
    content = xliff_of(editor, guide)
    assert len(etree.fromstring(content).findall(".//{urn:oasis:names:tc:xliff:document:1.2}trans-unit")) == 4
    german = {"Open": "Öffne", "the rules": "die Regeln", "short": "kurz"}
    translated = with_targets(
        content, lambda text: re.sub("|".join(german), lambda each: german[each[0]], text)
    )
    utf16 = translated.decode().replace("utf-8", "utf-16").encode("utf-16")
    assert upload(editor, guide, utf16).status_code == 200
    page = read(member, guide)
    assert re.search(
        r'Öffne <(b|strong)>Orders</.*href="https://wiki.example/rules"[^>]*>die Regeln</a>', page
    )
    assert re.search(r"<li[^>]*>.*Keep it kurz &amp; clear", page)
    assert re.search(r'<target>Öffne <g id="1">Orders</g>', xliff_of(editor, guide).decode())


def test_a_translation_that_drops_an_input_is_refused_by_its_step(editor):
    procedure = editor.draft()
    editing.edit_step(
        editor.member, procedure, procedure.draft.steps.all()[1].key, instruction="Enter {subject}."
    )
    content = with_targets(xliff_of(editor, procedure), lambda text: re.sub(r"<ph.*</ph>", "es", text))
    assert (
        upload(editor, procedure, content).json()["detail"]
        == "Step 2: The translation has to keep {subject}."
    )
    assert not Translation.objects.exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:-20], "is not valid XML"),
        (lambda text: text.replace(b'target-language="de"', b'target-language="fr-FR"'), "“fr-FR”"),
        (lambda text: text.replace(b'original="', b'original="x'), "another procedure"),
        (lambda text: text.replace(b'version="1.2"', b'version="2.0"'), "XLIFF 1.2"),
        (lambda text: re.sub(rb"<target>Keep.*?</target>", b"", text), "Step 2: Only a part"),
        (lambda text: re.sub(rb"<target>.*?</target>", b"<target/>", text), "no translated text"),
    ],
)
def test_a_bad_xliff_file_is_refused_with_its_cause(editor, guide, change, cause):
    assert cause in upload(editor, guide, change(with_targets(xliff_of(editor, guide), str))).json()["detail"]
    assert not Translation.objects.exists()


def test_a_file_from_before_a_change_keeps_its_other_translations(editor, guide):
    file = SimpleUploadedFile("a.xlf", with_targets(xliff_of(editor, guide), str))
    editing.edit_details(editor.member, guide, title="Refund")
    editor.publish(guide)
    page = editor.portal.post(f"{guide.get_absolute_url()}languages/de/xliff/", {"file": file}, follow=True)
    assert "reworded since: The title." in page.text
    assert [each["status"] for each in passages(editor, guide).values()] == [
        "missing",
        "translated",
        "translated",
    ]


class Page:
    """The side-by-side form, as it was when someone opened it."""

    def __init__(self, person, procedure):
        self.person, self.address = person, f"{procedure.get_absolute_url()}languages/de/"
        self.read(person.portal.get(self.address))

    def read(self, response):
        form = html.fromstring(response.text).get_element_by_id("translation")
        self.text, self.values = response.text, dict(form.form_values())
        self.names = {each.get("aria-label"): each.name for each in form.iter("textarea")}

    def save(self, typed):
        typed = {self.names[place]: text for place, text in typed.items()}
        self.read(self.person.portal.post(self.address, self.values | typed, follow=True))


def texts():
    return sorted(each.text for each in Translation.objects.all())


def test_the_side_by_side_form_keeps_what_was_typed_when_it_is_refused(editor, guide):
    (page := Page(editor, guide)).save({"The title": "Erstatten", "Step 1": "Nimm {kunde}."})
    assert ("Step 1: The original has no {kunde}." in page.text, ">Deutsch</h1>" in page.text) == (True, True)
    page.save({"Step 1": ""})
    assert texts() == ["Erstatten"]


def test_an_open_form_loses_neither_a_colleagues_text_nor_its_own(editor, guide):
    page = Page(editor, guide)
    translate(editor, guide, {"Step 1": "Öffnen."})
    editing.edit_details(editor.member, guide, title="Refund")
    editor.publish(guide)
    page.save({"The title": "Erstatten"})
    assert ("The title: The original has changed" in page.text, texts()) == (True, ["Öffnen."])
    page.save({})
    assert texts() == ["Erstatten", "Öffnen."]


def test_an_answer_keeps_its_own_translation_when_the_answers_are_reordered(editor, member, guide):
    asking = step_order.add_step(
        editor.member, guide, kind="question", instruction="New?", options=["Yes", "No"]
    )
    last = guide.draft.steps.last().key
    editing.edit_step(editor.member, guide, last, only_if=Answer(question=asking.key, answer="No"))
    editor.publish(guide)
    rows = editor.get(f"procedures/{guide.pk}/translations/de/")
    given = {each["key"]: {"Yes": "Jawohl", "No": "Niemals"}.get(each["original"], "") for each in rows}
    editor.send(f"procedures/{guide.pk}/translations/de/", {"texts": given}, "patch")
    editing.edit_step(editor.member, guide, asking.key, options=["No", "Yes"])
    page = read(member, editor.publish(guide))
    assert ("Niemals · Jawohl" in page, "„Niemals“" in page) == (True, True)


def test_an_outdated_description_gives_way_to_the_original(editor, member, guide):
    editing.edit_details(editor.member, guide, description="Up to 500.")
    translate(editor, editor.publish(guide), {"The description": "Bis 500."})
    editing.edit_details(editor.member, guide, description="Up to 100.")
    page = member.portal.get(f"{editor.publish(guide).get_absolute_url()}export/html/?language=de").text
    assert ("Up to 100." in page, "Bis 500." in page) == (True, False)


def test_xliff_targets_count_as_their_states_say(editor, guide):
    content = with_targets(xliff_of(editor, guide), str)
    for state in (b"needs-translation", b"needs-review-translation"):
        content = content.replace(b"<target>", b'<target state="%s">' % state, 1)
    assert [each["status"] for each in upload(editor, guide, content).json()] == [
        "missing",
        "waiting",
        "translated",
    ]


def test_in_a_team_with_reviews_another_editor_approves(editor, member, guide):
    Team.objects.update(requires_review=True)
    translate(editor, guide, {"The title": "Erstatten"})
    assert translate(editor, guide, {}, approve=True).status_code == 403
    assert "Erstatten" not in read(member, guide)
    translate(Colleague("editor", name="other"), guide, {}, approve=True)
    assert "Erstatten" in read(member, guide)


@pytest.mark.parametrize("keeps_the_input", [True, False])
def test_a_models_draft_waits_for_an_editor_and_may_not_drop_anything(editor, member, model, keeps_the_input):
    def behave(request):
        texts = [f"DE {each}" for each in data_in(request)["texts"]]
        return json.dumps(
            {"texts": texts if keeps_the_input else [each.replace("Subject”", "Betreff”") for each in texts]}
        )

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("infra.llm.gateway.is_configured", lambda: False)
        procedure = editor.draft()
    key, model.behave = procedure.draft.steps.all()[1].key, behave
    editing.edit_step(editor.member, procedure, key, instruction="Put {subject} in “Subject”.")
    editor.publish(procedure)
    editor.portal.post(f"{procedure.get_absolute_url()}languages/de/draft/")
    work()
    assert "DE " not in read(member, procedure)
    assert procedure.translation_jobs.filter(has_failed=True).exists() != keeps_the_input
    translate(editor, procedure, {}, approve=True)
    assert ("DE Put" in read(member, procedure)) == keeps_the_input


def test_a_public_page_offers_the_languages_that_the_guide_has(editor, guide):
    Team.objects.update(allows_public_links=True)
    editor.member.team.refresh_from_db()
    address = f"/shared/{sharing.create_link(editor.member, guide).secret}/"
    assert "hreflang" not in editor.api.get(address).text
    translate(editor, guide, {"The title": "Erstatten"})
    assert html.fromstring(editor.api.get(address).text).xpath("//a/@hreflang") == ["en", "de"]


def test_a_bundle_carries_the_wording_and_screenshots_of_each_language(editor):
    procedure, other = editor.publish(), Colleague("editor", team="Sales")
    first, *_, last = procedure.published.steps.all()
    translate(editor, procedure, {"The title": "Ticket anlegen"})
    own = {"step": last.key, "source": last.control_digest, "target": last.target, "is_accepted": True}
    procedure.step_pictures.create(team=procedure.team, language="de", screenshot=first.screenshot, **own)
    exported = editor.api.get(f"/api/v1/procedures/{procedure.pk}/export/bundle/?language=de")
    assert "ticket-anlegen" in exported["Content-Disposition"]
    files = {"files": SimpleUploadedFile("a.zip", exported.content)}
    copy = Procedure.objects.get(pk=other.api.post("/api/v1/procedures/import/", files).json()[0]["id"])
    assert "Ticket anlegen" in other.portal.get("/procedures/?q=anlegen", headers=GERMAN).text
    with translation.override("de"):
        assert [bool(each.picture_id) for each in localise(copy.published).steps] == [False, False, True]


def test_the_panel_the_autopilot_and_a_videos_captions_use_the_translation(owner):
    procedure = owner.publish()
    permissions.allow(owner.member, procedure.site, {"autopilot": "member"})
    texts = {"The title": "Ticket anlegen", "The name of a value in step 2": "Betreff", "Step 3": "Sichern!"}
    translate(owner, procedure, texts)
    assert "Ticket anlegen" in owner.api.get("/api/v1/help/", headers=GERMAN).text
    User.objects.update(language="de")
    asked = owner.send("inquiries/", {"session_id": "s", "question": "Ticket anlegen"}).json()
    assert asked["findings"]["selection"]["title"] == "Ticket anlegen"
    captions = f"/api/v1/procedures/{procedure.pk}/export/vtt/?language=de"
    owner.api.get(captions)
    work()
    assert "Sichern!" in owner.api.get(captions).text
    with translation.override("de"):
        clerk = Clerk(owner)
        clerk.takes_up(starting.start(owner.member, procedure.pk, request_id="1"))
        clerk.presses("auto")
        assert [each.label for each in clerk.pilot.inputs] == ["Betreff"]
        clerk.presses("auto", inputs={"subject": "Laptop"})
        assert clerk.works().approval.words == "Sichern!"


@pytest.mark.parametrize(("typed", "read"), [("Ja", "yes"), ("FAUX", "no"), ("sí", "yes"), ("いいえ", "no")])
def test_yes_and_no_are_read_in_each_language(typed, read):
    assert clean_value(Slot(key="urgent", label="Urgent", type="yes_no"), typed) == read


def test_a_noun_keeps_its_capital_in_german():
    message = say("your {input:lower}", input="Betreff")
    with translation.override("de"):
        assert (str(message), "Betreff" in words(message)) == ("your betreff", True)
