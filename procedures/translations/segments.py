"""Segments: a passage's paragraphs as XLIFF's inline markup, which leaves a translator only the words."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from lxml import etree

from composer.text.documents import Break, Inline, Mark, Text, TextDocument, normalise_texts
from composer.text.plain import plain_inlines
from core.screen.bindings import PLACEHOLDER
from infra.spreadsheets import xml_text

Segment = list[Inline]


def segments_of(document: TextDocument) -> list[Segment]:
    """Return the content of each paragraph, heading and cell that has any words. Code is left out."""
    found: list[Segment] = []

    def note(children: Segment) -> Segment:
        found.extend([children] * _has_words(children))
        return children

    document.map_inlines(note)
    return found


def with_segments(document: TextDocument, segments: Sequence[Segment]) -> TextDocument:
    left = iter(segments)
    return document.map_inlines(lambda children: next(left) if _has_words(children) else children)


def to_markup(tag: str, segment: Segment, source: Segment | None = None) -> Any:
    """Return an element with `g` around formatted text, `ph` around an input, and `x` for a break."""
    root, marks = etree.Element(tag), [getattr(each, "marks", None) for each in source or segment]
    for at, node in enumerate(segment):
        if not isinstance(node, Text):
            etree.SubElement(root, "x", id=f"break{at}", ctype="lb")
            continue
        parent = (
            etree.SubElement(root, "g", id=str(marks.index(node.marks)))
            if node.marks and node.marks in marks
            else root
        )
        for part in re.split(f"({PLACEHOLDER.pattern})", xml_text(node.text)):
            if PLACEHOLDER.fullmatch(part):
                etree.SubElement(parent, "ph", id=part[1:-1]).text = part
            elif len(parent):
                parent[-1].tail = (parent[-1].tail or "") + part
            else:
                parent.text = (parent.text or "") + part
    return root


def from_markup(element: Any, source: Segment) -> Segment:
    """Read a translated element. Its formatting can only be the source's, so a file cannot add a link."""
    marks = {str(at): node.marks for at, node in enumerate(source) if isinstance(node, Text)}

    def read(parent: Any, own: list[Mark]) -> Iterator[Inline]:
        yield Text(text=parent.text or "", marks=own)
        for child in parent:
            name = etree.QName(child).localname if isinstance(child.tag, str) else None
            if name == "x" and child.get("id", "").startswith("break"):
                yield Break()
            elif name:
                yield from read(child, marks.get(child.get("id"), own) if name == "g" else own)
            yield Text(text=child.tail or "", marks=own)

    return normalise_texts(read(element, []))


def _has_words(children: Segment) -> bool:
    return bool(plain_inlines(children).strip())
