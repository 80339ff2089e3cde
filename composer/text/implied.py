"""The formatting that a guide's text gets unasked: addresses are links, and quoted names are bold."""

import re
from collections.abc import Iterator

from composer.text.documents import Inline, Link, Text, TextDocument, is_address, normalise_texts

QUOTED_NAME = re.compile(r"“([^“”\s](?:[^“”\n]*[^“”\s])?)”")
_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af\uff66-\uff9f"
_PART = rf"[^\s<>\"“”{{}}()\u3000-\u303f\uff00-\uff65{_UNSPACED}]"
# Where a script sets no spaces, a sentence goes straight on. Its letters can only begin a part of an address.
_ADDRESS = re.compile(
    rf"https?://(?:{_PART}|\({_PART}*\)|(?<=[/=#])[{_UNSPACED}]++)+(?<![.,;:!?'*])", re.IGNORECASE
)


def add_implied(document: TextDocument) -> TextDocument:
    return document.map_inlines(_add_implied)


def link_addresses(children: list[Inline]) -> Iterator[Inline]:
    for node in children:
        if not isinstance(node, Text) or node.href or "code" in node.marks:
            yield node
            continue
        position = 0
        for found in (each for each in _ADDRESS.finditer(node.text) if is_address(each[0])):
            yield node.replace(text=node.text[position : found.start()])
            yield node.replace(text=found[0]).with_mark(Link(type="link", href=found[0]))
            position = found.end()
        yield node.replace(text=node.text[position:])


def _add_implied(children: list[Inline]) -> list[Inline]:
    marked: list[Inline] = []
    for node in link_addresses(children):
        if not isinstance(node, Text) or "code" in node.marks:
            marked.append(node)
            continue
        for at, part in enumerate(QUOTED_NAME.split(node.text)):
            name = [node.replace(text="“"), node.replace(text=part).with_mark("bold"), node.replace(text="”")]
            marked += name if at % 2 else [node.replace(text=part)]
    return normalise_texts(marked)


def drop_implied(document: TextDocument) -> TextDocument:
    """Remove the marks that `add_implied` would add, so that an export reads back as it was written."""
    return document.map_inlines(_drop_implied)


def _drop_implied(children: list[Inline]) -> list[Inline]:
    bare, texts = list(children), ["", *(getattr(each, "text", "") for each in children), ""]
    for at, node in enumerate(children):
        if not isinstance(node, Text):
            continue
        is_a_name = texts[at].endswith("“") and texts[at + 2].startswith("”")
        is_an_address = node.href == node.text and _ADDRESS.fullmatch(node.text)
        marks = [
            each
            for each in node.marks
            if not (is_an_address if isinstance(each, Link) else is_a_name and each == "bold")
        ]
        bare[at] = node.replace(marks=marks)
    return bare if _add_implied(normalise_texts(bare)) == _add_implied(children) else children
