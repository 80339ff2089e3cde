"""Guides that are written by hand: formatting and pictures."""

import io

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile

from composer.text.documents import TextDocument
from composer.text.plain import to_plain, with_plain
from composer.text.rendering import to_markdown
from core import limits
from core.errors import Conflict
from core.screen.text_eraser import Eraser
from guidance.runs.services.run_views import build_run_view
from procedures.models import Procedure
from procedures.services.exporting import FORMATS
from procedures.services.importing import import_files
from recorder.models import Screenshot
from recorder.services.redaction import erase_from
from tests.procedures.test_exports import exported
from tests.support.builders import data_url, image
from tests.support.runs import Run
from tests.support.teams import work
from tests.support.texts import document, paragraph, ref, text
from tests.support.world import routes

LINK = {"type": "link", "href": "https://wiki.example/jane-kowalczyk"}
FORMATTED = document(
    paragraph("Click ", text("Save", "bold"), ", ", text("not OK ", "strike"), text("<b>here</b>", LINK))
)


@pytest.fixture
def empty(editor):
    return Procedure.objects.get(pk=editor.send("procedures/", {"title": " New  guide "}).json()["id"])


@pytest.fixture
def step(editor, empty):
    """The address of a formatted step."""
    added = editor.send(f"procedures/{empty.pk}/steps/", {"kind": "manual", "rich_instruction": FORMATTED})
    return f"procedures/{empty.pk}/steps/{added.json()['id']}/"


def upload(editor, step, content, name="a.png", **fields):
    return editor.api.post(
        f"/api/v1/{step}picture/", {"picture": SimpleUploadedFile(name, content), **fields}
    )


def test_an_empty_draft_opens_everywhere_and_is_neither_published_nor_run(editor, empty):
    assert (empty.draft.title, empty.draft.steps.count()) == ("New guide", 0)
    own = [
        route.replace("<uuid:pk>", str(empty.pk))
        for route, _ in routes()
        if "/procedures/<uuid:pk>/" in route
    ]
    paths = [each for each in own if "<" not in each] + [
        f"/procedures/{empty.pk}/export/{each}/" for each in FORMATS
    ]
    for path in paths:
        client = editor.api if path.startswith("/api/") else editor.portal
        assert client.get(path).status_code < 500, path
    assert "no steps yet" in editor.send(f"procedures/{empty.pk}/publish/").json()["detail"]
    with pytest.raises(Conflict, match="no steps yet"):
        Run(editor, empty)
    (copy,) = import_files(editor.member, [("a.zip", io.BytesIO(exported(editor, empty, "bundle")))])
    assert str(copy) == "New guide"


def test_the_first_step_can_be_undone(editor, empty, step):
    assert editor.send(f"procedures/{empty.pk}/undo/").json()["draft"]["steps"] == []


def test_the_instruction_is_plain_and_pages_and_runs_show_the_formatting(editor, empty, step):
    (shown,) = editor.get(f"procedures/{empty.pk}/")["draft"]["steps"]
    assert (shown["instruction"], shown["rich_instruction"]) == ("Click Save, <b>here</b>", FORMATTED)
    page = editor.portal.get(empty.get_absolute_url()).text
    assert all(each in page for each in ("<b>Save</b>", "<s>not OK </s>", ">&lt;b&gt;here&lt;/b&gt;</a>"))
    (line,) = build_run_view(Run(editor, editor.publish(empty)).execution).step.formatted
    assert [getattr(each, "tag", each) for each in line.children] == ["Click ", "b", ", ", "s", "a"]


def test_a_client_that_knows_only_plain_text_keeps_the_formatting(editor, step):
    changed = editor.send(
        step, {"instruction": "Now click Save, <b>here</b>", "rich_instruction": FORMATTED}, "patch"
    ).json()
    assert changed["rich_instruction"]["blocks"][0]["children"][:2] == [
        text("Now click "),
        text("Save", "bold"),
    ]


@pytest.mark.parametrize(
    ("new", "markdown"),
    [
        ("Click Send now\n- once", "Click **Send** now\n\n- once"),
        ("Click Save twice now\n- or not", "Click **Save** twice now\n\n- or not"),
        ("Click now\n- once", "Click now\n\n- once"),
        ("Something else", "Something else"),
    ],
)
def test_an_edit_of_the_plain_text_leaves_what_formatting_it_can(new, markdown):
    listed = {"type": "bullet_list", "items": [[paragraph("once")]]}
    edited = with_plain(
        TextDocument.read(document(paragraph("Click ", text("Save", "bold"), " now"), listed)), new
    )
    assert (to_plain(edited), to_markdown(edited.blocks)) == (new, markdown)


@pytest.mark.parametrize(
    ("block", "words"),
    [
        (paragraph(text("a", {"type": "link", "href": "javascript:alert(1)"})), "is no http"),
        (paragraph(ref("user.name")), "Only a template"),
        (paragraph("a" * 10_001), "at most 10,000"),
        ({"type": "table", "rows": [[[]], [[], []]]}, "same number of cells"),
    ],
)
def test_a_bad_document_is_refused_by_its_field(editor, step, block, words):
    answer = editor.send(step, {"rich_instruction": document(block)}, "patch").json()
    assert answer["field"].startswith("rich_instruction")
    assert words in answer["detail"]


def test_a_picture_is_added_replaced_and_brought_back(editor, empty, step):
    assert upload(editor, step, image(), alt_text="The form").json()["alt_text"] == "The form"
    upload(editor, step, image((100, 80), format="GIF"))
    upload(editor, step, image((100, 80), "red"), below="true")
    sizes = []
    for _ in range(3):
        shown = empty.draft.steps.get()
        sizes.append((shown.screenshot.width, shown.screenshot.height, shown.alt_text))
        editor.send(f"procedures/{empty.pk}/undo/")
    assert sizes == [(100, 184, ""), (100, 80, ""), (320, 200, "The form")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"words", "is not a PNG"),
        (b"", "is not a PNG"),
        (b"x" * (limits.IMAGE_BYTES + 1), "larger than 16 MB"),
    ],
    ids=range(3),
)
def test_a_bad_picture_is_refused_by_name_and_the_step_keeps_its_own(editor, empty, step, content, cause):
    upload(editor, step, image())
    detail = upload(editor, step, content, "holiday.png").json()["detail"]
    assert all(each in detail for each in ("holiday.png", cause))
    assert empty.draft.steps.get().screenshot == Screenshot.objects.get()


def test_a_draft_of_a_published_guide_is_exported_to_editors_only(editor, member):
    procedure = editor.publish()
    editor.send(f"procedures/{procedure.pk}/", {"title": "Secret plan"}, "patch")
    answers = [
        each.api.get(f"/api/v1/procedures/{procedure.pk}/draft/export/html/") for each in (editor, member)
    ]
    assert (b"Secret plan" in answers[0].content, answers[1].status_code) == (True, 403)


def test_erasing_a_name_reaches_formatted_text_and_links(owner):
    guide = owner.imported(f"1. Call **Jane** Kowalczyk, ~~Jane Kowalczyk~~, [her]({LINK['href']})")
    owner.portal.post("/settings/data/text/", {"text": "Jane Kowalczyk", "erase": ""})
    work()
    assert "kowalczyk" not in owner.api.get(f"/api/v1/procedures/{guide.pk}/").text.lower()
    assert owner.portal.get(guide.get_absolute_url()).status_code == 200


def test_a_sentence_that_a_redaction_keeps_keeps_its_formatted_words(editor):
    guide = editor.imported(f"1. Open the **Customer** page ![]({data_url()})\n2. Tell the **Customer**")
    eraser = Eraser(["Customer"], spared=["Open the Customer page"])
    erase_from(guide.draft.steps.all(), eraser, "instruction", "rich_instruction")
    assert [to_markdown(each.document.blocks) for each in guide.draft.steps.all()] == [
        "Open the **Customer** page",
        "Tell the **•••**",
    ]


def test_a_refused_form_goes_back_to_its_page_with_the_reason(editor, empty):
    page = f"http://testserver{empty.get_absolute_url()}"
    answer = editor.portal.post(f"/procedures/{empty.pk}/publish/", headers={"Referer": page}, follow=True)
    assert (answer.redirect_chain, "data-refusal>This draft has no steps" in answer.text) == (
        [(page, 303)],
        True,
    )


@pytest.mark.parametrize(("role", "most"), [("owner", 6), ("editor", 6), ("member", 3)])
def test_the_menu_is_short_and_each_page_has_one_search_box(request, role, most):
    for path in ("/", "/procedures/", "/runs/"):
        page = BeautifulSoup(request.getfixturevalue(role).portal.get(path).text, "lxml")
        assert (len(page.select("nav[aria-label=Main] a")), len(page.select("[type=search]"))) == (most, 1)
