import io
import json
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import translation

from core import limits
from core.screen.elements import Element, ElementState, Screen
from operations.services import retention
from procedures.models import Folder, GuideImport, Procedure
from procedures.services.exporting import export
from procedures.services.library import folder_paths
from recorder.models import Screenshot
from tests.support.builders import data_url, image
from tests.support.own_catalogs import add_catalog
from tests.support.runs import Run
from tests.support.teams import Colleague, work

MARKDOWN = """# Reset a password

For the help desk.

1. Open **Users**.

   ![Users](shots/Users%20list.PNG)
2. Click the user.
   - Search if need be.
3. Save. ![](https://cdn.example/save.png)

<script>alert(1)</script>
"""
STEPS = [
    ("manual", "Open Users."),
    ("manual", "Click the user.\n- Search if need be."),
    ("manual", "Save."),
]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def send(person, files):
    uploads = [
        SimpleUploadedFile(name, data if isinstance(data, bytes) else data.encode())
        for name, data in files.items()
    ]
    return person.api.post("/api/v1/procedures/import/", {"files": uploads})


def imported(person, files):
    response = send(person, files)
    assert response.status_code == 201, response.content
    return [Procedure.objects.get(pk=each["id"]) for each in response.json()]


def steps_of(procedure):
    return [(step.kind, step.instruction) for step in procedure.latest.steps.all()]


def test_a_zip_of_guides_with_their_pictures(editor):
    files = {
        "kb/reset.md": MARKDOWN,
        "kb/shots/Users list.png": image(),
        "kb/old.pptx": "PK",
        "__MACOSX/kb/._reset.md": "\0",
    }
    (guide,) = imported(editor, {"kb.zip": zipped(files)})
    assert (guide.draft.title, guide.draft.description, steps_of(guide)) == (
        "Reset a password",
        "For the help desk.",
        STEPS,
    )
    assert [bool(step.screenshot) for step in guide.draft.steps.all()] == [True, False, False]
    assert guide.import_notes == [
        "The picture https://cdn.example/save.png is on another server, and was not fetched.",
        "kb/old.pptx in the same zip is of no kind that can be imported.",
    ]
    assert "was not fetched" in editor.portal.get(guide.get_absolute_url()).text


def test_headings_that_number_the_steps(editor):
    html = "<title>Refund</title><nav>Home</nav><h2>Step 1: Find it</h2><p>By number."
    html += "<h2>Step 2</h2><p>Refund it."
    (guide,) = imported(editor, {"page.HTM": html.encode("utf-16")})
    assert (str(guide), steps_of(guide)) == (
        "Refund",
        [("manual", "Find it\nBy number."), ("manual", "Refund it.")],
    )


@pytest.mark.parametrize("format", ["markdown", "html", "docx"])
def test_our_own_documents_are_read_back(editor, format):
    original = editor.publish()
    file = export(original.published, format, Colleague("member").member)
    (guide,) = imported(editor, {file.name: file.content})
    assert str(guide) == str(original)
    assert [words for kind, words in steps_of(guide) if kind == "manual"] == [
        words for _, words in steps_of(original)
    ]
    assert sum(bool(step.screenshot) for step in guide.draft.steps.all()) == 3


FINNISH = {
    ("{count} step", "{count} steps"): ("yksi vaihe", "{count} vaihetta"),
    "version {number} of {date}": "{date} (versio {number})",
    "For example: {example}": "”{example}” on esimerkki",
    "Step {number}": "{number}. vaihe",
    "Optional.": "Valinnainen.",
    "Note:": "Huomaa\u00a0:",
    "Tip:": "Vinkki:",
    "Warning:": "Varoitus:",
}


@pytest.mark.parametrize("format", ["markdown", "html", "docx"])
def test_our_own_documents_are_read_back_from_every_language(editor, format, settings, tmp_path):
    add_catalog(settings, tmp_path, "fi", FINNISH)
    (original,) = imported(editor, {"a.md": "# Pay\n\n1. Open.\n2. Note: A.\n3. Tip: B.\n4. Warning: C."})
    picture = editor.publish().published.steps.exclude(screenshot=None).first().screenshot
    original.draft.steps.filter(position=0).update(example="Acme", is_optional=True, screenshot=picture)

    def content(version):
        fields = ("kind", "instruction", "example", "is_optional", "alt_text")
        return version.description, list(version.steps.values_list(*fields))

    def read_back(version):
        for language, _ in settings.LANGUAGES:
            with translation.override(language):
                file = export(version, format, reader=None)
            (guide,) = imported(editor, {file.name: file.content})
            assert content(guide.draft) == content(version), language

    read_back(original.draft)
    read_back(editor.publish(original).published)


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16"), (";", "cp1252")]
)
def test_a_spreadsheet_however_it_was_saved(editor, delimiter, encoding):
    rows = [
        ["Our guides"],
        [],
        ["GUIDE", "Step", " Instruction"],
        ["Café", "1", '"Öffnen, dann; weiter"'],
        ["", "2", "=1+1"],
        ["Two", "1", "Only\0"],
        ["CAFÉ", "3", "Last"],
    ]
    first, second = imported(editor, {"all.csv": "\r\n".join(map(delimiter.join, rows)).encode(encoding)})
    assert (str(first), steps_of(first)) == (
        "Café",
        [("manual", "Öffnen, dann; weiter"), ("manual", "=1+1"), ("manual", "Last")],
    )
    assert (str(second), first.import_notes) == ("Two", [])


def flow(*steps):
    opens = {"type": "navigate", "url": "https://shop.example/login"}
    return json.dumps({"title": "Sign in", "steps": [{"type": "setViewport"}, opens, *steps]})


def test_a_recorder_flow_is_guided_at_once_and_keeps_no_password(editor):
    name, password = [["aria/Name"], ["#name"]], [["aria/Password"], ["#pw"]]
    leads_home = [{"type": "navigation", "url": "https://shop.example/users/41/"}]
    file = flow(
        {"type": "click", "selectors": name},
        {"type": "change", "selectors": name, "value": "ja"},
        {"type": "change", "selectors": name, "value": "jane"},
        {"type": "keyDown", "key": "Tab"},
        {"type": "change", "selectors": password, "value": "hunter2!"},
        {"type": "waitForExpression", "expression": "fetch('https://evil.example')"},
        {"type": "click", "selectors": [['aria/Enter[role="button"]']], "assertedEvents": leads_home},
    )
    (procedure,) = imported(editor, {"flow.json": file})
    assert [words for _, words in steps_of(procedure)] == [
        "Go to “Login”.",
        "Fill in “Name”.",
        "Fill in “Password”.",
        "Click “Enter”.",
    ]
    assert [(slot.kind, slot.default) for slot, _ in procedure.draft.inputs] == [
        ("text", "jane"),
        ("secret", None),
    ]
    assert [note[:30] for note in procedure.import_notes] == [
        "Step 7 of the flow types a sec",
        "Step 8 of the flow is a script",
        "What was typed into “Name” was",
    ]
    assert "hunter2" not in json.dumps(editor.get(f"procedures/{procedure.pk}/"))
    assert b'"value": "jane"' in export(procedure.draft, "recorder", reader=None).content

    filled = ElementState(filled=True)
    fields = [
        Element(ref=ref, tag="input", role="textbox", name=label, attrs={"id": ref}, state=filled)
        for ref, label in (("name", "Name"), ("pw", "Password"))
    ]
    form = Screen(
        url="https://shop.example/login",
        elements=[*fields, Element(ref="go", tag="button", role="button", name="Enter")],
    )
    run = Run(editor, editor.publish(procedure))
    for ref, action in (("name", "input"), ("pw", "input"), ("go", "click")):
        assert run.sees(form).highlight == ref
        run.does(ref, action)
    run.sees(Screen(url="https://shop.example/users/7/"))
    assert run.execution.state.outcomes == ["verified"] * 4


def bomb(name, megabytes):
    """It only claims that size, which is all that has to be looked at."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(name, "1. Go")
        archive.getinfo(name).file_size = megabytes * limits.MB
    return content.getvalue()


def bundle(**changes):
    version = {
        "title": "One",
        "steps": [{"kind": "note", "instruction": "Read.", "screenshot": "a.png", **changes}],
    }
    return zipped({"procedure.json": json.dumps({"procedures": [{"versions": [version]}]}), "a.png": image()})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.zip", zipped({"a.md": "1. Go"})[:-30], "is damaged"),
        ("out.zip", zipped({"../../a.md": "1. Go"}), "leads out of it: ../../a.md"),
        ("bomb.zip", bomb("a.md", 257), "unpacks to more than"),
        ("bomb.docx", bomb("word/document.xml", 51), "more than 50 MB of text"),
        ("tags.docx", zipped({"word/document.xml": "<w:p/>" * 200_001}), "more than 200,000 tags"),
        ("lines.md", "a\n" * 100_001, "more than 100,000 lines or tags"),
        ("deep.html", "<div>" * 801 + "a", "deeper than 800 levels"),
        ("marks.md", "*a* " * 100_001, "more than 100,000 lines or tags"),
        ("many.csv", "Title,Step\n" + "".join(f"T{at},Go\n" for at in range(2001)), "2,000 guides"),
        ("inner.zip", zipped({"b.docx": "words"}), "b.docx: It is damaged"),
        ("slides.pptx", "x", "has to end in"),
        ("fake.pdf", "%PDF-1.4", "is no PDF"),
        ("empty.md", " ", "no text"),
        ("list.csv", "a,b\n1,2", "No column in it holds instructions"),
        ("flow.json", '{"steps": [{"type": 1}]}', "steps[0].type"),
        ("later.zip", zipped({"procedure.json": '{"version": 99}'}), "later Stepmark"),
        ("lost.zip", bundle(screenshot="b.png"), "“b.png” is not in the bundle"),
        ("site.zip", bundle(site=0), "names a site"),
    ],
    ids=lambda each: each[:40] if isinstance(each, str) else "",
)
def test_a_bad_file_is_refused_by_name_and_nothing_is_imported(editor, name, content, cause):
    detail = send(editor, {"good.zip": bundle(), name: content}).json()["detail"]
    assert detail.startswith(name)
    assert cause in detail
    assert not Procedure.objects.exists()
    assert not Screenshot.objects.exists()


def test_items_whose_end_tags_are_left_out_are_not_nested(editor):
    page = "<h1>Pack</h1><ol><li>Open the box<li>Close it</ol>" + "<p>" * limits.GUIDE_DEPTH * 2
    (guide,) = imported(editor, {"short.html": page})
    assert [words for _, words in steps_of(guide)] == ["Open the box", "Close it"]


@pytest.mark.parametrize("tag", ["div", "b", "blockquote"])
def test_a_page_that_is_nested_as_deeply_as_it_may_be_is_read(editor, tag):
    (guide,) = imported(editor, {"deep.html": f"<{tag}>" * limits.GUIDE_DEPTH + "Go"})
    assert [words for _, words in steps_of(guide)] == ["Go"]


def test_only_an_editor_imports(member):
    assert send(member, {"a.md": MARKDOWN}).status_code == 403


def test_a_markdown_file_is_chosen_together_with_its_pictures(editor):
    (guide,) = imported(editor, {"users list.png": image(), "reset.md": MARKDOWN})
    first = guide.draft.steps.first()
    assert (first.screenshot.width, first.alt_text) == (320, "Users")


def test_one_chosen_picture_does_not_stand_for_two_of_its_name(editor):
    (guide,) = imported(editor, {"a.md": "1. A ![](a/1.png)\n2. B ![](b/1.png)", "1.png": image()})
    assert guide.draft.steps.last().screenshot is None
    assert "Several pictures have its name" in guide.import_notes[0]


def previewed(editor, text):
    files = {
        "files": SimpleUploadedFile("a.zip", zipped({"A/B/a.md": text, "A/C/b.md": "1. Go", "c.md": "1. Go"}))
    }
    address = editor.portal.post("/procedures/import/", files | {"preview": "on"})["Location"]
    work()
    return address


def test_the_portal_shows_the_steps_and_asks_before_it_imports(editor):
    address = previewed(editor, "# T\n## Pay\n1. Open\n## Refund\n1. Find")
    page = editor.portal.get(address).text
    assert all(each in page for each in ("Find", "more than one way", "2 guides, 2 steps"))
    assert editor.get("procedures/")["results"] == []
    for shown in ("Import these 4 guides", "Imported 4 procedures"):
        editor.portal.post(address, {"0": "guides"})
        work()
        assert shown in editor.portal.get(address).text
    assert sorted(each["title"] for each in editor.get("procedures/")["results"]) == [
        "Refund",
        "T: Pay",
        "b",
        "c",
    ]
    assert sorted(folder_paths(editor.member).values()) == ["A", "A / B", "A / C"]


@pytest.mark.parametrize("ending", ["cancel", "time"])
def test_a_preview_that_is_not_confirmed_leaves_nothing(
    editor, ending, monkeypatch, django_capture_on_commit_callbacks
):
    address = previewed(editor, f"1. Go ![]({data_url()})")
    upload = GuideImport.objects.get().file.name
    with django_capture_on_commit_callbacks(execute=True):
        if ending == "cancel":
            editor.portal.post(address, {"cancel": ""})
        else:
            monkeypatch.setattr(limits, "WAITING_FILE_HOURS", 0)
            retention.expire(editor.member.team_id)
    assert [each.objects.count() for each in (Procedure, Folder, Screenshot)] == [0, 0, 0]
    assert not default_storage.exists(upload)
    assert editor.portal.post(address).status_code == 409
