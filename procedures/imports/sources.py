"""What every reader makes of a written guide: the blocks of a document, with references to its pictures."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from composer.text.documents import (
    Block,
    Break,
    Inline,
    Node,
    Paragraph,
    Reference,
    Text,
    TextDocument,
    normalise_texts,
)
from composer.text.plain import to_plain
from core.errors import Invalid
from procedures.imports.crops import Crop

Files = Callable[[str], bytes | None]
"""Returns the content of a picture that was uploaded with the guide, or None."""


def no_files(address: str) -> None:
    return None


class NoGuide(Invalid):
    """An undamaged file that holds no guide. In a zip, such a file is skipped."""


class SourcePicture(NamedTuple):
    address: str
    alt_text: str = ""
    crop: Crop | None = None


@dataclass
class Source:
    title: str
    """The title, unless the document begins with one."""
    files: Files = no_files
    blocks: list[Block] = field(default_factory=list)
    pictures: list[SourcePicture] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be carried over."""

    def add_picture(self, address: str, alt_text: str = "", crop: Crop | None = None) -> Reference:
        """Return the node that stands for a picture in the text. Its path is an index into `pictures`."""
        self.pictures.append(SourcePicture(address, " ".join(alt_text.split()), crop))
        return Reference.model_construct(type="reference", path=str(len(self.pictures) - 1), marks=[])


def paragraph(children: Iterable[Inline] | str) -> Paragraph:
    """Return a paragraph without white space at the ends of its lines."""
    nodes = normalise_texts([Text(text=children)] if isinstance(children, str) else children)
    for order, strip in ((1, str.lstrip), (-1, str.rstrip)):
        kept, is_at_edge = list[Inline](), True
        for node in nodes[::order]:
            if (
                isinstance(node, Text)
                and is_at_edge
                and not (node := node.replace(text=strip(node.text))).text
            ):
                continue
            is_at_edge = isinstance(node, Break)
            if kept or not is_at_edge:
                kept.append(node)
        nodes = kept[::order]
    return Paragraph.model_construct(children=nodes)


def words_of(children: Iterable[Inline]) -> str:
    """Return the characters of a paragraph, struck ones too."""
    return "".join("\n" if isinstance(each, Break) else getattr(each, "text", "") for each in children)


def without_start(children: Sequence[Inline], count: int) -> list[Inline]:
    """Return a paragraph's content without its first `count` characters. Pictures stay."""
    kept: list[Inline] = []
    for node in children:
        length = len(words_of([node]))
        if count < length or not length:
            kept.append(node.replace(text=node.text[count:]) if isinstance(node, Text) else node)
        count = max(count - length, 0)
    return paragraph(kept).children


def says(blocks: Iterable[Block]) -> str:
    return to_plain(TextDocument.of(blocks))


def nodes_in(blocks: Iterable[Block]) -> list[Node]:
    return [node for node, *_ in TextDocument.of(blocks).walk()]
