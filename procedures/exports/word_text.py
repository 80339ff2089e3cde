"""Writes formatted text into a Word document, with Word's own lists, links and tables."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.utils.translation import get_language_bidi
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt, Twips
from docx.text.paragraph import Paragraph

from composer.text.elements import Content, text_of
from core.protocol.formatted import Formatted
from procedures.exports.typesetting import is_right_to_left

CODE, CODE_BLOCK, LINK = "Code", "Code Block", "Hyperlink"
# The indent of each level of a list, in twentieths of a point.
INDENT = 480
STYLES = {"p": "Normal", "h3": "Heading 3", "h4": "Heading 4"}
NUMBER_FORMATS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
FONT_FLAGS = {"b": "bold", "i": "italic", "s": "strike", "sup": "superscript", "sub": "subscript"}
# Word wants a paragraph's properties in a fixed order. These come after any that is added here.
_LATER_PROPERTIES = ("w:bidi", "w:spacing", "w:ind", "w:jc", "w:rPr")


def add_property(paragraph: Paragraph, name: str, **attributes: str) -> None:
    properties = paragraph.paragraph_format.element.get_or_add_pPr()
    if properties.find(qn(f"w:{name}")) is None:
        properties.insert_element_before(_element(name, **attributes), *_LATER_PROPERTIES)


def _element(name: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})


class TextWriter:
    def __init__(self, document: Document, accent: str) -> None:
        self.document, self.accent = document, accent
        self._styles = {each.name: each.style_id for each in document.styles}

    def add_paragraph(self, contents: Sequence[Content], style: str = "Normal", depth: int = 0) -> Paragraph:
        paragraph = self.document.add_paragraph()
        # python-docx would search all styles for each paragraph.
        paragraph.paragraph_format.element.style = self._styles[style]
        paragraph.paragraph_format.left_indent = Twips(depth * INDENT)
        if is_right_to_left("".join(map(text_of, contents)), get_language_bidi()) and style != CODE_BLOCK:
            add_property(paragraph, "bidi")
        self._add_runs(paragraph, contents)
        return paragraph

    def add_blocks(self, blocks: Iterable[Any], depth: int = 0, is_quoted: bool = False) -> list[Paragraph]:
        added = []
        for block in blocks:
            match block.tag:
                case "ul" | "ol":
                    numbering = self.add_numbering(depth, block.start, block.numbering)
                    added += [
                        each
                        for item in block.children
                        for each in self.add_item(item.children, numbering, depth)
                    ]
                case "blockquote":
                    added += self.add_blocks(block.children, depth, is_quoted=True)
                case "pre":
                    added.append(self.add_paragraph([text_of(block)], CODE_BLOCK, depth))
                    add_property(added[-1], "shd", val="clear", fill="F3F3F6")
                case "table":
                    self._add_table(block.children[0].children, depth)
                case _:
                    added.append(
                        self.add_paragraph(block.children, "Quote" if is_quoted else STYLES[block.tag], depth)
                    )
        return added

    def add_item(self, blocks: Sequence[Any], numbering: int, depth: int) -> list[Paragraph]:
        """Add a list's item. Only a paragraph can carry its number."""
        starts_with_words = bool(blocks) and blocks[0].tag == "p"
        first = self.add_paragraph(blocks[0].children if starts_with_words else [], depth=depth + 1)
        first.paragraph_format.first_line_indent = Twips(-INDENT)
        properties = first.paragraph_format.element.get_or_add_pPr().get_or_add_numPr()
        properties.get_or_add_ilvl().val, properties.get_or_add_numId().val = depth, numbering
        return [first, *self.add_blocks(blocks[starts_with_words:], depth + 1)]

    def add_numbering(
        self, depth: int, start: int | None, numbering: str | None = None, *, is_of_steps: bool = False
    ) -> int:
        """Define a list, and return its id. Without a first number, it has bullets."""
        definitions = self.document.part.numbering_part.element
        kind = "bullet" if start is None else NUMBER_FORMATS.get(numbering or "", "decimal")
        style = f'<w:rPr><w:b/><w:color w:val="{self.accent[1:]}"/></w:rPr>' * is_of_steps
        levels = (
            f'<w:lvl w:ilvl="{level}"><w:start w:val="{start or 0}"/><w:numFmt w:val="{kind}"/>'
            f'<w:lvlText w:val="{"•" if start is None else f"%{level + 1}."}"/>{style}</w:lvl>'
            for level in range(depth + 1)
        )
        number = 100 + len(definitions)
        definitions.insert(
            0,
            parse_xml(
                f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{number}">{"".join(levels)}</w:abstractNum>'
            ),
        )
        return int(definitions.add_num(number).numId)

    def _add_table(self, rows: Sequence[Any], depth: int) -> None:
        table, width = (
            self.document.add_table(len(rows), len(rows[0].children), "Table Grid"),
            9400 - depth * INDENT,
        )
        properties = next(self.document.element.body.iterchildren(qn("w:tbl"), reversed=True)).tblPr
        properties.insert_element_before(
            _element("tblInd", w=str(depth * INDENT), type="dxa"), "w:tblLayout", "w:tblLook"
        )
        for column in table.columns:
            column.width = Twips(width // len(table.columns))
        for row, own in zip(rows, table.rows, strict=True):
            for cell, written in zip(row.children, own.cells, strict=True):
                written.width = Twips(width // len(table.columns))
                self._add_runs(written.paragraphs[0], cell.children)
                written.paragraphs[0].paragraph_format.space_before = Pt(3)
                for run in written.paragraphs[0].runs if len(row.children) > 6 else ():
                    run.font.size = Pt(7)
                if cell.tag == "th":
                    written.paragraphs[0].paragraph_format.element.getparent().get_or_add_tcPr().append(
                        _element("shd", val="clear", fill="F3F3F6")
                    )
        # Word joins two tables that have nothing between them.
        self.add_paragraph([], depth=depth).paragraph_format.line_spacing = Pt(4)

    def _add_runs(
        self, paragraph: Paragraph, contents: Iterable[Content], around: Sequence[Formatted] = ()
    ) -> None:
        for each in contents:
            if isinstance(each, Formatted) and each.tag != "br":
                self._add_runs(paragraph, each.children, [*around, each])
                continue
            run, tags = (
                paragraph.add_run(each if isinstance(each, str) else "\n"),
                [one.tag for one in around],
            )
            run.font.rtl = is_right_to_left(run.text) or None
            for tag in FONT_FLAGS.keys() & tags:
                setattr(run.font, FONT_FLAGS[tag], True)
            if run.font.rtl:
                run.font.cs_bold, run.font.cs_italic = run.bold, run.italic
            if style := CODE if "code" in tags else LINK if "a" in tags else None:
                run.element.style = self._styles[style]
            if href := next((one.href for one in around if one.href), None):
                link = OxmlElement(
                    "w:hyperlink",
                    {
                        qn("r:id"): paragraph.part.relate_to(
                            href, RELATIONSHIP_TYPE.HYPERLINK, is_external=True
                        )
                    },
                )
                run.element.addprevious(link)
                link.append(run.element)
