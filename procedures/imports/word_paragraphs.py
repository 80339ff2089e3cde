"""What a Word file's styles and numbering say of each paragraph. Mammoth leaves these out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from lxml import etree

BODY = "word/document.xml"
# Mammoth keeps bookmarks, so one with this name and an index carries each paragraph's layout past it.
BOOKMARK = "stepmark-"
CODE_STYLE = "StepmarkCode"
MONOSPACE = re.compile("mono(?!type)|courier|consol|menlo|monaco", re.IGNORECASE)
LEVELS = 9
NUMBERINGS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


@dataclass
class Layout:
    style: str = ""
    """The name of its style, in lower case. Word's own styles have English names in every language."""
    level: int = 0
    """Its level as a heading, or 0."""
    indent: int = 0
    table_indent: int = 0
    is_code: bool = False
    is_item: bool = False
    number: int | None = None
    label: str = ""
    """The number as Word shows it."""
    list_id: object = None
    numbering: Any = None


def _value(parent: Any, path: str, attribute: str = "val") -> str | None:
    found = None if parent is None else parent.find("/".join(qn(f"w:{each}") for each in path.split("/")))
    return None if found is None else found.get(qn(f"w:{attribute}"))


def _number(text: str | None) -> int:
    return int(text) if text and re.fullmatch(r"-?\d{1,7}", text) else 0


def _by_id(part: bytes | None, name: str, key: str) -> dict[str, Any]:
    return {each.get(qn(f"w:{key}")): each for each in parse_xml(part).iter(qn(f"w:{name}"))} if part else {}


class Numbering:
    """Counts items as Word does: lists with one definition go on counting, unless one restarts it."""

    def __init__(self, part: bytes | None) -> None:
        self.lists, self.definitions = (
            _by_id(part, "num", "numId"),
            _by_id(part, "abstractNum", "abstractNumId"),
        )
        self.counts, self.begun = dict[object, dict[int, int]](), set[tuple[str, int]]()

    def level(self, list_id: str, depth: int) -> Any:
        own, path = self.lists.get(list_id), f".//{qn('w:lvl')}[@{qn('w:ilvl')}='{depth}']"
        definition = self.definitions.get(_value(own, "abstractNumId") or "")
        if style := _value(definition, "numStyleLink"):
            definition = next(
                (each for each in self.definitions.values() if _value(each, "styleLink") == style), None
            )
        found = (each.find(path) for each in (own, definition) if each is not None)
        return next((each for each in found if each is not None), None)

    def count(self, list_id: str, depth: int) -> tuple[int, str]:
        """Count one more item, and return its number and its label."""
        own, level = self.lists[list_id], self.level(list_id, depth)
        counts = self.counts.setdefault(_value(own, "abstractNumId"), {})
        restart = _value(own.find(f"{qn('w:lvlOverride')}[@{qn('w:ilvl')}='{depth}']"), "startOverride")
        if restart and (list_id, depth) not in self.begun:
            counts[depth] = _number(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else _number(_value(level, "start") or "1")
        self.begun.add((list_id, depth))
        for deeper in range(depth + 1, LEVELS):
            counts.pop(deeper, None)
        label = re.sub(
            r"%(\d)", lambda each: str(counts.get(int(each[1]) - 1, 1)), _value(level, "lvlText") or "%1."
        )
        is_lettered = "Letter" in (_value(level, "numFmt") or "")
        return max(counts[depth], 0), f"{chr(ord('a') + (counts[depth] - 1) % 26)}." if is_lettered else label


class LayoutReader:
    def __init__(self, parts: dict[str, bytes]) -> None:
        self.styles = _by_id(parts.get("word/styles.xml"), "style", "styleId")
        self.numbering, self.body = Numbering(parts.get("word/numbering.xml")), parse_xml(parts[BODY])
        self.runs = list(self.body.iter(qn("w:r")))
        code = {each for each in self.runs if self._is_code(each)}
        # A document that is typed in such a font throughout is not code.
        self.code = code if len(code) < len(self.runs) else set()

    def mark_up(self) -> tuple[bytes, list[Layout]]:
        """Return the document's XML with a bookmark in each paragraph, and the paragraphs' layouts."""
        layouts = []
        for paragraph in list(self.body.iter(qn("w:p"))):
            layouts.append(layout := self._layout(paragraph))
            at = int(paragraph.pPr is not None)
            if layout.is_item and (layout.level or paragraph.getparent().tag == qn("w:tc")):
                paragraph.insert(at, run := OxmlElement("w:r"))
                run.text = f"{layout.label}{'.' * layout.label.isdecimal()} "
                layout.is_item = False
            paragraph.insert(
                at, OxmlElement("w:bookmarkStart", {qn("w:name"): f"{BOOKMARK}{len(layouts) - 1}"})
            )
        for run in self.runs:
            self._restyle(run)
        return etree.tostring(self.body), layouts

    def _with_styles(self, element: Any, path: str) -> Iterator[Any]:
        """Yield an element, then its style and those that the style is based on."""
        yield element
        style = self.styles.get(_value(element, path) or "")
        for _ in range(LEVELS):
            if style is not None:
                yield style
                style = self.styles.get(_value(style, "basedOn") or "")

    def _is_code(self, run: Any) -> bool:
        holders = [*self._with_styles(run, "rPr/rStyle"), *self._with_styles(run.getparent(), "pPr/pStyle")]
        return bool(MONOSPACE.search(_first(holders, "rPr/rFonts", "ascii") or ""))

    def _restyle(self, run: Any) -> None:
        """Drop hidden text, and spell out the formatting that comes from a character style."""
        holders = list(self._with_styles(run, "rPr/rStyle"))
        for name, known in (
            ("vanish", ""),
            ("b", "b"),
            ("i", "i"),
            ("strike", "strike"),
            ("dstrike", "strike"),
        ):
            found = (each.find(f"{qn('w:rPr')}/{qn(f'w:{name}')}") for each in holders)
            if (flag := next((each for each in found if each is not None), None)) is None or flag.get(
                qn("w:val")
            ) in ("0", "false"):
                continue
            if not known:
                run.clear_content()
            elif run.rPr.find(qn(f"w:{known}")) is None:
                run.rPr.append(OxmlElement(f"w:{known}"))
        if run in self.code:
            run.style = CODE_STYLE

    def _layout(self, paragraph: Any) -> Layout:
        holders = list(self._with_styles(paragraph, "pPr/pStyle"))
        style = (_first(holders, "name") or _value(paragraph, "pPr/pStyle") or "normal").lower()
        outline, named = _first(holders, "pPr/outlineLvl"), re.fullmatch(r"heading ?(\d)", style)
        layout = Layout(style, int(named[1]) if named else (_number(outline) + 1) % 10 if outline else 0)
        list_id, depth = _first(holders, "pPr/numPr/numId") or "", _number(_first(holders, "pPr/numPr/ilvl"))
        level = self.numbering.level(list_id, depth)
        is_deleted = paragraph.find(f"{qn('w:pPr')}/{qn('w:rPr')}/{qn('w:del')}") is not None
        if level is not None and _value(level, "numFmt") != "none" and not is_deleted:
            layout.is_item, layout.list_id, layout.label = True, (list_id, depth), "•"
            if _value(level, "numFmt") != "bullet":
                layout.number, layout.label = self.numbering.count(list_id, depth)
                layout.numbering = NUMBERINGS.get(_value(level, "numFmt") or "")
            holders.insert(1, level)
        left = _number(_first(holders, "pPr/ind", "left") or _first(holders, "pPr/ind", "start"))
        # A deeper level is deeper even where the list has no indents.
        layout.indent = (
            left - _number(_first(holders, "pPr/ind", "hanging")) + depth if layout.is_item else left
        )
        layout.table_indent = _number(
            _value(next(paragraph.iterancestors(qn("w:tbl")), None), "tblPr/tblInd", "w")
        )
        filled = [each for each in paragraph.iter(qn("w:r")) if each.text]
        is_all_code = bool(filled) and self.code.issuperset(filled) and not (layout.is_item or layout.level)
        # A character style marks code within a line, even if that is the whole line.
        layout.is_code = is_all_code and (
            style != "normal" or not any(_value(each, "rPr/rStyle") for each in filled)
        )
        return layout


def _first(holders: list[Any], path: str, attribute: str = "val") -> str | None:
    return next((found for each in holders if (found := _value(each, path, attribute)) is not None), None)
