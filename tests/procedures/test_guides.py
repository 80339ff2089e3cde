"""What the reader makes of guides as people and other tools write them."""

import io
from email.message import EmailMessage

import docx
import pytest
from PIL import Image

from core.errors import Invalid
from procedures.exports.word_text import TextWriter
from procedures.imports.files import Reader
from tests.procedures.test_imports import zipped
from tests.support.builders import data_url, image
from tests.support.sheets import workbook


def read(name, content):
    (bundle,) = Reader(lambda each: each).read(
        io.BytesIO(content if isinstance(content, bytes) else content.encode()), name
    )
    return bundle


def outline(bundle):
    """The title, the description, and each step with its heading, its kind and its picture."""
    (version,) = bundle.manifest.procedures[0].versions
    steps = [
        f"{step.heading and f'[{step.heading}] '}{'' if step.kind == 'manual' else f'{step.kind}> '}"
        f"{step.instruction}{' 🖼' if step.screenshot else ''}"
        for step in version.steps
    ]
    return [version.title, version.description, *steps]


def word_table(*rows):
    document, content = docx.Document(), io.BytesIO()
    document.add_heading("Reset", 0)
    for row, texts in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(content)
    return content.getvalue()


def picture(size, format):
    content = io.BytesIO()
    Image.new("RGB", size).save(content, format)
    return content.getvalue()


PLAIN = ["Reset", "", "Open Users", "Click Reset"]
GUIDES = {
    "table.docx": (word_table(("Step", "Action"), ("1", "Open Users"), ("2", "Click Reset")), PLAIN),
    "german.docx": (word_table(("Nr.", "Tätigkeit"), ("1.", "Open Users"), ("2.", "Click Reset")), PLAIN),
    "headless.html": (
        "<h1>Reset</h1><table><tr><td>1</td><td>Open Users</td></tr>"
        "<tr><td>2</td><td>Click Reset</td></tr></table>",
        PLAIN,
    ),
    "table.md": (
        "# Reset\n| Step | Result | Action |\n|--|--|--|\n| 1 | A list | Open Users |\n| 2 | | Click Reset |",
        ["Reset", "", "Open Users\nResult: A list", "Click Reset"],
    ),
    "reference.md": (
        "1. Fill it in\n\n| Field | Description |\n|--|--|\n| Name | In full |",
        ["reference", "", "Fill it in\nField · Description\nName · In full"],
    ),
    "Reset.txt": ("Reset\r\nOpen Users\r\nClick Reset\r\n", PLAIN),
    "apart.txt": ("Reset\n\nOpen Users\nClick Reset", PLAIN),
    "numbered.txt": ("Reset\n\nStep 1: Open Users\nStep 2 - Click Reset", PLAIN),
    "numbered.md": ("# Reset\nStep 1: Open Users\nStep 2: Click Reset", PLAIN),
    "marks.txt": (
        "Pick <customer name> in \\\\files\\*new*\n"
        "Wait until the list of all the users has loaded, and then\nclose it",
        [
            "marks",
            "",
            "Pick <customer name> in \\\\files\\*new*",
            "Wait until the list of all the users has loaded, and then close it",
        ],
    ),
    "marks.md": ("1. Pick <customer name>, <kbd>OK</kbd>", ["marks", "", "Pick <customer name>, OK"]),
    "zh.md": (
        "# 退款\n1、打开订单\n2.点击退款\n（3）确认\n第四步：完成",
        ["退款", "", "打开订单", "点击退款", "确认", "完成"],
    ),
    "saved.html": (
        "<title>Reset – Help</title><header><h1>Acme</h1><img src=logo.png></header>"
        "<ol class=breadcrumbs><li>Acme<li>Billing</ol><div class=has-sidebar><h1>Reset</h1>"
        "<ol><li>Open Users</li><li>Click Reset</li></ol></div><footer>Was this helpful?</footer>",
        PLAIN,
    ),
    "banner.html": (
        "<header><a href=/>Help</a><h1>Reset</h1></header><main><p>Open Users</p><p>Click Reset",
        PLAIN,
    ),
    "same.csv": (
        "Title,Description,Step\nReset,How,Open Users\nReset,HOW,Click Reset",
        ["Reset", "How", *PLAIN[2:]],
    ),
    "own.csv": (
        "Step,Description\nOpen,At the top\nSave,Below",
        ["own", "", "Open\nAt the top", "Save\nBelow"],
    ),
    "counted.csv": ("Title,Step,Description\nReset,1,Open Users\n,2,Click Reset", PLAIN),
    "tool.md": (
        "# Refund\n#### [Made by Jane with Tool](https://tool.example/a)\nWhy.\n\n"
        "1\\. Open\n\nAlert: Final.\n\n"
        "#### Then\n\n2\\. Save\n\nAlert! Careful\n\n**Tip**: Wait\n\n[Made with Tool](https://tool.example/a)",
        ["Refund", "Why.", "Open\nAlert: Final.", "[Then] Save", "warning> Careful", "tip> Wait"],
    ),
    "sub-items.txt": (
        "1. Open\n   1. Sign in\n   2. Wait\n2. Save",
        ["sub-items", "", "Open\n1. Sign in\n2. Wait", "Save"],
    ),
    "split-list.html": (
        "<ol><li>Open</ol><ol><li>Sign in<li>Wait</ol><ol start=2><li>Save</ol>",
        ["split-list", "", "Open\n1. Sign in\n2. Wait", "Save"],
    ),
    "docs.html": (
        "<style>.c1{text-decoration:line-through}</style>"
        "<ol class=lst-kix_a-0><li>Open <span class=c1>it</span></ol>"
        "<ol class=lst-kix_a-1><li>Wait</ol>",
        ["docs", "", "Open\n1. Wait"],
    ),
    "struck.md": (
        "1. ~~Restart~~ Reconnect, for 10<sup>3</sup> s\n2. ~~Call us~~",
        ["struck", "", "Reconnect, for 10³ s", "(Struck out)"],
    ),
    "code.md": (
        "1. Paste:\n\n   ```\n   a:\n     1. b\n   ```\n2. Save",
        ["code", "", "Paste:\na:\n  1. b", "Save"],
    ),
    "unnumbered.md": (
        "# Move\n## Pack\nFill the boxes.\n\n- Books\n## Go\nLock the door.",
        ["Move", "", "[Pack] Fill the boxes.\n- Books", "[Go] Lock the door."],
    ),
    "mixed.md": (
        "# T\n**1. Open**\n\n**2. Take**\n# Later\n## 1. Ask",
        ["T", "", "Open", "Take", "[Later] Ask"],
    ),
    "linked.md": ("# [Reset](https://tool.example/1)\n### 1. Open Users\n### 2. Click Reset", PLAIN),
    "contents.md": (
        "# T\nContents\n1. [Set up](#a)\n2. [Use](#b)\n## Set up\nPlug it in.\n## Use\nPress On.",
        ["T", "", "[Set up] Plug it in.", "[Use] Press On."],
    ),
    "policy.md": (
        "# T\n## 1. Purpose\nTo pay.\n## 2. Procedure\n1. Open\n2. Pay",
        ["T", "1. Purpose\nTo pay.", "[2. Procedure] Open", "Pay"],
    ),
    "finnish.md": (
        "# T\n## Vaihe 1: Avaa\n## Vaihe 2: Tallenna\nOdota.",
        ["T", "", "Avaa", "Tallenna\nOdota."],
    ),
    "beside.html": (
        f"<table><tr><td><img src='{data_url()}'><td>1. Open<tr><td><td>2. Save</table>",
        ["beside", "", "Open 🖼", "Save"],
    ),
    "floating.html": (
        f"<h2>Open<span class=mw-editsection>[edit]</span></h2>"
        f"<img class=alignright src='{data_url()}'><p>Go.<h2>End</h2><p>Stop.",
        ["floating", "", "[Open] Go. 🖼", "[End] Stop."],
    ),
    "two-pictures.md": (
        f"1. Open ![]({data_url()})\n\n   ![]({data_url()})\n2. Save",
        ["two-pictures", "", "Open 🖼", "Save"],
    ),
    "titles.csv": (
        "No,Title,Description\n1,Open,At the top\n2,Save,",
        ["titles", "", "Open\nAt the top", "Save"],
    ),
    "finnish.csv": (
        "Palautus\n\nNro;Kuka;Mitä tehdään\n1;Myyjä;Avaa tilaus\n1.1;;Etsi numerolla\n2;Myyjä;Paina Palauta",
        ["Palautus", "", "Avaa tilaus\nKuka: Myyjä\n1. Etsi numerolla", "Paina Palauta\nKuka: Myyjä"],
    ),
    "headless.csv": ("1,Open Users\n2,Click Reset", ["headless", *PLAIN[1:]]),
    "book.xlsx": (
        workbook([["Reset"], [], ["#", "Was ist zu tun"], [1, "Open Users"], [2.0, "Click Reset"]]),
        PLAIN,
    ),
    "yaml.txt": (
        "1. Paste:\n\n    a:\n      - b: 1\n      c: 2\n2. Save",
        ["yaml", "", "Paste:\na:\n  - b: 1\n  c: 2", "Save"],
    ),
    "mono.html": (
        "<style>.c{font-family:Courier}</style><p>1. Paste<p class=c>a:<p class=c>&nbsp;&nbsp;b<p>2. Save",
        ["mono", "", "Paste\na:\n  b", "Save"],
    ),
    "letters.html": (
        "<ol><li>Pick<ol type=a><li>Red</ol><ol type=a start=2><li>Blue<sup><a href=#n>1</a></sup>"
        "</ol></ol><ol><li id=n>Or navy</ol>",
        ["letters", "", "Pick\na. Red\nb. Blue¹", "note> [1] Or navy"],
    ),
    "rows.html": (
        "".join(
            f"<div><img src='{each}'><p>{at}. Go</p></div>"
            for at, each in enumerate(["a.png", data_url()], 1)
        ),
        ["rows", "", "Go", "Go 🖼"],
    ),
    "needs.md": (
        "# T\n## Needs\n1. A badge\n## Steps\n1. Go in.\n2. Sit.",
        ["T", "Needs\n1. A badge", "[Steps] Go in.", "Sit."],
    ),
    "labels.md": (
        "**On the web**\n1. Open\n\n**By phone:**\n1. Call",
        ["labels", "", "[On the web] Open", "[By phone] Call"],
    ),
    "sections.md": ("## Set up\n1. One\n\n## Use\n1. Two", ["sections", "", "[Set up] One", "[Use] Two"]),
    "before.md": (
        "# T\n## Needs\n- Rights\n## Steps\n1. One\n## Problems\n### No mail\nSee spam.",
        ["T", "Needs\n- Rights", "[Steps] One", "[Problems: No mail] note> See spam."],
    ),
}


@pytest.mark.parametrize("name", GUIDES)
def test_a_guide_is_read_as_a_person_would(name):
    content, expected = GUIDES[name]
    assert outline(read(name, content)) == expected


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "Otwórz zamówienie i wybierz płatność"),
        ("cp1250", "Otevřete objednávku a klikněte na Uložit"),
        ("cp1250", "Kattintson a Következő gombra"),
        ("cp1251", "Откройте раздел заказов и выберите нужный заказ"),
        ("cp1252", "¿Añadir? Haga clic en Configuración"),
        ("cp1252", "Não clique no botão Opções"),
        ("cp1252", "Click “Save” – it’s £5"),
        ("cp1256", "افتح الطلب ثم انقر على زر الحفظ"),
        ("cp932", "返金ボタンをクリックします"),
        ("gb18030", "打开订单并点击退款按钮"),
    ],
)
def test_a_spreadsheet_in_an_encoding_of_windows(encoding, words):
    bundle = read("a.csv", f"Title;Instruction\nA;{words}".encode(encoding))
    assert outline(bundle) == ["A", "", words]
    assert bool(bundle.notes) == (encoding != "cp1252")


def test_an_icon_stays_in_its_sentence_and_a_gif_is_a_picture():
    text = "1. Click the ![gear](i.png) icon and save ![](a.gif)\n2. See [Refunds](refunds.md)"
    files = {"a.md": text, "i.png": picture((16, 16), "PNG"), "a.gif": picture((200, 100), "GIF")}
    bundle = read("a.zip", zipped(files))
    assert outline(bundle)[2:] == ["Click the “gear” icon and save 🖼", "See Refunds"]
    assert [(each.format, each.width) for each in bundle.pictures.values()] == [("png", 200)]
    assert bundle.notes == [
        "The link from “Refunds” to refunds.md was left out.",
        "The picture i.png is an icon within a sentence, and was left out.",
    ]


def test_what_is_no_guide_in_a_zip_is_listed_and_passed_over():
    strays = {
        "db.csv": "Name,Tags\nRefund,x",
        "empty.html": "<body></body>",
        "guide_files/frame.html": "<p>Advertisement",
        "meta.json": '{"id": 1}',
    }
    files = {"guide.html": "<ol><li>Go<img src=guide_files/a.png>", "guide_files/a.png": image(), **strays}
    bundle = read("a.zip", zipped(files))
    assert outline(bundle) == ["guide", "", "Go 🖼"]
    assert [note.split()[0] for note in bundle.notes] == list(strays)
    with pytest.raises(Invalid, match=r"a\.zip: It holds no guide\. db\.csv"):
        read("a.zip", zipped({"db.csv": strays["db.csv"]}))


@pytest.mark.parametrize(
    ("name", "content"),
    [("cut.json", '{"title": "A", "steps": [{'), ("odd.csv", "Instruction,Note\na,b,c"), ("b.docx", "x")],
)
def test_a_damaged_guide_refuses_its_whole_zip(name, content):
    with pytest.raises(Invalid, match=f"a.zip: {name}"):
        read("a.zip", zipped({"a.md": "1. Go", name: content}))


@pytest.mark.parametrize(
    "folders",
    [
        {"Billing/a.md": "Billing", "Billing/b.md": "Billing"},
        {"a.md": None, "b/index.md": None, "People/Leave/c.md": "People / Leave"},
        {"export/Billing/a.md": "Billing", "export/People/b.md": "People"},
    ],
)
def test_a_zips_folders_become_the_librarys(folders):
    bundles = Reader(lambda each: each).read(io.BytesIO(zipped(dict.fromkeys(folders, "1. Go"))), "a.zip")
    assert [each.manifest.procedures[0].folder for each in bundles] == list(folders.values())


def word_list(*paragraphs):
    """Each paragraph is its text and its style, or its text, its list's number and its level."""
    document, content = docx.Document(), io.BytesIO()
    writer = TextWriter(document, "#000000")
    lists = [writer.add_numbering(2, start=1) for _ in range(2)]
    for words, *rest in paragraphs:
        added = document.add_paragraph(words, rest.pop(0) if isinstance(rest[0], str) else None)
        if rest:
            numbering = added._p.get_or_add_pPr().get_or_add_numPr()
            numbering.get_or_add_ilvl().val, numbering.get_or_add_numId().val = rest[1], lists[rest[0]]
    document.save(content)
    return content.getvalue()


def test_words_own_numbering_goes_on_past_other_paragraphs_and_keeps_its_levels():
    content = word_list(
        ("Reset", "Title"), ("Open", 0, 0), ("Sign in", 0, 1), ("Wait", 0, 1), ("It is slow.", "Normal"),
        ("Then", "Heading 1"), ("Repeat step 1", 0, 0),
    )  # fmt: skip
    bundle = read("a.docx", content)
    assert outline(bundle) == ["Reset", "", "Open\n1. Sign in\n2. Wait\nIt is slow.", "[Then] Repeat step 1"]
    assert bundle.notes == []


def test_words_numbered_headings_are_steps():
    content = word_list(("Open", "Heading 1", 0, 0), ("At the top.", "Normal"), ("Save", "Heading 1", 0, 0))
    assert outline(read("a.docx", content)) == ["a", "", "Open\nAt the top.", "Save"]


def test_a_step_that_gets_another_number_is_pointed_out():
    (note,) = read("a.md", "## A\n1. Open\n## B\n1. Pay\n2. Repeat step 1").notes
    assert note.startswith("The source’s step 1, “Pay”, is step 2 here.")


def test_a_text_that_is_too_long_for_a_step_goes_on_in_notes():
    lines = [f"line {at}" for at in range(3000)]
    steps = read("a.md", "1. Run\n   ```\n   " + "\n   ".join(lines) + "\n   ```").manifest.steps
    assert "\n".join(each.instruction for each in steps).split("\n") == ["Run", *lines]
    assert [each.kind for each in steps[:2]] == ["manual", "note"]


def test_a_page_that_was_saved_as_a_single_file_has_its_pictures():
    message = EmailMessage()
    message.add_related("<ol><li>Öffnen<img src='https://wiki.example/a.png'></ol>", subtype="html")
    message.add_related(image(), "image", "png", headers=["Content-Location: https://wiki.example/a.png"])
    assert outline(read("a.mhtml", bytes(message))) == ["a", "", "Öffnen 🖼"]
