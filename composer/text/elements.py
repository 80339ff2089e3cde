"""A document as HTML elements, from which pages, the extension and exports all show it."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from composer.text.documents import (
    Block,
    Break,
    BulletList,
    Code,
    Heading,
    Inline,
    Link,
    OrderedList,
    Paragraph,
    Quote,
    Reference,
    Table,
    TextDocument,
)
from composer.text.implied import QUOTED_NAME, link_addresses
from core.protocol.formatted import Formatted, Tag

Content = Formatted | str

TAGS: dict[str, Tag] = {
    "bold": "b", "italic": "i", "strike": "s", "superscript": "sup", "subscript": "sub", "code": "code",
}  # fmt: skip
# These take their writing direction from their own text.
_DIRECTED = ("p", "h3", "h4", "ul", "ol", "blockquote", "table")


def to_elements(document: TextDocument) -> list[Formatted]:
    """Convert a document. A reference becomes a `var` with its path as text."""
    return _blocks(document.blocks)


def for_readers(document: TextDocument) -> list[Formatted]:
    """Convert a guide's text. Addresses become links, and a quoted name is bold instead."""

    def emphasised(parent: Formatted) -> Formatted:
        if parent.tag in ("code", "pre", "var"):
            return parent
        children: list[Content] = []
        for each in parent.children:
            if isinstance(each, Formatted):
                children.append(emphasised(each))
                continue
            for at, part in enumerate(QUOTED_NAME.split(each)):
                children.append(_element("b", [_element("bdi", [part])]) if at % 2 else part)
        return parent.replace(children=list(filter(None, children)))

    return list(map(emphasised, to_elements(document.map_inlines(link_addresses))))


def to_html(contents: Iterable[Content]) -> str:
    return "".join(escape(each) if isinstance(each, str) else _to_html(each) for each in contents)


def text_of(content: Content) -> str:
    return content if isinstance(content, str) else "".join(map(text_of, content.children))


def _to_html(element: Formatted) -> str:
    if element.tag == "br":
        return "<br>"
    attributes = {
        "href": element.href,
        "rel": element.href and "noreferrer",
        "start": element.start,
        "type": element.numbering,
        "class": element.language and f"language-{element.language}",
        "dir": "auto" if element.tag in _DIRECTED else None,
    }
    written = "".join(
        f' {name}="{escape(str(value))}"' for name, value in attributes.items() if value is not None
    )
    return f"<{element.tag}{written}>{to_html(element.children)}</{element.tag}>"


def _element(tag: Tag, children: Iterable[Content] = (), **attributes: object) -> Formatted:
    return Formatted(tag=tag).replace(children=list(children), **attributes)


def _blocks(blocks: Sequence[Block]) -> list[Formatted]:
    return [_block(each) for each in blocks if each != Paragraph()]


def _block(block: Block) -> Formatted:
    match block:
        case Paragraph():
            return _element("p", _inlines(block.children))
        case Heading():
            # A guide's title and its sections have the two levels above.
            return _element("h3" if block.level <= 3 else "h4", _inlines(block.children))
        case Code():
            return _element("pre", [_element("code", [block.text], language=block.language or None)])
        case Quote():
            return _element("blockquote", _blocks(block.blocks))
        case BulletList():
            return _element("ul", (_element("li", _blocks(each)) for each in block.items))
        case OrderedList():
            return _element(
                "ol",
                (_element("li", _blocks(each)) for each in block.items),
                start=block.start,
                numbering=block.numbering,
            )
        case Table():
            rows = (
                _element("tr", (_element("td" if at else "th", _inlines(cell)) for cell in row))
                for at, row in enumerate(block.rows)
            )
            return _element("table", [_element("tbody", rows)])


def _inlines(children: Sequence[Inline]) -> Iterator[Content]:
    for node in children:
        if isinstance(node, Break):
            yield _element("br")
            continue
        content: Content = _element("var", [node.path]) if isinstance(node, Reference) else node.text
        for mark in reversed(node.marks):
            content = (
                _element("a", [content], href=mark.href)
                if isinstance(mark, Link)
                else _element(TAGS[mark], [content])
            )
        yield content
