import io

import docx
from docx.document import Document
from docx.oxml import OxmlElement
from docx.shared import Cm, Emu, Pt, RGBColor
from docx.text.paragraph import Paragraph

from procedures.exports.handout import Handout, is_right_to_left, split_names

MUTED = RGBColor(0x5F, 0x5F, 0x6E)
PICTURE = Cm(14), Cm(11)


def write(handout: Handout) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = handout.title, "", ""
    _add_paragraph(document, [handout.title], "Title")
    if handout.description:
        _add_paragraph(document, [handout.description], "Normal")
    _mute(_add_paragraph(document, [handout.byline], "Normal"))
    if handout.start:
        _add_paragraph(document, [handout.start], "Normal")
    for entry in handout.entries:
        if entry.heading:
            _add_paragraph(document, [entry.heading], "Heading 2")
        step = _add_paragraph(document, split_names(entry.instruction), "List Number")
        step.paragraph_format.space_before = Pt(12)
        notes = [_mute(_add_paragraph(document, [note], "List Continue")) for note in entry.notes]
        if entry.jpeg:
            for paragraph in (step, *notes):
                paragraph.paragraph_format.keep_with_next = True
            _add_picture(document, entry.jpeg)
    if handout.result:
        _add_paragraph(document, ["The result:"], "Normal").paragraph_format.keep_with_next = True
        _add_picture(document, handout.result)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _add_picture(document: Document, jpeg: bytes) -> None:
    picture = _add_paragraph(document, [], "List Continue").add_run().add_picture(io.BytesIO(jpeg))
    scale = min(PICTURE[0] / picture.width, PICTURE[1] / picture.height, 1)
    picture.width, picture.height = Emu(round(picture.width * scale)), Emu(round(picture.height * scale))


def _add_paragraph(document: Document, parts: list[str], style: str) -> Paragraph:
    """Add a paragraph, with the parts at odd indexes in bold."""
    paragraph = document.add_paragraph(style=style)
    if is_right_to_left("".join(parts)):
        paragraph.paragraph_format.element.get_or_add_pPr().append(OxmlElement("w:bidi"))
    for at, part in enumerate(parts):
        run = paragraph.add_run(part)
        run.bold, run.font.rtl = bool(at % 2) or None, is_right_to_left(part) or None
    return paragraph


def _mute(paragraph: Paragraph) -> Paragraph:
    for run in paragraph.runs:
        run.font.color.rgb, run.font.size = MUTED, Pt(9.5)
    return paragraph
