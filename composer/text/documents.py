"""The stored rich-text document. Validation normalises it to the form that the editor produces."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Discriminator, Field, Tag, model_validator

from composer.text.paths import PathText
from core import limits
from core.documents import Document

STYLES = ("bold", "italic", "code")
_ADDRESS = re.compile(r"(?:https?://[^/?#]|mailto:.|tel:.)[^\s\0-\x1f\x7f]*", re.IGNORECASE)
_NEWLINE = re.compile(r"\r\n?|\n")


class Node(Document):
    """A part of a document. Unknown fields are refused, since dropping one would change the text."""

    model_config = ConfigDict(extra="forbid")


def _validate_href(href: str) -> str:
    if not _ADDRESS.fullmatch(href) or any(map(str.isspace, href)):
        raise ValueError(f"“{href[:80]}” is no http, https, mailto or tel address, or has a space in it.")
    return href


class Link(Node):
    type: Literal["link"]
    href: Annotated[str, Field(max_length=limits.URL_CHARS), AfterValidator(_validate_href)]


def _unwrap_style(mark: Any) -> Any:
    """Accept `{"type": "bold"}` as another spelling of `"bold"`."""
    return mark["type"] if isinstance(mark, dict) and [*mark] == ["type"] and mark["type"] != "link" else mark


def _mark_tag(mark: Any) -> str:
    return "link" if isinstance(mark, dict | Link) else "style"


def _sort_marks(marks: list["Mark"]) -> list["Mark"]:
    if len(links := [each for each in marks if isinstance(each, Link)]) > 1:
        raise ValueError("A text can have only one link.")
    return [*(each for each in STYLES if each in marks), *links]


Mark = Annotated[
    Annotated[Literal["bold", "italic", "code"], Tag("style")] | Annotated[Link, Tag("link")],
    Discriminator(_mark_tag),
    BeforeValidator(_unwrap_style),
]
Marks = Annotated[list[Mark], AfterValidator(_sort_marks)]


class Text(Node):
    type: Literal["text"] = "text"
    text: str
    marks: Marks = []


class Reference(Node):
    type: Literal["reference"]
    path: PathText
    marks: Marks = []


class Break(Node):
    type: Literal["break"] = "break"


Inline = Annotated[Text | Reference | Break, Field(discriminator="type")]


def _normalise_texts(children: list[Inline]) -> list[Inline]:
    """Merge adjacent texts that have the same marks, drop empty texts, and turn newlines into breaks."""
    tidy: list[Inline] = []
    for marks, group in groupby(children, lambda each: each.marks if isinstance(each, Text) else None):
        if marks is None:
            tidy += group
            continue
        for number, line in enumerate(_NEWLINE.split("".join(each.text for each in group))):  # type: ignore[union-attr]
            tidy += [Break()] * bool(number) + [Text.model_construct(text=line, marks=marks)] * bool(line)
    return tidy


def _drop_empty(children: list[Inline]) -> list[Inline]:
    return [each for each in children if not isinstance(each, Text) or each.text]


Children = Annotated[list[Inline], AfterValidator(_drop_empty), AfterValidator(_normalise_texts)]


class Paragraph(Node):
    type: Literal["paragraph"] = "paragraph"
    children: Children = []


class Heading(Node):
    type: Literal["heading"]
    level: Annotated[int, Field(strict=True, ge=1, le=6)] = 1
    children: Children = []

    @model_validator(mode="after")
    def _is_one_line(self) -> Self:
        if any(isinstance(each, Break) for each in self.children):
            raise ValueError("A heading cannot have a line break.")
        return self


class Code(Node):
    type: Literal["code_block"]
    language: Annotated[str, Field(pattern=r"^[A-Za-z0-9_+#.-]{0,40}$")] = ""
    text: Annotated[str, AfterValidator(lambda text: _NEWLINE.sub("\n", text))] = ""

    @model_validator(mode="before")
    @classmethod
    def _has_no_children(cls, data: Any) -> Any:
        if isinstance(data, dict) and "children" in data:
            raise ValueError("A code block has only its `text`, and cannot hold a reference.")
        return data


Blocks = Annotated[list["Block"], AfterValidator(lambda blocks: blocks or [Paragraph()])]


class Quote(Node):
    type: Literal["quote"]
    blocks: Blocks


class BulletList(Node):
    type: Literal["bullet_list"]
    items: list[Blocks] = Field(min_length=1)


class OrderedList(Node):
    type: Literal["ordered_list"]
    start: Annotated[int, Field(strict=True, ge=0, lt=10**8)] = 1
    items: list[Blocks] = Field(min_length=1)


Block = Annotated[Paragraph | Heading | Code | Quote | BulletList | OrderedList, Field(discriminator="type")]


class TextDocument(Node):
    version: Literal[1]
    blocks: Blocks

    def walk(self) -> Iterator[tuple[Block | Inline, str, int]]:
        """Yield every node, with its location and the number of lists and quotes around it."""
        return _walk(self.blocks, "blocks", 0)


def _walk(blocks: Sequence[Block], where: str, depth: int) -> Iterator[tuple[Block | Inline, str, int]]:
    for index, block in enumerate(blocks):
        yield block, (here := f"{where}[{index}]"), depth
        if isinstance(block, Paragraph | Heading):
            yield from ((each, f"{here}.children[{at}]", depth) for at, each in enumerate(block.children))
        elif isinstance(block, Quote):
            yield from _walk(block.blocks, f"{here}.blocks", depth + 1)
        elif not isinstance(block, Code):
            for at, item in enumerate(block.items):
                yield from _walk(item, f"{here}.items[{at}]", depth + 1)
