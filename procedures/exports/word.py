"""The Word export: the page, the styles and the steps. `word_text` writes formatted text."""

import io

import docx
from django.utils.translation import get_language_bidi, to_locale
from django.utils.translation import gettext as _
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Emu, Pt, RGBColor
from docx.text.run import Run

from composer.text.elements import to_elements
from infra.languages import active_language
from procedures.exports.handout import Booklet, Handout
from procedures.exports.word_text import CODE, CODE_BLOCK, LINK, TextWriter, add_property
from recorder.images import Picture

DETAIL = "Detail"
WIDTH, USUAL_HEIGHT, TALL_HEIGHT = Cm(15.5), Cm(9.5), Cm(21)
# The size of a pixel on a screen, and the least at which a page's text can still be read in print.
PIXEL, LEAST_PIXEL = Cm(2.54 / 96), Cm(0.015)
CALLOUTS = {"warning": "FFF0D1", "tip": "E2F6E9", "note": "F3F3F6"}


def write(booklet: Booklet) -> bytes:
    writer = TextWriter(document := _create_document(booklet), booklet.brand.accent)
    if booklet.is_collection:
        writer.add_paragraph([booklet.title], "Title")
    for part in booklet.parts:
        if isinstance(part, Handout):
            _add_guide(writer, part, "Heading 1" if booklet.is_collection else "Title")
        else:
            writer.add_blocks(to_elements(part))
    document.save(output := io.BytesIO())
    return output.getvalue()


def _create_document(booklet: Booklet) -> Document:
    document, accent = docx.Document(), RGBColor.from_string(booklet.brand.accent[1:])
    properties, section, styles = document.core_properties, document.sections[0], document.styles
    properties.title, properties.author, properties.comments = booklet.title, "", ""
    section.page_width, section.page_height = Cm(21), Cm(29.7)
    section.left_margin = section.right_margin = Cm(2.2)
    section.top_margin = section.bottom_margin = Cm(1.8)
    if logo := booklet.brand.logo_png:
        section.top_margin = Cm(2.8)
        _insert_picture(section.header.paragraphs[0].add_run(), logo, _("Logo"), None, Emu(Cm(1)))
    styles["Normal"].font.name, styles["Normal"].paragraph_format.space_after = "Calibri", Pt(5)
    for name in ("Title", "Heading 1", "Heading 2", "Heading 3", "Heading 4"):
        styles[name].font.color.rgb, styles[name].font.bold = RGBColor(0x1B, 0x1B, 0x22), True
    for border in styles["Title"].element.iter(qn("w:bottom")):
        border.attrib.pop(qn("w:themeColor"), None)
        border.set(qn("w:color"), str(accent))
    styles["Heading 2"].paragraph_format.space_before, styles["Quote"].font.italic = Pt(20), False
    link = styles.add_style(LINK, WD_STYLE_TYPE.CHARACTER).font
    link.color.rgb, link.underline = accent, True
    detail = styles.add_style(DETAIL, WD_STYLE_TYPE.PARAGRAPH)
    detail.base_style, detail.font.color.rgb, detail.font.size = (
        styles["Normal"],
        RGBColor(0x5F, 0x5F, 0x6E),
        Pt(9.5),
    )
    for name, kind in ((CODE, WD_STYLE_TYPE.CHARACTER), (CODE_BLOCK, WD_STYLE_TYPE.PARAGRAPH)):
        font = styles.add_style(name, kind).font
        font.name, font.size = "Courier New", Pt(9.5)
    styles[CODE_BLOCK].base_style = styles["Normal"]
    _declare_language(document)
    return document


def _declare_language(document: Document) -> None:
    tag = document.core_properties.language = to_locale(active_language()).replace("_", "-")
    # Word keeps a language for each of three kinds of script.
    default = next(document.styles.element.iter(qn("w:lang")))
    default.set(qn("w:val"), tag)
    if tag.partition("-")[0] in ("ja", "ko", "zh"):
        default.set(qn("w:eastAsia"), tag)
    if get_language_bidi():
        default.set(qn("w:bidi"), tag)
        next(document.element.iter(qn("w:docGrid"))).addprevious(OxmlElement("w:bidi"))


def _add_guide(writer: TextWriter, handout: Handout, title_style: str) -> None:
    writer.add_paragraph([handout.title], title_style)
    writer.add_paragraph([handout.byline], DETAIL)
    writer.add_blocks(to_elements(handout.description))
    numbering = writer.add_numbering(0, start=1, is_of_steps=True)
    for entry in handout.entries:
        if entry.heading:
            writer.add_paragraph([entry.heading], "Heading 2")
        paragraphs = writer.add_item(to_elements(entry.document), numbering, 0)
        paragraphs[0].paragraph_format.space_before = Pt(14)
        for paragraph in paragraphs if entry.step.kind in CALLOUTS else ():
            add_property(paragraph, "shd", val="clear", fill=CALLOUTS[entry.step.kind])
        paragraphs += [writer.add_paragraph([note], DETAIL, 1) for note in entry.notes]
        if entry.picture:
            for paragraph in paragraphs[-3:]:
                paragraph.paragraph_format.keep_with_next = True
            _add_picture(writer, entry.picture, entry.alt_text, 1)
    if result := handout.result_picture:
        layout = writer.add_paragraph([_("The result:")]).paragraph_format
        layout.keep_with_next, layout.space_before = True, Pt(14)
        _add_picture(writer, result, _("The page after the last step"), 0)


def _add_picture(writer: TextWriter, picture: Picture, alt_text: str, depth: int) -> None:
    least = min(LEAST_PIXEL, TALL_HEIGHT / picture.height)
    scale = min(WIDTH / picture.width, PIXEL, max(USUAL_HEIGHT / picture.height, least))
    size = (Emu(max(round(each * scale), 1)) for each in (picture.width, picture.height))
    run = writer.add_paragraph([], depth=depth).add_run()
    _insert_picture(run, picture.content, alt_text, *size)


def _insert_picture(run: Run, content: bytes, alt_text: str, width: Emu | None, height: Emu | None) -> None:
    run.add_picture(io.BytesIO(content), width, height)
    next(run.element.iter(qn("wp:docPr"))).set("descr", alt_text)
    # LibreOffice would leave a gap at each side.
    next(run.element.iter(qn("wp:inline"))).attrib.update({"distL": "0", "distR": "0"})
