"""Rendering of a template's outputs as Markdown."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from composer.text import paths
from composer.text.documents import (
    Block,
    BulletList,
    Code,
    Heading,
    Inline,
    OrderedList,
    Paragraph,
    Quote,
    Table,
)
from composer.text.lines import Line
from composer.text.outputs import Output, references_in
from core import limits
from core.errors import Invalid
from core.messages import say, say_count

Values = Mapping[str, str]
"""The text of each value, by its path."""
Writer = Callable[[Values], str]

_AFTER_A_NEWLINE = re.compile(r"\n(?=[^\n])")
_LAST_BACKSLASH = re.compile(r"(?<!\\)\\(?:\\\\)*$")
_INTERRUPTS = re.compile(r"(?:[-*]|1[.)]) ")


class Missing(Invalid):
    def __init__(self, output: Output, path: str) -> None:
        super().__init__(
            say("“{label}” refers to {path}, which has no value.", label=output.label, path=path),
            field=f"outputs.{output.key}",
        )
        self.output, self.path = output, path


class Renderer:
    """A compiled template. Rendering does not change it, so it can be reused."""

    def __init__(self, outputs: Sequence[Output], language: str = "") -> None:
        outputs = [each.in_language(language) for each in outputs]
        found = [(output, path) for output, _, path in references_in(outputs)]
        uses = Counter(path for _, path in found)
        first_in = {path: output for output, path in reversed(found)}
        self._references = [(path, paths.parse(path), count, first_in[path]) for path, count in uses.items()]
        self._writers = {each.key or "": _compile_blocks(each.document.blocks) for each in outputs}

    def render(self, context: Mapping[str, object]) -> dict[str, str]:
        values, size = {}, 0
        for path, parts, count, output in self._references:
            if (value := paths.follow(parts, context)) is None:
                raise Missing(output, path)
            text = paths.format_value(value)
            if "\r" in text or "\0" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
            values[path] = text
            if (size := size + count * len(text)) > limits.COMPOSED_CHARS:
                fault = say_count(
                    "With {path}, the values come to more than {count:,} character.",
                    "With {path}, the values come to more than {count:,} characters.",
                    limits.COMPOSED_CHARS,
                    path=path,
                )
                raise Invalid(fault, field=f"outputs.{output.key}")
        return {key: write(values) for key, write in self._writers.items()}


def render(outputs: Sequence[Output], context: Mapping[str, object], language: str = "") -> dict[str, str]:
    return Renderer(outputs, language).render(context)


def to_markdown(blocks: Sequence[Block]) -> str:
    """Write blocks that have no references."""
    return _compile_blocks(blocks)({})


def _compile_blocks(blocks: Sequence[Block], bullet: str = "") -> Writer:
    """Compile blocks. `bullet` is the marker of the list item that holds them."""
    writers, last = [], bullet
    for block in blocks:
        # Markers alternate: with the same one, adjacent lists would merge, and `- - -` would be a rule.
        if isinstance(block, BulletList):
            writers.append(_compile_list(block, last := "*" if last == "-" else "-"))
        elif isinstance(block, OrderedList):
            writers.append(_compile_list(block, last := ")" if last == "." else "."))
        else:
            writers.append(_compile_leaf(block))
            last = last if _may_be_empty(block) else ""
    if len(writers) == 1:
        return writers[0]
    if bullet and isinstance(blocks[0], Paragraph) and isinstance(blocks[1], BulletList | OrderedList):
        writers[:2] = [_join_tightly(*writers[:2])]
    return lambda values: "\n\n".join(filter(None, [write(values) for write in writers]))


def _join_tightly(paragraph: Writer, sublist: Writer) -> Writer:
    """Join a paragraph and its sublist, if possible without the blank line that makes a list loose."""

    def write(values: Values) -> str:
        above, below = paragraph(values), sublist(values)
        is_tight = above and _INTERRUPTS.match(below)
        return f"{above}\n{below}" if is_tight else f"{above}\n\n{below}".lstrip("\n")

    return write


def _may_be_empty(block: Block) -> bool:
    return isinstance(block, Paragraph) and not any(getattr(n, "text", "").strip() for n in block.children)


def _compile_leaf(block: Paragraph | Heading | Code | Quote | Table) -> Writer:
    match block:
        case Paragraph():
            return Line(block.children, is_heading=False).render
        case Heading():
            line, hashes = Line(block.children, is_heading=True), "#" * block.level
            return lambda values: f"{hashes} {line.render(values)}".rstrip(" ")
        case Quote():
            inner = _compile_blocks(block.blocks)
            return lambda values: "\n".join(
                [f"> {each}" if each else ">" for each in inner(values).split("\n")]
            )
        case Code():
            fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", block.text))])
            text = "\n".join([fence + block.language, *([block.text] if block.text else []), fence])
            return lambda _: text
        case Table():
            rows = [list(map(_compile_cell, row)) for row in block.rows]
            rows.insert(1, [lambda _: "---"] * len(rows[0]))
            return lambda values: "\n".join(
                [f"| {' | '.join([each(values) for each in row])} |" for row in rows]
            )


def _compile_cell(children: Sequence[Inline]) -> Writer:
    """Compile a table's cell. Like a heading, it has to stay on one line."""
    line = Line(children, is_heading=True, is_cell=True)
    return lambda values: _LAST_BACKSLASH.sub(r"\g<0>\\", line.render(values)).replace("|", "\\|")


def _compile_list(block: BulletList | OrderedList, mark: str) -> Writer:
    numbers = range(block.start, block.start + len(block.items)) if isinstance(block, OrderedList) else None
    markers = [f"{each}{mark}" for each in numbers] if numbers else [mark] * len(block.items)
    items = [(marker, _compile_blocks(item, mark)) for marker, item in zip(markers, block.items, strict=True)]
    return lambda values: "\n".join([_indent_item(marker, write(values)) for marker, write in items])


def _indent_item(marker: str, text: str) -> str:
    if "\n" in text:
        text = _AFTER_A_NEWLINE.sub("\n" + " " * (len(marker) + 1), text)
    return f"{marker} {text}" if text else marker
