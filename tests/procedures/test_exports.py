import ast
import io
import json
import zipfile

import docx
import pypdfium2
import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command
from markdown_it import MarkdownIt
from PIL import Image

from core.conditions.types import ElementAbsent
from procedures.models import Procedure, Step
from procedures.services import editing, publishing, sharing, step_order
from procedures.services.importing import import_files
from recorder.images import PAINT
from tests.support.builders import control, did, image, page
from tests.support.teams import Colleague

HOSTILE = """=SUM(A1) <script>alert(1)</script> **b** [x](http://e.example) `c` &amp; {nb} it's \"\"\" \\"""
WORLD = ["添加新客户", "Łódź Việt café", "إضافة عميل"]


@pytest.fixture
def procedure(editor):
    draft = editor.draft()
    editing.edit_details(
        editor.member, draft, title=HOSTILE, description="# One\n- two\n1. three\n    four\x07"
    )
    for words in (HOSTILE, *WORLD):
        first = step_order.add_step(editor.member, draft, kind="note", instruction=words)
    editing.edit_step(editor.member, draft, first.key, heading=HOSTILE)
    return editor.publish(draft)


def exported(person, procedure, format):
    response = person.api.get(f"/api/v1/procedures/{procedure.pk}/export/{format}/")
    assert response.status_code == 200, response.content
    assert response["Content-Disposition"].startswith("attachment")
    return response.content


def plain_steps(person, procedure):
    steps = json.loads(exported(person, procedure, "recorder"))["steps"]
    return [each for each in steps if each["type"] != "waitForExpression"]


def files_in(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def test_text_stays_text_in_markdown_and_html(procedure, member):
    files = files_in(exported(member, procedure, "markdown"))
    (markdown,) = (content.decode() for name, content in files.items() if name.endswith(".md"))
    for html in (MarkdownIt().render(markdown), exported(member, procedure, "html").decode()):
        page = BeautifulSoup(html, "html.parser")
        assert [each.get_text() for each in page.select("h1, h2")] == [HOSTILE] * 2
        assert not page.select(
            "script, a:not([href='http://e.example'], [href^='https://desk.']), code, ul, pre"
        )
        steps = page.select("ol > li")
        assert [each.p.get_text() for each in steps[:4]] == [
            f"Note: {each}" for each in (*reversed(WORLD), HOSTILE)
        ]
        assert (len(steps), steps[-1].select_one("b, strong").get_text()) == (7, "Save")
        assert all(each["src"] in files or each["src"].startswith("data:") for each in page.select("img"))
        assert len(page.select("img")) == 3


def test_a_pdf_and_a_word_file_have_every_script_and_the_pictures(procedure, member):
    pdf = pypdfium2.PdfDocument(exported(member, procedure, "pdf"))
    text = " ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split())
    assert all(words in text for words in (*WORLD[:2], "<script>alert(1)</script> **b**", "{nb}"))
    assert set(WORLD[2]) <= set(text)
    assert (
        sum(each.type == pypdfium2.raw.FPDF_PAGEOBJ_IMAGE for page in pdf for each in page.get_objects()) == 3
    )
    pdf.close()
    document = docx.Document(io.BytesIO(exported(member, procedure, "docx")))
    assert {HOSTILE, *(f"Note: {each}" for each in WORLD)} <= {each.text for each in document.paragraphs}
    assert len(document.inline_shapes) == 3


def test_the_scripts_follow_a_link_into_its_new_tab(editor):
    link = control("link", "Open", href="/form").replace(attrs={"href": "/form", "target": "_blank"})
    save = control("button", "Save")
    first, second = page("/", "Home", link), page("/form", "Form", save)
    saved = page("/form", "Form", control("status", "It was saved"))
    procedure = editor.publish(
        editor.draft([first, did("click", link, first), second, did("click", save, second), saved])
    )
    *_, opening, saving, waiting = plain_steps(editor, procedure)
    assert "assertedEvents" not in opening
    assert [each["target"] for each in (opening, saving, waiting)] == ["main", second.url, second.url]
    assert b"page = opened.value" in exported(editor, procedure, "playwright")


@pytest.mark.parametrize(("then", "waits"), [("Deploy", True), ("Done", False)])
def test_a_flow_lets_a_dialog_close_unless_the_next_control_is_its_namesake(editor, then, waits):
    done, later = control("button", "Done"), control("link", then)
    opened, closed = page("/", "Editor", done, later), page("/", "Editor", later)
    ended = page("/", "Editor", later, control("status", "It was saved"))
    procedure = editor.publish(
        editor.draft([opened, did("click", done, opened), closed, did("click", later, closed), ended])
    )
    Step.objects.filter(pk=procedure.published.steps.first().pk).update(
        success_conditions=[ElementAbsent().as_json()]
    )
    steps = plain_steps(editor, procedure)
    waiting = {"type": "waitForElement", "selectors": [['aria/Done[role="button"]']], "visible": False}
    assert (steps[3] == waiting) == waits


def test_text_stays_text_in_the_scripts(procedure, editor):
    editing.edit_step(
        editor.member,
        procedure,
        procedure.published.steps.get(action="input").key,
        example=f"{HOSTILE}\nimport this",
    )
    editor.publish(procedure)
    tree = ast.parse(exported(editor, procedure, "playwright"))
    assert f"{HOSTILE}\nimport this" in [
        each.value for each in ast.walk(tree) if isinstance(each, ast.Constant)
    ]
    flow = json.loads(exported(editor, procedure, "recorder"))
    assert [each["value"] for each in flow["steps"] if each["type"] == "change"] == [
        f"{HOSTILE}\nimport this"
    ]


def test_the_marker_is_drawn_in_and_redacted_pixels_are_not(procedure, editor):
    shot = procedure.published.steps.last().screenshot
    editor.send(f"screenshots/{shot.pk}/redact/", {"region": [200, 0, 120, 200], "phrases": []})
    files = files_in(exported(editor, procedure, "markdown"))
    picture = Image.open(
        io.BytesIO(next(content for name, content in files.items() if name.endswith("step-7.jpg")))
    )
    paint = Image.open(io.BytesIO(image(colour=PAINT))).getpixel((0, 0))
    assert picture.getpixel((260, 150)) == pytest.approx(paint, abs=4)
    assert max(picture.getpixel((100, y))[2] - picture.getpixel((100, y))[1] for y in range(30, 40)) > 40


def test_what_is_cropped_away_is_in_no_picture_and_marks_are_drawn_in(procedure, editor):
    markup = {
        "crop": [160, 100, 160, 100],
        "arrows": [[170, 150, 310, 150]],
        "captions": [{"at": [170, 190], "text": "客户"}],
    }
    step = procedure.published.steps.last()
    editor.send(f"procedures/{procedure.pk}/steps/{step.key}/", {"markup": markup}, "patch")
    editor.publish(procedure)
    files = files_in(exported(editor, procedure, "markdown"))
    picture = Image.open(io.BytesIO(next(files[name] for name in files if name.endswith("step-7.jpg"))))
    assert picture.size == (160, 100)
    assert max(picture.getpixel((60, y))[0] for y in range(48, 53)) > 150
    assert picture.crop((10, 78, 40, 92)).getextrema()[0][1] > 150


def test_a_bundle_survives_a_round_trip(procedure, editor, member, tmp_path, capsys):
    inner = editor.publish(editor.draft(session="inner"))
    question = step_order.add_step(
        editor.member, procedure, kind="question", instruction="New?", options=["Yes", "No"]
    )
    step = step_order.add_step(editor.member, procedure, kind="procedure", included=inner, after=question.key)
    editor.send(
        f"procedures/{procedure.pk}/steps/{step.key}/",
        {"only_if": {"question": question.key, "answer": "No"}},
        "patch",
    )
    marks = {
        "heading": "End",
        "markup": {"crop": [0, 0, 99, 99], "captions": [{"at": [9, 9], "text": HOSTILE}]},
    }
    editor.send(f"procedures/{procedure.pk}/steps/{procedure.published.steps.last().key}/", marks, "patch")
    folder = editor.send("folders/", {"name": "Desk"}).json()["id"]
    editor.send(f"procedures/{procedure.pk}/organise/", {"folder": folder, "tags": ["daily"]}, "patch")
    other = Colleague("editor", team="Other")
    call_command("export", procedure.pk, format="bundle", output=tmp_path / "one.zip")
    call_command("import", tmp_path / "one.zip", team="other")
    copy = Procedure.objects.get(pk=capsys.readouterr().out.strip(), team=other.member.team)
    assert exported(other, copy, "bundle") == (tmp_path / "one.zip").read_bytes()

    # A field that bundles do not know would be the same in both files.
    own = {
        "id",
        "team_id",
        "created_at",
        "version_id",
        "site_id",
        "included_id",
        "template_id",
        "screenshot_id",
        "binding",
    }
    fields = [each.attname for each in Step._meta.concrete_fields if each.attname not in own]
    procedure.refresh_from_db()
    assert list(copy.draft.steps.values(*fields)) == list(procedure.draft.steps.values(*fields))
    assert (copy.folder.name, copy.tags.get().name, copy.draft.steps.last().heading) == (
        "Desk",
        "daily",
        "End",
    )
    assert copy.draft.inputs[0][0] == procedure.draft.inputs[0][0]
    assert b"New?" not in files_in(exported(member, procedure, "bundle"))["procedure.json"]


def test_an_archived_procedure_comes_back_archived(procedure, editor):
    publishing.archive(editor.member, procedure)
    bundle = exported(editor, procedure, "bundle")
    (copy,) = import_files(editor.member, [("a.zip", io.BytesIO(bundle))])
    copy.refresh_from_db()
    assert copy.archived_at
    assert exported(editor, copy, "bundle") == bundle


def written(editor, text):
    (procedure,) = import_files(editor.member, [("a.md", io.BytesIO(text.encode()))])
    return procedure


@pytest.fixture
def including(editor):
    inner = editor.publish(written(editor, "# Verify\n1. Ask the postcode\n2. Ask the number"))
    outer = written(editor, "# Refund\n1. Greet\n2. Pay")
    step_order.add_step(
        editor.member, outer, kind="procedure", included=inner, after=outer.draft.steps.first().key
    )
    return editor.publish(outer), inner


def test_an_included_procedures_steps_are_written_out(including, member):
    page = BeautifulSoup(exported(member, including[0], "html"), "html.parser")
    assert [" ".join(each.get_text().split()) for each in page.select("li")] == [
        "Greet",
        "Do “Verify”. That is steps 3 to 4.",
        "Ask the postcode Part of step 2.",
        "Ask the number Part of step 2.",
        "Pay",
    ]


@pytest.mark.parametrize("view", ["", "slides/"])
def test_a_public_page_leads_only_to_what_is_public_itself(including, editor, client, view):
    (outer, inner), team = including, editor.member.team
    team.allows_public_links = True
    team.save()
    address = sharing.create_link(editor.member, outer).get_absolute_url() + view
    page = client.get(address).text
    assert "Not shared publicly" in page
    assert "postcode" not in page
    link = sharing.create_link(editor.member, inner)
    assert f'href="{link.get_absolute_url()}"' in client.get(address).text
    link.expires_at = link.created_at
    link.save()
    assert link.secret not in client.get(address).text


@pytest.mark.parametrize("format", ["markdown", "html", "docx"])
def test_headings_tips_and_warnings_come_back_from_our_documents(editor, format):
    def outline(version):
        return [version.description, *version.steps.values_list("heading", "kind", "instruction")]

    text = "# T\nWhy.\n## One\n1. Go\n2. Tip: Fast\n## Two\n3. Warning: Final\n4. End"
    original = editor.publish(written(editor, text))
    assert [each[:2] for each in outline(original.published)[1:]] == [
        ("One", "manual"),
        ("", "tip"),
        ("Two", "warning"),
        ("", "manual"),
    ]
    name = {"markdown": "a.zip"}.get(format, f"a.{format}")
    (copy,) = import_files(editor.member, [(name, io.BytesIO(exported(editor, original, format)))])
    assert outline(copy.draft) == outline(original.published)


def test_the_command_puts_markdowns_images_beside_it(procedure, tmp_path):
    call_command("export", procedure.pk, format="markdown", output=tmp_path / "new" / "my guide.md")
    assert "(my%20guide-images/step-7.jpg)" in (tmp_path / "new" / "my guide.md").read_text()
    assert (tmp_path / "new" / "my guide-images" / "step-7.jpg").exists()
