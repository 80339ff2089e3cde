"""Converts HTML to the blocks of a document."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, get_args
from urllib.parse import parse_qs, urlsplit

from bs4.element import NavigableString, Tag

from composer.text.documents import (
    Block,
    Break,
    BulletList,
    Code,
    Heading,
    Inline,
    Link,
    Mark,
    OrderedList,
    Paragraph,
    Quote,
    Reference,
    StyleName,
    Table,
    Text,
    is_address,
    sort_marks,
)
from core import limits
from core.language.text import shorten
from core.messages import say
from core.protocol.formatted import Numbering
from procedures.imports.crops import read_crop
from procedures.imports.sources import Source, paragraph, words_of

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
CONTAINERS = frozenset(
    [
        "p",
        "div",
        "section",
        "article",
        "main",
        "header",
        "li",
        "dl",
        "dt",
        "dd",
        "figure",
        "figcaption",
        "details",
        "summary",
        "caption",
        "td",
        "th",
        "tr",
        "hr",
        "center",
        "form",
    ]
)
TAGS: dict[StyleName, tuple[str, ...]] = {
    "bold": ("b", "strong", "dt", "summary"),
    "italic": ("i", "em", "cite"),
    "strike": ("s", "del", "strike"),
    "superscript": ("sup",),
    "subscript": ("sub",),
    "code": ("code", "kbd", "samp", "tt"),
}
STYLES: dict[StyleName, str] = {
    "bold": r"font-weight:\s*(?:bold|[6-9]00)",
    "italic": r"font-style:\s*italic",
    "strike": r"text-decoration[\w-]*:[^;]*line-through",
    "superscript": r"vertical-align:\s*super",
    "subscript": r"vertical-align:\s*sub",
    "code": r"font-family:[^;]*(?:mono(?!type)|courier|consol|menlo)",
}
_CALLOUT = re.compile(r"admonition|callout|alert|notice|note|tip|warning|.*information-macro")
# Below this many tags, only the text is read. Each takes a few of Python's 1,000 calls.
DEPTH = 150
# The most columns or rows that one merged cell takes.
SPAN = 50


@dataclass(frozen=True)
class Context:
    marks: tuple[Mark, ...] = ()
    depth: int = 0
    nesting: int = 0
    """The number of lists and quotes around."""


class Converter:
    def __init__(self, source: Source, class_styles: dict[str, str] | None = None) -> None:
        self.source, self.class_styles = source, class_styles or {}

    def blocks(self, parent: Tag, context: Context | None = None) -> list[Block]:
        """Convert a tag's content. Text that stands between blocks becomes a paragraph."""
        blocks, inlines, typed = list[Block](), list[Inline](), dict[int, str]()
        for each in (*self._content(parent, context or Context()), None):
            if isinstance(each, Text | Break | Reference):
                ends_in_space = bool(inlines) and getattr(inlines[-1], "text", "").endswith(" ")
                if (
                    isinstance(each, Text)
                    and ends_in_space
                    and not (each := each.replace(text=each.text.lstrip(" "))).text
                ):
                    continue
                inlines.append(each)
                continue
            if inlines and (own := paragraph(inlines)).children:
                if all("code" in one.marks for one in own.children if isinstance(one, Text)) and words_of(
                    own.children
                ):
                    typed[len(blocks)] = words_of(inlines).strip(" ").replace("\xa0", " ").rstrip()
                blocks.append(own)
            if isinstance(each, OrderedList) and blocks and _goes_on(blocks[-1], each):
                blocks[-1].items.extend(each.items)  # type: ignore[union-attr]
            elif each:
                blocks.append(each)
            inlines = []
        return list(_join_code(blocks, typed))

    def _content(self, parent: Tag, context: Context) -> Iterator[Block | Inline | None]:
        """Yield a tag's inlines and blocks. None ends a paragraph."""
        for node in parent.children:
            if type(node) is NavigableString or (isinstance(node, Tag) and context.depth > DEPTH):
                yield Text.model_construct(
                    text=re.sub(r"[ \t\r\n\f]+", " ", node.get_text()), marks=list(context.marks)
                )
            elif isinstance(node, Tag):
                yield from self._tag(
                    node, replace(context, marks=self._marks(node, context), depth=context.depth + 1)
                )

    def _tag(self, tag: Tag, context: Context) -> Iterable[Block | Inline | None]:
        may_nest, inner = (
            context.nesting < limits.TEMPLATE_DEPTH,
            replace(context, nesting=context.nesting + 1),
        )
        match tag.name:
            case "br":
                return [Break()]
            case "img":
                # A page that loads its pictures late keeps their addresses aside.
                addresses = [str(tag.get(each, "")).strip() for each in ("src", "data-src")]
                address = next(
                    (each for each in addresses if each and not each.startswith("data:image/svg")), ""
                )
                alt_text = str(tag.get("alt") or tag.get("title") or "")
                return [self.source.add_picture(address, alt_text, read_crop(tag))] if address else []
            case "input" if tag.get("type") == "checkbox":
                return [Text(text="☑ " if tag.has_attr("checked") else "☐ ")]
            case "pre":
                return [read_code(tag)]
            case "ol" | "ul" if may_nest:
                return self._list(tag, inner)
            case "table":
                return [None, *self._table(tag, context), None]
            case name if name in HEADINGS:
                return heading(self.blocks(tag, context), int(name[1]))
            case _ if may_nest and _is_a_callout(tag):
                blocks = self.blocks(tag, inner)
                return [Quote.model_construct(type="quote", blocks=blocks)] if blocks else []
            case name if name in (*CONTAINERS, "ol", "ul", "blockquote", "aside"):
                return [None, *self._content(tag, context), None]
        return self._content(tag, context)

    def _marks(self, tag: Tag, context: Context) -> tuple[Mark, ...]:
        styles = [self.class_styles.get(each or "", "") for each in tag.get_attribute_list("class")]
        style, marks = ";".join([*styles, str(tag.get("style", ""))]).lower(), list(context.marks)
        added = [mark for mark, names in TAGS.items() if tag.name in names]
        added += [mark for mark, pattern in STYLES.items() if re.search(pattern, style)]
        if "bold" in added and re.search(r"font-weight:\s*(?:normal|400)", str(tag.get("style", ""))):
            added = [each for each in added if each != "bold"]
        for mark in added:
            if not (
                mark in ("superscript", "subscript") and ("superscript" in marks or "subscript" in marks)
            ):
                marks.append(mark)
        if tag.name == "a" and (href := self._href(tag)):
            marks = [*(each for each in marks if isinstance(each, str)), Link(type="link", href=href)]
        return tuple(sort_marks(marks))

    def _href(self, link: Tag) -> str | None:
        address, words = str(link.get("href", "")).strip().replace(" ", "%20"), link.get_text().strip()
        # Google Docs sends every link through a redirect that expires.
        if address.startswith("https://www.google.com/url?"):
            address = parse_qs(urlsplit(address).query).get("q", [address])[0]
        if is_address(address):
            return address
        if words and address and not address.startswith("#"):
            self.source.notes.append(
                say(
                    "The link from “{words}” to {address} was left out.",
                    words=shorten(words, 60),
                    address=shorten(address, 120),
                )
            )
        return None

    def _list(self, tag: Tag, context: Context) -> list[Block]:
        lists, number = list[BulletList | OrderedList](), _whole_number(tag, "start", 1)
        numbering: Any = next((each for each in get_args(Numbering) if each == tag.get("type")), None)
        for child in tag.find_all(True, recursive=False):
            inner = replace(context, marks=self._marks(child, context), depth=context.depth + 1)
            blocks = (
                self._list(child, inner)
                if child.name in ("ol", "ul") and inner.depth < DEPTH
                else self.blocks(child, inner)
            )
            if child.name != "li" and lists:
                # Editors put a sub-list or a picture beside its item, and not into it.
                lists[-1].items[-1] += blocks
                continue
            own = _whole_number(child, "value", number)
            if tag.name == "ol" and (own != number or not lists):
                lists.append(
                    OrderedList.model_construct(type="ordered_list", start=own, numbering=numbering, items=[])
                )
            elif not lists:
                lists.append(BulletList.model_construct(type="bullet_list", items=[]))
            lists[-1].items.append(blocks or [Paragraph()])
            number = own + 1
        return list(lists)

    def _table(self, table: Tag, context: Context) -> list[Block]:
        rows = [
            each.find_all(("td", "th"), recursive=False)
            for each in table.select(":scope > tr, :scope > * > tr")
        ]
        cells = [[(each, self.blocks(each, context)) for each in row] for row in rows if row]
        caption = [
            block
            for each in table.find_all("caption", recursive=False)
            for block in self.blocks(each, context)
        ]
        if _is_for_layout(table, [row for row in rows if row]):
            # A picture belongs to the text beside it, on whichever side it stands.
            ordered = (sorted(row, key=lambda each: not each[0].get_text().strip()) for row in cells)
            return caption + [block for row in ordered for _, blocks in row for block in blocks]
        grid: list[dict[int, list[Inline]]] = [{} for _ in cells]
        for top, row in enumerate(cells):
            left = 0
            for tag, blocks in row:
                while left in grid[top]:
                    left += 1
                for covered in grid[top : top + min(_whole_number(tag, "rowspan", 1) or 1, SPAN)]:
                    covered.update(
                        {left + at: [] for at in range(min(_whole_number(tag, "colspan", 1) or 1, SPAN))}
                    )
                grid[top][left] = flatten(blocks)
        width = max(max(row) for row in grid) + 1
        return [
            *caption,
            Table.model_construct(
                type="table", rows=[[row.get(at, []) for at in range(width)] for row in grid]
            ),
        ]


def _goes_on(before: Block, later: OrderedList) -> bool:
    """Whether a list continues the one above it. Some editors save each item as a list of its own."""
    return isinstance(before, OrderedList) and later.start == before.start + len(before.items) > 1


def _join_code(blocks: list[Block], typed: dict[int, str]) -> Iterator[Block]:
    """Join paragraphs in a font for code, where they make several lines. `typed` has their lines."""
    for is_code, run in groupby(range(len(blocks)), typed.__contains__):
        own = list(run)
        if is_code and len(own) < len(blocks) and (own[1:] or "\n" in typed[own[0]]):
            yield Code(type="code_block", text="\n".join(typed[at] for at in own))
        else:
            yield from (blocks[at] for at in own)


def read_code(pre: Tag) -> Code:
    text = "".join(
        "\n" if getattr(each, "name", "") == "br" else str(each)
        for each in pre.descendants
        if type(each) is NavigableString or getattr(each, "name", "") == "br"
    )
    classes = " ".join(
        name or "" for each in filter(None, (pre, pre.code)) for name in each.get_attribute_list("class")
    )
    language = re.search(r"\blang(?:uage)?-([A-Za-z0-9_+#.-]{1,40})", classes)
    return Code(
        type="code_block",
        language=language[1] if language else "",
        text=text.replace("\xa0", " ").strip("\r\n"),
    )


def heading(blocks: list[Block], level: int) -> list[Block]:
    """Return a heading on one line, followed by any pictures that were in it."""
    nodes = [Text(text=" ") if isinstance(each, Break) else each for each in flatten(blocks)]
    words = paragraph(each for each in nodes if isinstance(each, Text)).children
    pictures = [paragraph([each]) for each in nodes if isinstance(each, Reference)]
    return [
        *([Heading.model_construct(type="heading", level=level, children=words)] if words else []),
        *pictures,
    ]


def flatten(blocks: Iterable[Block]) -> list[Inline]:
    """Return blocks as the lines of one paragraph."""
    nodes: list[Inline] = []
    for block in blocks:
        match block:
            case Paragraph() | Heading():
                nodes += [*block.children, Break()]
            case Code():
                nodes += [Text(text=block.text, marks=["code"]), Break()]
            case Quote():
                nodes += [*flatten(block.blocks), Break()]
            case Table():
                nodes += [each for row in block.rows for cell in row for each in (*cell, Break())]
            case _:
                for at, item in enumerate(block.items):
                    marker = f"{block.marker(at)} " if isinstance(block, OrderedList) else "• "
                    nodes += [Text(text=marker), *flatten(item), Break()]
    return paragraph(nodes).children


def _whole_number(tag: Tag, name: str, default: int) -> int:
    return int(text) if re.fullmatch(r"[0-9]{1,6}", text := str(tag.get(name, "")).strip()) else default


def _is_a_callout(tag: Tag) -> bool:
    is_named = tag.name == "div" and any(
        _CALLOUT.fullmatch(each or "") for each in tag.get_attribute_list("class")
    )
    return tag.name in ("blockquote", "aside") or tag.get("role") in ("note", "alert") or is_named


def _is_for_layout(table: Tag, rows: list[list[Tag]]) -> bool:
    """Whether a table only places things side by side, and has no columns of like things."""
    if table.find("th") and rows and not table.find("table"):
        return False
    if len(rows) < 2 or max(map(len, rows)) < 2 or table.get("role") == "presentation":
        return True
    is_counted = sum(row[0].get_text().strip().rstrip(".)").isdecimal() for row in rows) > 1
    has_pictures_alone = any(each.img and not each.get_text().strip() for each in rows[0])
    return bool(table.find(("table", *HEADINGS)) or has_pictures_alone) and not is_counted
