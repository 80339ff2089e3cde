"""Builds nested lists from indented lines, which is all that Word, PDF and plain text have."""

from collections.abc import Sequence
from dataclasses import dataclass

from composer.text.documents import Block, BulletList, Heading, OrderedList, Paragraph
from core import limits
from core.protocol.formatted import Numbering
from procedures.imports.markers import BULLET, find_number
from procedures.imports.sources import paragraph, without_start, words_of


@dataclass
class Line:
    block: Block
    indent: float = 0
    """Where it begins: for a list's item, where its number or bullet does."""
    is_item: bool = False
    number: int | None = None
    list_id: object = None
    """Which list and level an item belongs to, if the format says so."""
    numbering: Numbering | None = None
    typed: str = ""
    """The line as a text file has it."""


def typed_line(block: Paragraph, indent: float) -> Line:
    """Return a line that is an item if someone has typed a number or a bullet in front of it."""
    text = words_of(block.children)
    if (number := find_number(text)) and not number.is_worded:
        return Line(paragraph(without_start(block.children, number.length)), indent, True, number.value)
    if bullet := BULLET.match(text):
        return Line(paragraph(without_start(block.children, bullet.end())), indent, True)
    return Line(block, indent)


def nest(lines: Sequence[Line], slack: float = 0, depth: int = 1) -> list[Block]:
    """Give each item the lines below it that are indented by more than `slack`."""
    blocks, at, before = list[Block](), 0, None
    while at < len(lines):
        line, start, at = lines[at], at + 1, at + 1
        if not line.is_item or depth > limits.TEMPLATE_DEPTH:
            blocks.append(line.block)
            before = None
            continue
        while at < len(lines) and _is_inside(lines[at], line, slack):
            at += 1
        item, last = [line.block, *nest(lines[start:at], slack, depth + 1)], blocks[-1] if blocks else None
        if before and isinstance(last, BulletList | OrderedList) and _follows(line, before):
            last.items.append(item)
        elif line.number is None:
            blocks.append(BulletList.model_construct(type="bullet_list", items=[item]))
        else:
            blocks.append(
                OrderedList.model_construct(
                    type="ordered_list", start=line.number, numbering=line.numbering, items=[item]
                )
            )
        before = line
    return blocks


def _is_inside(line: Line, item: Line, slack: float) -> bool:
    is_of_its_list = item.list_id is not None and line.list_id == item.list_id
    is_a_section = isinstance(line.block, Heading) and line.block.level < 3
    return line.indent > item.indent + slack and not (is_of_its_list or is_a_section)


def _follows(line: Line, before: Line) -> bool:
    if before.number is None:
        return line.number is None and line.list_id == before.list_id
    return line.number == before.number + 1
