"""The stored rich-text document. Validation normalises it to the form that the editor produces."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Discriminator, Field, Tag, model_validator

from composer.text.paths import PathText
from core import limits
from core.documents import Document
from core.errors import Invalid
from core.messages import say
from core.protocol.formatted import Numbering

StyleName = Literal["bold", "italic", "strike", "superscript", "subscript", "code"]
STYLES: tuple[StyleName, ...] = get_args(StyleName)
_ADDRESS = re.compile(r"(?:https?://[^/?#]|mailto:.|tel:.)[^\s\0-\x1f\x7f]*", re.IGNORECASE)
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_NEWLINE = re.compile(r"\r\n?|\n")

# Pydantic puts a node's type into an error's location, where it would confuse the user.
_TYPE = re.compile(
    r"(?<=\])\.(?:paragraph|heading|code_block|quote|table|\w+_list|reference|break|style|link)\b"
)


class Node(Document):
    """A part of a document. Unknown fields are refused, since dropping one would change the text."""

    model_config = ConfigDict(extra="forbid")


def is_address(href: str) -> bool:
    """Whether a link may lead there."""
    return (
        len(href) <= limits.URL_CHARS and bool(_ADDRESS.fullmatch(href)) and not any(map(str.isspace, href))
    )


def _validate_href(href: str) -> str:
    if not is_address(href):
        raise ValueError(
            say("“{href}” is no http, https, mailto or tel address, or has a space in it.", href=href[:80])
        )
    return href


class Link(Node):
    type: Literal["link"]
    href: Annotated[str, Field(max_length=limits.URL_CHARS), AfterValidator(_validate_href)]


def _unwrap_style(mark: Any) -> Any:
    """Accept `{"type": "bold"}` as another spelling of `"bold"`."""
    return mark["type"] if isinstance(mark, dict) and [*mark] == ["type"] and mark["type"] != "link" else mark


def _mark_tag(mark: Any) -> str:
    return "link" if isinstance(mark, dict | Link) else "style"


def sort_marks(marks: list["Mark"]) -> list["Mark"]:
    if len(links := [each for each in marks if isinstance(each, Link)]) > 1:
        raise ValueError(say("A text can have only one link."))
    if "superscript" in marks and "subscript" in marks:
        raise ValueError(say("A text cannot be both a superscript and a subscript."))
    return [*(each for each in STYLES if each in marks), *links]


Mark = Annotated[
    Annotated[StyleName, Tag("style")] | Annotated[Link, Tag("link")],
    Discriminator(_mark_tag),
    BeforeValidator(_unwrap_style),
]
Marks = Annotated[list[Mark], AfterValidator(sort_marks)]


class Text(Node):
    type: Literal["text"] = "text"
    text: str
    marks: Marks = []

    @property
    def href(self) -> str:
        return next((each.href for each in self.marks if isinstance(each, Link)), "")

    def with_mark(self, mark: "Mark") -> "Text":
        return self.replace(marks=sort_marks([*self.marks, mark]))


class Reference(Node):
    type: Literal["reference"]
    path: PathText
    marks: Marks = []


class Break(Node):
    type: Literal["break"] = "break"


Inline = Annotated[Text | Reference | Break, Field(discriminator="type")]


def normalise_texts(children: Iterable[Inline]) -> list[Inline]:
    """Merge adjacent texts that have the same marks, drop empty texts, and turn newlines into breaks."""
    tidy: list[Inline] = []
    filled = (each for each in children if not isinstance(each, Text) or each.text)
    for marks, group in groupby(filled, lambda each: each.marks if isinstance(each, Text) else None):
        if marks is None:
            tidy += group
            continue
        for number, line in enumerate(_NEWLINE.split("".join(each.text for each in group))):  # type: ignore[union-attr]
            tidy += [Break()] * bool(number) + [Text.model_construct(text=line, marks=marks)] * bool(line)
    return tidy


Children = Annotated[list[Inline], AfterValidator(normalise_texts)]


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
            raise ValueError(say("A heading cannot have a line break."))
        return self


class Code(Node):
    type: Literal["code_block"]
    language: Annotated[str, Field(pattern=r"^[A-Za-z0-9_+#.-]{0,40}$")] = ""
    text: Annotated[str, AfterValidator(lambda text: _NEWLINE.sub("\n", text))] = ""

    @model_validator(mode="before")
    @classmethod
    def _has_no_children(cls, data: Any) -> Any:
        if isinstance(data, dict) and "children" in data:
            raise ValueError(say("A code block has only its `text`, and cannot hold a reference."))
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
    numbering: Numbering | None = None
    """Letters or Roman numerals in place of numbers. Markdown has only numbers."""
    items: list[Blocks] = Field(min_length=1)

    def marker(self, index: int) -> str:
        number = self.start + index
        if self.numbering in ("a", "A") and 0 < number <= 26:
            return f"{chr(ord(self.numbering) + number - 1)}."
        if self.numbering in ("i", "I") and 0 < number < 40:
            roman = "x" * (number // 10) + _ROMAN[number % 10]
            return f"{roman.upper() if self.numbering == 'I' else roman}."
        return f"{number}."


class Table(Node):
    type: Literal["table"]
    rows: list[Annotated[list[Children], Field(min_length=1)]] = Field(min_length=1)
    """The first row is the header."""

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        if len(set(map(len, self.rows))) > 1:
            raise ValueError(say("Every row of a table needs the same number of cells."))
        return self


Block = Annotated[
    Paragraph | Heading | Code | Quote | BulletList | OrderedList | Table, Field(discriminator="type")
]


class TextDocument(Node):
    version: Literal[1]
    blocks: Blocks

    @classmethod
    def of(cls, blocks: Iterable[Block]) -> "TextDocument":
        return cls.model_construct(version=1, blocks=list(blocks) or [Paragraph()])

    def map_inlines(self, change: Callable[[list[Inline]], Iterable[Inline]]) -> Self:
        """Return a copy in which `change` has replaced the content of each paragraph, heading and cell."""
        return self.replace(blocks=map_inlines(self.blocks, change))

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
        elif isinstance(block, Table):
            cells = (cell for row in block.rows for cell in row)
            yield from ((each, f"{here}.rows", depth) for cell in cells for each in cell)
        elif not isinstance(block, Code):
            for at, item in enumerate(block.items):
                yield from _walk(item, f"{here}.items[{at}]", depth + 1)


def map_inlines(blocks: Iterable[Block], change: Callable[[list[Inline]], Iterable[Inline]]) -> list[Block]:
    def changed(block: Block) -> Block:
        match block:
            case Paragraph() | Heading():
                return block.replace(children=normalise_texts(change(block.children)))
            case Table():
                return block.replace(
                    rows=[[normalise_texts(change(each)) for each in row] for row in block.rows]
                )
            case Quote():
                return block.replace(blocks=map_inlines(block.blocks, change))
            case BulletList() | OrderedList():
                return block.replace(items=[map_inlines(each, change) for each in block.items])
        return block

    return list(map(changed, blocks))


def reword_error(fault: Invalid) -> Invalid:
    """Return a document's validation error in words that do not assume pydantic's."""
    field, message = _TYPE.sub("", (fault.field or "").replace("].text.", "].")), fault.message
    if message.startswith("Unable to extract tag"):
        message = say("It needs a `type`.")
    elif unknown := re.fullmatch(r"Input tag '(.*)' found using .* expected tags: (.*)", message, re.DOTALL):
        message = say(
            "“{type}” is an unknown type here. Use one of {types}.", type=unknown[1][:40], types=unknown[2]
        )
    return Invalid(message, field=field)
