"""What the pages of a PDF show, whether Stepmark wrote it or LibreOffice did from our Word file."""

import io
import os
from pathlib import Path

import docx
import pdfplumber
import pytest
from django.utils import translation
from docx.shared import Cm

from core.errors import Invalid
from procedures.exports import html, word
from procedures.exports.handout import build_booklet
from procedures.exports.pdf import write as write_pdf
from teams.models import Brand
from tests.procedures.test_exports import exported
from tests.procedures.test_guides import outline, read
from tests.support.builders import data_url, image
from tests.support.processes import on_path, run

GUIDE = f"""# Set up the printer

Ask in the [help channel](https://chat.example/it) first.

## Install

1. Open **Settings**, and ~~restart~~ reconnect. {"It can take a while. " * 8}

   ![The settings]({data_url(image((900, 300), "teal"))})
2. Choose a tray:
   1. The upper one for letters.
   2. The lower one for labels.
3. Paste this:

   ```
   printer:
     host: 10.0.0.7
   ```
4. Pick the size.

   | Paper | Area |
   |---|---|
   | A4 | Small |
5. Warning: Mind the toner.
"""
SCRIPTS = "ｶﾀｶﾅ 﨑髙込 〒① 繁體 한국어 Ққ Әә Ңң ქართ Հայ አማ தமிழ বাংলা ខ្មែរ မြန် བོད ᏣᎳ ᚠᚢ 𒀀 ⌘ ✓ ≤ 🙂"


def printed(word_file, folder):
    (folder / "a.docx").write_bytes(word_file)
    options = [f"-env:UserInstallation={folder.as_uri()}", "--headless", "--convert-to", "pdf"]
    run(on_path("soffice", "libreoffice-writer"), *options, "a.docx", cwd=folder)
    return (folder / "a.pdf").read_bytes()


def to_pdf(editor, procedure, format, folder):
    content = exported(editor, procedure, format)
    content = printed(content, folder) if format == "docx" else content
    if shots := os.environ.get("SHOTS"):
        Path(shots, f"{procedure}-{format}.pdf").write_bytes(content)
    return content


@pytest.mark.parametrize("format", ["pdf", "docx"])
def test_the_pages_show_the_guide_with_its_links_and_brand_and_read_back(editor, format, tmp_path):
    Brand.objects.create(team=editor.member.team, colour="#006400", logo=data_url(image((200, 50), "green")))
    content = to_pdf(editor, editor.imported(GUIDE), format, tmp_path)
    with pdfplumber.open(io.BytesIO(content)) as pdf:
        (page,) = pdf.pages
        assert {each["uri"] for each in page.hyperlinks} == {"https://chat.example/it"}
        assert len(page.images) == 2
        assert (0, 100, 0) in {
            each for _, each in page.to_image(150).original.convert("RGB").getcolors(10**6)
        }
    assert outline(read("a.pdf", content)) == [
        "Set up the printer",
        "Ask in the help channel first.",
        f"[Install] Open Settings, and reconnect.{' It can take a while.' * 8} 🖼",
        "Choose a tray:\n1. The upper one for letters.\n2. The lower one for labels.",
        "Paste this:\nprinter:\n  host: 10.0.0.7",
        "Pick the size.\nPaper · Area\nA4 · Small",
        "warning> Mind the toner.",
    ]


@pytest.mark.parametrize(("words", "is_whole"), [(SCRIPTS, True), ("A private letter: \U0010fff0", False)])
def test_every_script_has_its_letters_in_a_pdf(editor, words, is_whole, tmp_path):
    with pdfplumber.open(
        io.BytesIO(to_pdf(editor, editor.imported(f"# Letters {is_whole}\n1. {words}"), "pdf", tmp_path))
    ) as pdf:
        pages = b"".join(each.get_data() for page in pdf.pages for each in page.page_obj.contents)
        # Glyph 0 is the box that stands for a missing letter.
        assert (b"\\000\\000" not in pages) == is_whole


def test_an_address_ends_where_a_japanese_sentence_goes_on(editor):
    guide = editor.imported(
        "1. https://example.com/helpを参照。\n2. See https://ja.example/wiki/東京 (or https://a.example/b)."
    )
    with pdfplumber.open(io.BytesIO(exported(editor, guide, "pdf"))) as pdf:
        links = {each["uri"] for each in pdf.pages[0].hyperlinks}
    assert links == {"https://example.com/help", "https://ja.example/wiki/東京", "https://a.example/b"}


def test_a_tall_picture_stays_readable_across_pages(editor):
    guide = editor.imported(f"1. Read ![]({data_url(image((1200, 4000)))})")
    with pdfplumber.open(io.BytesIO(exported(editor, guide, "pdf"))) as pdf:
        parts = [(page, each) for page in pdf.pages for each in page.images]
    assert sum(each["srcsize"][1] for _, each in parts) == 4000
    assert all(each["width"] > 400 and each["bottom"] < page.height for page, each in parts)


def test_a_pdf_of_pictures_is_refused(editor):
    with pytest.raises(Invalid, match="It has no text"):
        read("scan.pdf", image(format="PDF"))


def test_each_row_of_a_table_of_steps_in_a_pdf_keeps_its_picture(tmp_path):
    document = docx.Document()
    document.add_heading("Close the till", 0)
    rows = document.add_table(3, 3, "Table Grid").rows
    for row, texts in zip(
        rows, (("Step", "Action"), ("1", "Press Z."), ("2", "Count the cash.")), strict=True
    ):
        row.cells[0].text, row.cells[1].text = texts
    rows[1].cells[2].paragraphs[0].add_run().add_picture(io.BytesIO(image()), Cm(3))
    document.save(content := io.BytesIO())
    assert outline(read("a.pdf", printed(content.getvalue(), tmp_path))) == [
        "Close the till",
        "",
        "Press Z. 🖼",
        "Count the cash.",
    ]


@pytest.mark.parametrize(("tag", "direction"), [("en", "ltr"), ("pt-BR", "ltr"), ("ar", "rtl")])
def test_an_export_declares_the_active_language_and_its_direction(editor, tag, direction):
    version = editor.imported(f"{GUIDE}\n   > It stains.\n").latest
    with translation.override(tag.lower()):
        booklet = build_booklet(version, hidden=())
        page, word_file, content = html.write(booklet), word.write(booklet), write_pdf(booklet)
    assert f'<html lang="{tag.lower()}" dir="{direction}">' in page
    document = docx.Document(io.BytesIO(word_file))
    assert document.styles.element.xpath(".//w:lang/@w:val") == [tag]
    assert bool(document.element.xpath(".//w:sectPr/w:bidi")) == (direction == "rtl")
    with pdfplumber.open(io.BytesIO(content)) as pdf:
        assert pdf.doc.catalog["Lang"].decode() == tag
