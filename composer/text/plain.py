"""A document's plain text, and edits that are made in that text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from composer.text.documents import (
    Block,
    Break,
    BulletList,
    Code,
    Heading,
    Inline,
    OrderedList,
    Paragraph,
    Quote,
    Table,
    Text,
    TextDocument,
)

_RAISED = {
    "superscript": str.maketrans("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾"),
    "subscript": str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"),
}
STRUCK_OUT = "(Struck out)"


def from_plain(text: str) -> TextDocument:
    return TextDocument.of([Paragraph(children=[Text(text=text)])])


def to_plain(document: TextDocument) -> str:
    """Return what the document says. Struck words are left out, and lists keep their numbers."""
    if text := "\n".join(_lines(document.blocks)).strip():
        return text
    return (
        STRUCK_OUT
        if any(isinstance(node, Text) and node.text.strip() for node, *_ in document.walk())
        else ""
    )


def plain_inlines(children: Iterable[Inline]) -> str:
    text, is_after_struck = "", False
    for each in children:
        if isinstance(each, Text) and "strike" in each.marks:
            is_after_struck = True
            continue
        words = _plain_inline(each)
        if is_after_struck and text[-1:] in ("", " ") and words[:1] in " .,;:!?)\n":
            text, words = (text[:-1], words) if text else ("", words.lstrip(" "))
        text, is_after_struck = text + words, False
    return text.rstrip(" ") if is_after_struck else text


def _plain_inline(node: Inline) -> str:
    if not isinstance(node, Text):
        return "\n" if isinstance(node, Break) else ""
    table = next((table for mark, table in _RAISED.items() if mark in node.marks), {})
    return node.text.translate(table)


def _lines(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Paragraph() | Heading():
                yield from filter(str.strip, [plain_inlines(block.children)])
            case Code():
                yield block.text
            case Quote():
                yield from _lines(block.blocks)
            case Table():
                yield from (" · ".join(filter(None, map(plain_inlines, row))) for row in block.rows)
            case BulletList() | OrderedList():
                for at, item in enumerate(block.items):
                    marker = f"{block.marker(at)} " if isinstance(block, OrderedList) else "- "
                    yield marker + "\n".join(_lines(item)).replace("\n", "\n" + " " * len(marker))


def map_texts(document: TextDocument, change: Callable[[str], str]) -> TextDocument:
    """Return a copy in which `change` has replaced each piece of text and of code, in reading order."""

    def changed(node: object) -> object:
        if isinstance(node, Text | Code):
            return node.replace(text=change(node.text))
        if isinstance(node, list):
            return list(map(changed, node))
        fields = [each for each in ("blocks", "items", "rows", "children") if hasattr(node, each)]
        return node.replace(**{each: changed(getattr(node, each)) for each in fields})  # type: ignore[attr-defined]

    return document.replace(blocks=changed(document.blocks)).map_inlines(list)


def with_plain(document: TextDocument, text: str) -> TextDocument:
    """Return a document that says `text`, with the formatting of the words that stay if that is possible."""
    if (old := to_plain(document)) == text:
        return document
    pieces = [node for node, *_ in document.walk() if isinstance(node, Text | Code)]
    new, starts, position = [each.text for each in pieces], dict[int, int](), 0
    for at, piece in enumerate(pieces):
        is_verbatim = not any(each in getattr(piece, "marks", ()) for each in ("strike", *_RAISED))
        if is_verbatim and (found := old.find(piece.text.strip(), position)) >= 0:
            starts[at], position = (
                found - piece.text.index(piece.text.strip()),
                found + len(piece.text.strip()),
            )
    for start, end, words in reversed(list(_edits(old, text))):
        touched = [at for at, own in starts.items() if own <= end and start <= own + len(pieces[at].text)]
        replaced = [at for at in touched if starts[at] < end and start < starts[at] + len(pieces[at].text)]
        # Words that are added between two pieces join the one with fewer marks.
        for at in replaced or sorted(touched, key=lambda at: len(getattr(pieces[at], "marks", ())))[:1]:
            new[at], words = new[at][: max(start - starts[at], 0)] + words + new[at][end - starts[at] :], ""
    texts = iter(new)
    result = map_texts(document, lambda _: next(texts))
    return result if to_plain(result) == text else from_plain(text)


def _edits(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    """Yield each span of the old text that differs by whole words, and what replaces it."""
    before, after = (re.findall(r"\w+|\W", each) for each in (old, new))
    offsets = list(accumulate(map(len, before), initial=0))
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            yield offsets[start], offsets[end], "".join(after[new_start:new_end])


def with_lead(document: TextDocument, lead: Sequence[Inline]) -> TextDocument:
    """Put words in front of the first paragraph, or in a paragraph of their own."""
    first, *rest = document.blocks
    if not isinstance(first, Paragraph):
        first, rest = Paragraph(), document.blocks
    return TextDocument.of([Paragraph(children=[*lead, *first.children]), *rest]) if lead else document
